"""The household's calibration, and the games that it applies to."""

from dataclasses import dataclass

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.text.words import Text
from rummyscan.vision.profile import Profile


@dataclass(frozen=True)
class Profiles:
    """The saved calibration, if there is one."""

    saved: Profile | None

    def for_game(self, rules: Rules) -> Profile | None:
        return self.saved if self.saved and self.saved.suits(rules) else None

    def why_off(self, rules: Rules) -> Text | None:
        return self.saved.why_off(rules) if self.saved and not self.for_game(rules) else None

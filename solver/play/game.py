"""A game: its players, its target, and a line of scores for each round."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate
from typing import Any

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.playable import check_playable
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import MOST_POINTS, check_players, leaders
from rummyscan.solver.play.refusals import ConflictError, FullError, GoneError
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say

MOST_ROUNDS = 1000


@dataclass(frozen=True)
class ScoreLine:
    """The score of one round, or an adjustment. It has no `id` until it is stored."""

    entry: dict[str, Any]
    scores: list[int]
    rules: Rules
    round_id: int | None = None  # the stored round that it scores, if that was dealt here
    key: str | None = None  # names the request that made it, so that sending it twice adds one
    edits: int = 0
    id: int | None = None

    @property
    def is_adjustment(self) -> bool:
        return "adjust" in self.entry


@dataclass(frozen=True)
class Game:
    """Several rounds between the same players. It has no `id` until it is stored."""

    key: str  # names the request that started it
    started: datetime
    players: list[str]
    rules: Rules
    target: int
    lines: tuple[ScoreLine, ...] = ()
    id: int | None = None

    @classmethod
    def new(cls, key: str, players: list[str], rules: Rules, target: int, now: float) -> "Game":
        """A game with no scores yet. One that could not be played is refused."""
        check_players(players, rules)
        check_playable(rules, len(players))
        if not 0 <= target <= MOST_POINTS:
            raise InputError(say("The target runs from 0 to {most}; correct it.", most=MOST_POINTS))
        return cls(key, datetime.fromtimestamp(int(now)).astimezone(), players, rules, target)

    @property
    def running_totals(self) -> list[list[int]]:
        """For each player: 0, then their total after each round."""
        seats = range(len(self.players))
        return [[0, *accumulate(line.scores[i] for line in self.lines)] for i in seats]

    @property
    def totals(self) -> list[int]:
        return [running[-1] for running in self.running_totals]

    @property
    def winners(self) -> list[str]:
        return leaders(dict(zip(self.players, self.totals, strict=True)), self.target)

    @property
    def rounds_played(self) -> int:
        return sum(not line.is_adjustment for line in self.lines)

    @property
    def why_full(self) -> Text | None:
        """Why no more rounds can be scored, if none can."""
        if len(self.lines) < MOST_ROUNDS:
            return None
        return say("A game holds {most} rounds; start another.", most=MOST_ROUNDS)

    @property
    def labelled_lines(self) -> list[tuple[Text, ScoreLine]]:
        numbers = accumulate(int(not line.is_adjustment) for line in self.lines)
        return [
            (say("Adjustment") if line.is_adjustment else say("Round {number}", number=n), line)
            for n, line in zip(numbers, self.lines, strict=True)
        ]

    def line(self, line_id: int) -> ScoreLine:
        for line in self.lines:
            if line.id == line_id:
                return line
        raise GoneError(say("That round has been undone; add it again."))

    def line_of_round(self, round_id: int | None) -> ScoreLine | None:
        return next((line for line in self.lines if round_id and line.round_id == round_id), None)

    def rules_for(self, line: ScoreLine | None, racks: Iterable[str] = ()) -> Rules:
        """The rules that score a line: those that first did, with today's inks if need be."""
        if not line:
            return self.rules
        inks = {tile.ink for rack in racks for tile in parse_tiles(rack)}
        fits = inks <= {*line.rules.inks, None}
        return line.rules if fits else replace(line.rules, colours=self.rules.colours)

    def rescored(self, line: ScoreLine, entry: Entry) -> ScoreLine:
        """That line, with another entry."""
        stored, score = entry.scored(self.players, self.rules_for(line, entry.racks or ()))
        return replace(line, entry=stored, scores=[score.scores[name] for name in self.players])

    def with_line(self, old: ScoreLine, new: ScoreLine | None) -> "Game":
        """With one line replaced, or taken off."""
        lines = (new if line is old else line for line in self.lines)
        return replace(self, lines=tuple(filter(None, lines)))

    def with_score(
        self, entry: Entry, rules: Rules, round_id: int | None, key: str | None = None
    ) -> "Game":
        """With a round's score. A round has one line, however often it is scored."""
        if old := self.line_of_round(round_id):
            return self.with_line(old, replace(self.rescored(old, entry), key=key or old.key))
        if self.why_full:
            raise FullError(self.why_full)
        stored, score = entry.scored(self.players, rules)
        line = ScoreLine(stored, [score.scores[n] for n in self.players], rules, round_id, key)
        return replace(self, lines=(*self.lines, line))

    def with_correction(self, line: ScoreLine, corrected: ScoreLine, *, is_stale: bool) -> "Game":
        """With a line corrected. A correction that began from an older entry is refused."""
        if is_stale and corrected.entry != line.entry:
            raise ConflictError(
                say("Someone has corrected this round meanwhile. That was kept; look at it again.")
            )
        return self.with_line(line, corrected)

"""Notice tiles of an ink that the game lacks, and word the question about them."""

from collections.abc import Iterable

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.play.state import GameState
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.advice.other_inks import box_with
from rummyscan.vision.result import SURE, SeenTile

_LIKELY = 0.6


def inks_of(tiles: Iterable[SeenTile], rules: Rules) -> set[Ink]:
    """The inks that are in view.

    The rules cast doubt on a tile whose ink they lack, so for those it goes by the tile's look.
    """
    inks = set()
    for seen in tiles:
        if not seen.tile.ink or seen.presence < SURE:
            continue
        if not seen.unsure:
            inks.add(seen.tile.ink)
        elif seen.look and seen.look.ink not in rules.inks and seen.look.ink_chance > _LIKELY:
            inks.add(seen.look.ink)
    return inks


def colours_for(inks: set[Ink], rules: Rules) -> str | None:
    """The setting for a box with these inks, unless the rules have them all, or no box has."""
    return box_with(inks, rules) if len(inks) <= len(rules.inks) else None


class InksInView:
    """The inks that live cameras see in one round.

    The game's own are remembered, so once all four have been seen a misreading raises no question.
    """

    def __init__(self) -> None:
        self._about: object = None
        self._own: set[Ink] = set()
        self._others: dict[str, set[Ink]] = {}

    def see(self, place: str, tiles: Iterable[SeenTile], game: GameState) -> None:
        """Take the latest reading of the table, or of a rack that is held up."""
        if (about := _about(game)) != self._about:
            self._about, self._own, self._others = about, set(), {}
        rules = game.round.rules
        inks = inks_of(tiles, rules)
        self._own = self._own | (inks & set(rules.inks))
        if inks or place == "table":
            self._others = self._others | {place: inks - set(rules.inks)}

    def colours(self, game: GameState) -> str | None:
        inks = self._own.union(*self._others.values())
        return colours_for(inks, game.round.rules) if _about(game) == self._about else None


def _about(game: GameState) -> object:
    return game.round_id, game.round.rules.colours


def question(colours: str, rules: Rules) -> Text:
    """Each ink has its own sentence, as other languages make a colour agree with its noun."""
    questions = {
        "r": say("Your box has red tiles. Use those?"),
        "b": say("Your box has blue tiles. Use those?"),
        "k": say("Your box has black tiles. Use those?"),
        "y": say("Your box has yellow tiles. Use those?"),
        "g": say("Your box has green tiles. Use those?"),
    }
    return questions[min(colours, key=lambda ink: ink in rules.colours)]

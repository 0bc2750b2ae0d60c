"""What a player asks of the advice, in a game or in a quick question."""

from msgspec import Struct

from rummyscan.solver.advice.turn import Advice, advise
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.search.plays import Position


def has_yet_to_draw(position: Position) -> bool:
    """Whether this is gin, and the player may still take the discard."""
    rules = position.rules
    return rules.is_gin and len(position.rack) <= rules.dealt and not position.table


class Wishes(Struct, kw_only=True):
    """The kind of advice that a player wants."""

    keep_jokers: bool = False
    to_win: bool = False
    discard: str | None = None  # on offer, in gin

    def _on_offer(self, position: Position) -> Tile | None:
        return parse_tile(self.discard) if self.discard and has_yet_to_draw(position) else None

    def advice(self, position: Position, rivals: Rivals, drawn: Tile | None = None) -> Advice:
        return advise(
            position,
            drawn=drawn,
            discard=self._on_offer(position),
            keep_jokers=self.keep_jokers and not self.to_win,
            to_win=rivals if self.to_win else None,
        )

    def hints(self, position: Position) -> Advice:
        return advise(position, discard=self._on_offer(position))

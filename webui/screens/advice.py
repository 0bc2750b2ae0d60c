"""Advice for a screen. A screen is drawn again at every change, so recent answers are kept."""

from dataclasses import dataclass
from functools import lru_cache

from rummyscan.solver.advice.questions import first_that_matters
from rummyscan.solver.advice.turn import Advice, advise
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.search.plays import Position

_KEPT = 32

doubt_that_matters = lru_cache(_KEPT)(first_that_matters)


def has_yet_to_draw(position: Position) -> bool:
    """Whether this is gin, and the player may still take the discard."""
    rules = position.rules
    return rules.is_gin and len(position.rack) <= rules.dealt and not position.table


@dataclass(frozen=True)
class Question:
    """Everything that a piece of advice rests on."""

    position: Position
    on_offer: Tile | None = None
    drawn: Tile | None = None
    keep_jokers: bool = False
    to_win: Rivals | None = None


@lru_cache(_KEPT)
def answer(asked: Question) -> Advice:
    return advise(
        asked.position,
        drawn=asked.drawn,
        discard=asked.on_offer if has_yet_to_draw(asked.position) else None,
        keep_jokers=asked.keep_jokers,
        to_win=asked.to_win,
    )

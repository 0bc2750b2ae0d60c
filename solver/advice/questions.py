"""Which unsure tile is worth a question before a play is advised."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from rummyscan.solver.game.tiles import Tile, Tiles
from rummyscan.solver.referee.doubts import Doubt, reread
from rummyscan.solver.search.plays import Position, best_play
from rummyscan.solver.text.errors import InputError

_SECONDS = 2.0


def first_that_matters(position: Position, doubts: Sequence[Doubt]) -> Doubt | None:
    """The first doubt that has another reading with which other tiles would be laid.

    A doubt that cannot be tried, for want of time or of another reading, is taken to matter.
    """
    deadline = time.monotonic() + _SECONDS
    as_read = _laid(position, deadline) if doubts else None
    for doubt in doubts:
        if as_read is None or not doubt.others:
            return doubt
        for tile in doubt.others:
            if (other := _read_as(position, doubt, tile)) and _laid(other, deadline) != as_read:
                return doubt
    return None


def _laid(position: Position, deadline: float) -> Tiles | None:
    if (seconds := deadline - time.monotonic()) <= 0:
        return None
    play = best_play(position, seconds)
    return play.placed if play.optimal else None


def _read_as(position: Position, doubt: Doubt, tile: Tile | None) -> Position | None:
    """None if the box has no such tile to spare, so that it cannot be the right reading."""
    try:
        if doubt.part == "rack":
            return replace(position, rack=tuple(chain(*reread([position.rack], [(doubt, tile)]))))
        return replace(position, table=reread(position.table, [(doubt, tile)]))
    except InputError:
        return None

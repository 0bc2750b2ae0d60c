"""Let the sets say whether something on the edge of being legible is one of a row's tiles."""

from dataclasses import replace

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import JOKER
from rummyscan.vision.layout import beliefs, rows
from rummyscan.vision.layout.parting import likeliest_row, reads_as_set
from rummyscan.vision.layout.presence import LEAST_PRESENCE
from rummyscan.vision.read.reader import TileReading

_MAX_CONFIDENCE = 0.8  # such a tile is always unsure
_GLIMPSED, _CLEAR_JOKER = 0.15, 0.9  # the picture's own chance for the tile that the set needs
_FEWEST_LEGIBLE = 2  # in the row, or the set is itself a guess


def completing_sets(
    tiles: list[TileReading], illegible: list[TileReading], rules: Rules
) -> list[TileReading]:
    """Those of `illegible` that look like just the tile which their row lacks."""
    likely = {r.key: r for r in illegible if r.presence > LEAST_PRESENCE}
    if not likely:
        return []
    found = []
    for row in map(rows.in_reading_order, rows.chains([*tiles, *likely.values()])):
        doubts = [i for i, reading in enumerate(row) if reading.key in likely]
        if doubts and _is_completed(row, doubts, rules):
            found += [replace(likely[row[i].key], max_confidence=_MAX_CONFIDENCE) for i in doubts]
    return found


def _is_completed(row: list[TileReading], doubts: list[int], rules: Rules) -> bool:
    legible = [reading for i, reading in enumerate(row) if i not in doubts]
    if len(legible) < _FEWEST_LEGIBLE:
        return False
    # Any speck at the end of a whole set might lengthen it, and that proves nothing.
    if all(reads_as_set(rows.in_reading_order(part), rules) for part in rows.chains(legible)):
        return False
    tiles, pictured = likeliest_row(row, rules), beliefs.row_chances(row)
    return is_set(tiles, rules) and all(
        pictured[i][tiles[i]] > (_CLEAR_JOKER if tiles[i] == JOKER else _GLIMPSED) for i in doubts
    )

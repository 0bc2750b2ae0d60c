"""Let the rules settle what the picture leaves in doubt, and nothing else."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import product

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, is_set
from rummyscan.solver.game.tiles import JOKER, Tile

# How likely each reading of one tile is.
TileChances = dict[Tile, float]

CLOSE_CALL = 0.03  # a reading less likely than this is never chosen for the rules' sake
SET_ODDS = 25  # how much likelier a set is than the same row with one given mistake
RACKED_SET_ODDS, LONG_RUN = 8, 5  # the same on a rack, where only a long run is no accident
PLAIN_JOKER = 0.8  # a joker fits any set, so fitting is no evidence for a fainter one
_ODD_JOKER = 0.08
_PLAIN_INK = 0.9  # a set may cast doubt on an ink this likely, but never changes it
_MOST_ROWS_TRIED = 1024


def likeliest(chances: TileChances) -> Tile:
    return max(chances, key=chances.__getitem__)


def _close_calls(chances: TileChances) -> list[Tile]:
    return [tile for tile, chance in chances.items() if chance >= CLOSE_CALL]


def _is_plainly_another_ink(tile: Tile, alone: TileChances) -> bool:
    """Whether the picture alone gives an ink other than this tile's."""
    numbered = {other: chance for other, chance in alone.items() if other != JOKER}
    against = sum(chance for other, chance in numbered.items() if other.ink != tile.ink)
    return tile != JOKER and against >= _PLAIN_INK * sum(numbered.values())


def _shares(tile: Tile, alone: TileChances) -> TileChances:
    """How the credit for fitting a set as `tile` is shared among one tile's readings."""
    if tile == JOKER:
        # Fitting never makes a joker sure.
        share = max(alone[JOKER], PLAIN_JOKER)
        rest = (1 - share) / max(1 - alone[JOKER], 1e-9)
        return {other: chance * rest for other, chance in alone.items()} | {JOKER: share}
    if _is_plainly_another_ink(tile, alone):
        # The wrong ink is just the mistake that a child makes, so the picture keeps its lead.
        return {tile: 0.5, likeliest(alone): 0.5}
    return {tile: 1.0}


def weigh_row(
    row: list[TileChances], rules: Rules, odds: float = SET_ODDS, crisp: Collection[int] = ()
) -> list[TileChances]:
    """The chances after allowing that a row is probably a set.

    A tile whose place is in `crisp` is plain to see, so it may be a joker of an unfamiliar kind.
    """
    if all(chances[likeliest(chances)] > 1 - CLOSE_CALL for chances in row):
        return row
    least = [_ODD_JOKER if i in crisp else PLAIN_JOKER for i in range(len(row))]
    options = [
        [tile for tile in _close_calls(chances) if tile != JOKER or chances[tile] >= chance]
        for chances, chance in zip(row, least, strict=True)
    ]
    if len(row) < SHORTEST_SET or not 0 < math.prod(map(len, options)) <= _MOST_ROWS_TRIED:
        return row

    def pictured(tiles: Iterable[Tile]) -> float:
        return math.prod(chances[tile] for chances, tile in zip(row, tiles, strict=True))

    sets = [tiles for tiles in product(*options) if is_set(tiles, rules)]
    weighed, total = [dict(chances) for chances in row], 1.0
    for tiles in sets:
        extra = (odds - 1) * pictured(tiles)
        total += extra
        for chances, alone, tile in zip(weighed, row, tiles, strict=True):
            for reading, share in _shares(tile, alone).items():
                chances[reading] += extra * share
    # Torn between two sets, tile by tile, the row would be half of one and half of the other.
    possible = [tiles for tiles in sets if not any(map(_is_plainly_another_ink, tiles, row))]
    chosen, best = tuple(map(likeliest, weighed)), max(possible, key=pictured, default=None)
    if best and chosen not in sets and odds * pictured(best) > pictured(chosen):
        for chances, one, other in zip(weighed, chosen, best, strict=True):
            chances[one], chances[other] = chances[other], chances[one]
    return [{tile: chance / total for tile, chance in chances.items()} for chances in weighed]


def weigh_copies(tiles: list[TileChances], rules: Rules) -> list[TileChances]:
    """The chances after allowing that the box holds only so many of each tile."""
    counted: Counter[Tile] = Counter()
    weighed = list(tiles)
    for i in sorted(range(len(tiles)), key=lambda i: -max(tiles[i].values())):
        chances = tiles[i]
        used_up = {tile for tile in chances if counted[tile] >= rules.box[tile]}
        calls = set(_close_calls(chances))
        if calls & used_up and calls - used_up:
            lost = sum(chances[tile] for tile in used_up) * (1 - 1 / SET_ODDS)
            weighed[i] = {
                tile: chance / (SET_ODDS if tile in used_up else 1) / (1 - lost)
                for tile, chance in chances.items()
            }
        elif likeliest(chances) in used_up:
            # The box has no such tile to spare, and the picture does not say what it is instead.
            weighed[i] = {tile: chance / 2 for tile, chance in chances.items()}
        counted[likeliest(weighed[i])] += 1
    return weighed

"""Work out from the tiles how far the picture has turned, when the camera is moved."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.referee.following.observations import HOURS
from rummyscan.vision.result import SeenTile

_ALIKE = 0.9  # the length of the mean of the turns between every two tiles


def _centres(tiles: Sequence[SeenTile]) -> dict[Tile, complex]:
    copies = Counter(seen.tile for seen in tiles)
    return {seen.tile: complex(*seen.centre) for seen in tiles if copies[seen.tile] == 1}


def turn_between(before: Sequence[SeenTile], after: Sequence[SeenTile], least: int) -> float | None:
    """How far the picture turned, in hours clockwise, if `least` tiles or more turned together."""
    old, new = _centres(before), _centres(after)
    both = [tile for tile in old if tile in new]
    if len(both) < least:
        return None
    turns = np.array([(new[a] - new[b]) / (old[a] - old[b]) for a, b in combinations(both, 2)])
    mean = complex((turns / np.abs(turns)).mean())
    return cmath.phase(mean) / math.tau * HOURS if abs(mean) > _ALIKE else None

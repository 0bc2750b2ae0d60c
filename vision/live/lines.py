"""Find arms in a mask, as straight lines in from the edge of the picture."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from rummyscan.solver.referee.following.observations import HOURS
from rummyscan.vision.arrays import Array
from rummyscan.vision.live.thumbnails import as_bytes

A_HAND = 2.5  # tile widths
_CELL = 6  # pixels
_SLANTS = np.radians(np.arange(-66, 67, 6))  # at which an arm may cross the picture's edge
# What a cell of a line costs, where it is off the arm.
_ACROSS_A_GAP, _BEFORE_IT_SHOWS, _UNDER_ANOTHER = 2.0, 0.4, 0.6
_LYING_THERE = 0.1  # the worth of what has been covered for a while, beside what has just come
_SHORTEST, _HALF_AN_ARM = 1.5, 1.3  # tile widths
_SHOULDER = 0.6  # how far beyond the edge a player sits, in halves of the picture's long side
_MOST_ARMS = 5


@dataclass(frozen=True)
class Arm:
    """A line from the edge of the picture to a hand. Places are x + yj."""

    at: float
    hour: float
    tip: complex
    way: complex  # in which it points, of length 1
    length: float
    newness: float  # the share of its length that has just come
    still_for: float = 0  # seconds since the hand came to this place
    paused: bool = False  # it was here in the frame before


@lru_cache(maxsize=2)
def _lines(height: int, width: int) -> tuple[Array, Array, Array]:
    """Every line in from the edge of a grid: its start, its direction, and its cells' numbers."""
    across, down = np.arange(0.5, width, 2), np.arange(0.5, height, 2) * 1j
    sides = [(across, 1j), (across + (height - 1) * 1j, -1j), (down, 1), (down + width - 1, -1)]
    starts = np.concatenate([np.repeat(points, len(_SLANTS)) for points, _ in sides])
    ways = np.concatenate([np.tile(way * np.exp(1j * _SLANTS), len(p)) for p, way in sides])
    points = starts[:, None] + ways[:, None] * np.arange(max(height, width))
    x, y = np.round(points.real).astype(int), np.round(points.imag).astype(int)
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return starts, ways, np.where(inside, y * width + x, height * width)


def arms_in(mask: Array, just_come: Array, tile_width: float, at: float) -> list[Arm]:
    """The longest lines down the middle of what has just come, so that crossed arms stay apart."""
    size = [side // _CELL for side in mask.shape[::-1]]
    grid, new = (cv2.resize(as_bytes(each), size) > 0 for each in (mask, just_come))
    width = tile_width / _CELL
    depth = cv2.distanceTransform(as_bytes(grid), cv2.DIST_L2, 3)
    worth = np.where(grid, 0.4 + np.minimum(depth / (_HALF_AN_ARM * width), 1.3), -_ACROSS_A_GAP)
    worth[grid & ~new] *= _LYING_THERE
    starts, ways, cells = _lines(*grid.shape)
    # An arm may come out of a body, or from behind a rack.
    hopeful = np.append(grid, False)[cells[:, : min(size) // 4 : 2]].any(axis=1)
    starts, ways, cells = starts[hopeful], ways[hopeful], cells[hopeful]
    may_be_a_tip = np.append(new, False)[cells]
    hopeful = may_be_a_tip.sum(axis=1) >= width
    lines = [each[hopeful] for each in (starts, ways, cells, may_be_a_tip)]
    arms: list[Arm] = []
    for _ in range(_MOST_ARMS if len(lines[0]) else 0):
        starts, ways, cells, may_be_a_tip = lines
        along = np.append(worth, -9).astype(np.float32)[cells]
        first = (along != np.float32(-_ACROSS_A_GAP)).argmax(axis=1)
        # A line that ends nearer to the edge than it begins has the arm the wrong way round.
        latest = (cells < grid.size).sum(axis=1) - first - A_HAND * width
        may_end = may_be_a_tip & (along > 0) & (np.arange(cells.shape[1]) < latest[:, None])
        totals = np.where(may_end, along.cumsum(axis=1), -np.inf)
        lengths = totals.argmax(axis=1)
        scores = totals.max(axis=1) + first * (_ACROSS_A_GAP - _BEFORE_IT_SHOWS)
        hopeful = scores > _SHORTEST * width
        if not hopeful.any():
            break
        inward = np.cos(np.angle(ways / (complex(*size) / 2 - starts)))
        best = int((scores * (2 + inward)).argmax())
        steps = int(lengths[best])
        start, tip = starts[best], starts[best] + ways[best] * steps
        hour, way = _hour(start, tip, complex(*size) / 2), complex(ways[best])
        newness = float(may_be_a_tip[best, : steps + 1].mean())
        arm = Arm(at, hour, complex(tip + 0.5 + 0.5j) * _CELL, way, steps * _CELL, newness)
        # What is left of a hand may look like the end of an arm that lies beside it.
        if all(abs(arm.tip - other.tip) > A_HAND * tile_width for other in arms):
            arms.append(arm)
        thick = max(A_HAND * width, 1.5 * np.median(depth.flat[cells[best, : steps + 1]]))
        root, end = ((round(end.real), round(end.imag)) for end in (start - 9 * way, tip))
        taken = cv2.line(np.zeros(grid.shape, np.uint8), root, end, (1,), round(2 * thick)) > 0
        worth[taken & grid] = -_UNDER_ANOTHER
        lines = [each[hopeful] for each in lines]
    return arms


def _hour(entry: complex, tip: complex, half: complex) -> float:
    """From the picture's middle to where the arm, drawn on past the edge, meets a shoulder."""
    long = max(half.real, half.imag)
    # A stub shows little of its direction, so it is taken to point at the middle.
    back = entry - tip + 0.06 * long * (entry - half) / abs(entry - half)
    line = entry - half + np.linspace(0, 2 * long, 80) * back / (abs(back) + 1e-6)
    seats = half + _SHOULDER * long * (1 + 1j)
    points = line.real / seats.real + 1j * (line.imag / seats.imag)
    shoulder = complex(points[np.abs(np.abs(points) - 1).argmin()])
    return (cmath.phase(shoulder * 1j) / math.tau * HOURS) % HOURS

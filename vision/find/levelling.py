"""Fit the table's plane to its own tiles, which are all equal rectangles."""

import math

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import (
    TILE_HEIGHT,
    Detection,
    centres_of,
    in_frames_of,
    numerals_of,
    spans_of,
)
from rummyscan.vision.plane import Plane, projected

FEWEST_TILES = 3
_TRUSTED_HEAT = 0.4
_POSE_ERROR = 0.07  # the detector's usual error in a tile's size or skew
_STEP_ERROR, _CROWDED = 0.035, 3  # the same between numerals, and how many of those is a blunder
_BESIDE, _IN_LINE = (0.65, 1.3), 0.2  # in tile widths and heights
# How far, in logs, a lens is from one as long as the picture, and a box from the usual shape.
_LENS_SPREAD, _SHAPE_SPREAD = 0.45, 0.018
_TILT_SPREAD = 1.0  # radians
_OFF_CENTRE = 0.12  # in picture lengths: a cropped picture's middle is not its lens's
_FITTING = 0.15  # the least say of a tile that counts as lying in the plane
_STEPS, _NUDGE, _SETTLED, _LONGEST_STEP = 8, 1e-4, 0.025, 0.4


def fit_plane(detections: list[Detection], size: tuple[int, int]) -> Plane | None:
    """The plane that most of the detections lie in. Racked tiles count only when they are alone."""
    trusted = [detection for detection in detections if detection.heat > _TRUSTED_HEAT]
    flat = [detection for detection in trusted if detection.on_rack < 0]
    tiles = flat if len(flat) >= FEWEST_TILES else trusted
    if len(tiles) < FEWEST_TILES:
        return None
    centres, spans = centres_of(tiles), spans_of(tiles)
    heats = np.array([detection.heat for detection in tiles])

    spreads = _TILT_SPREAD, _TILT_SPREAD, _LENS_SPREAD, _SHAPE_SPREAD, _OFF_CENTRE
    pairs = _neighbours(tiles)

    def errors(guess: Array) -> Array:
        plane = _plane(guess, size)
        # The detector understates foreshortening, but neighbours cannot be under a tile apart.
        steps = np.linalg.norm(np.diff(projected(plane.matrix, pairs), axis=1)[:, 0], axis=1)
        crowding = np.minimum(np.log(steps), 0) / _STEP_ERROR
        unusual = guess[:-1] / spreads
        return np.concatenate(
            [plane.misfit(centres, spans).ravel() / _POSE_ERROR, crowding, unusual]
        )

    guess = _first_guess(spans, centres, size)
    for _ in range(_STEPS):
        now = errors(guess)
        # Gauss-Newton, in which a tile that fits badly has little say.
        poses, crowding = np.split(now[: -len(spreads)], [3 * len(tiles)])
        fits = 1 / (1 + (poses.reshape(-1, 3) ** 2).mean(axis=1) / 2)
        influences = (
            np.repeat(heats * fits, 3),
            1 / (1 + crowding**2 / _CROWDED**2),
            np.ones(len(spreads)),
        )
        weights = np.sqrt(np.concatenate(influences))
        slope = np.column_stack(
            [errors(guess + _NUDGE * unit) - now for unit in np.eye(len(guess))]
        )
        step = np.linalg.lstsq(slope / _NUDGE * weights[:, None], -now * weights)[0]
        guess = guess + step * min(1, _LONGEST_STEP / (np.abs(step).max() + _NUDGE))
        if np.abs(step).max() < _SETTLED:
            break
    fitting = int((fits > _FITTING).sum())
    return _plane(guess, size, fitting) if fitting >= FEWEST_TILES else None


def _neighbours(tiles: list[Detection]) -> Array:
    """The numerals of each two tiles that lie side by side."""
    numerals = numerals_of(tiles)
    seen = in_frames_of(tiles, numerals)
    along, slip = np.abs(seen - seen.diagonal().T[:, None]).transpose(2, 0, 1)
    beside = (along > _BESIDE[0]) & (along < _BESIDE[1]) & (slip < _IN_LINE)
    return np.asarray(numerals[np.argwhere(np.triu(beside & beside.T))])


def _first_guess(spans: Array, centres: Array, size: tuple[int, int]) -> Array:
    """A first estimate of the plane, in the form that `_plane` takes.

    The table is tilted the way that tiles are squashed, away from where they are small.
    """
    square = spans / (1, TILE_HEIGHT)
    shapes = square @ square.transpose(0, 2, 1)
    areas = np.sqrt(np.linalg.det(shapes))
    lengths, ways = np.linalg.eigh(np.median(shapes / areas[:, None, None], axis=0))
    nearer, tilt = ways[:, 0], math.acos(math.sqrt(max(lengths[0] / lengths[1], 0.05)))
    growth = (centres - centres.mean(axis=0)) @ nearer / max(size) @ np.log(areas)
    # With no sign of which side is near, it is the bottom of the picture.
    nearer = nearer * math.copysign(1, growth / len(areas) + 0.003 * nearer[1])
    width = math.sqrt(np.median(areas) / math.cos(tilt))
    return np.array([*(nearer * max(tilt, 0.1)), 0, 0, 0, math.log(width)])


def _plane(guess: Array, size: tuple[int, int], tiles: int = 0) -> Plane:
    """The plane that a guess describes.

    `guess` is the tilt towards x and y, the logs of lens and shape, a sideways taper, and the log
    of the scale.
    """
    x, y, lens, shape, aside, scale = guess.tolist()
    tilt = math.hypot(x, y) + _NUDGE**2
    nearer, upright = np.array([x, y]) / tilt, max(math.cos(tilt), 0.05)
    matrix = np.eye(3)
    matrix[:2, :2] += (1 / upright - 1) * np.outer(nearer, nearer)
    matrix[:2] /= math.exp(scale)
    matrix[2, :2] = nearer * math.sin(tilt) / upright / (max(size) * math.exp(lens))
    matrix[2, :2] += aside * nearer[::-1] * (1, -1) / max(size)
    matrix[:, 2] -= matrix[:, :2] @ size / 2
    return Plane(matrix, math.degrees(math.asin(upright)), TILE_HEIGHT * math.exp(shape), tiles)

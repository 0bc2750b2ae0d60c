"""Search a picture for tiles: at every size, and flattened where the view is low."""

import math

import cv2
import numpy as np

from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.find.detector import (
    Detection,
    centres_of,
    detect,
    distinct,
    moved,
    numerals_of,
    spans_of,
)
from rummyscan.vision.find.levelling import fit_plane
from rummyscan.vision.input.scaling import halve, resized
from rummyscan.vision.networks import Weights
from rummyscan.vision.plane import Plane, Rectangle, projected

# The first level of the pyramid is about this size, and the finest this many times larger.
USUAL_SIDES, FINER = (896, 504), 1.9
LEVEL_RATIO, SHORTEST_SIDE, CLOSE_UP_SIDE = 2.5, 100, 64
MOST_PIXELS = 5_000_000  # in any level, which bounds the memory
SMALL_TILE = 17  # pixels wide at the first level
PLAIN_HEAT = 0.4
LOW_VIEW = 0.62  # the far tiles' squash: the sine of the angle that they are seen from
FLAT_TILE = 30  # pixels wide in a flattened picture
_MARGIN = 5  # tile widths searched around the detections, for the rows that were not found
_MOST_FLAT_PIXELS, _MOST_PASSES = 1_400_000, 3
_THINNEST = 3.5  # pixels to a tile's width, below which nothing can be read
_SPREAD, _WARPED = 3, 0.25  # tile widths into the margin, or a misfit, that earn another look
_LOWERED = 1.12  # as does a camera that had seemed this many times higher
_SAME_NUMERAL = 0.3  # tile widths
_AS_GOOD = 0.7  # a flattened detection with this share of another's heat has the truer pose
_ALIASING, _MOST_ENLARGED = 1.7, 3.0  # times that a picture may be shrunk in one warp, or enlarged
_FITS = 0.45  # the most misfit of something that may lie on the table


def search(weights: Weights, picture: Picture) -> tuple[list[Detection], Plane | None]:
    height, width = picture.shape[:2]
    scale = _usual_scale(width, height)
    detections = _pyramid(weights, picture, scale)
    plane = fit_plane(detections, (width, height))
    if not (plane and is_low(plane, detections)):
        detections = distinct(detections + _other_sizes(weights, picture, scale, detections))
        plane = plane or fit_plane(detections, (width, height))
    if plane and is_low(plane, detections):
        return _flattened(weights, picture, detections, plane)
    return detections, plane


def search_plane(
    weights: Weights, picture: Picture, plane: Plane, rectangle: Rectangle
) -> list[Detection]:
    """Search part of a table whose plane is known, in one pass."""
    points = _readable_points(plane, rectangle)
    if not len(points):
        return []
    table = projected(plane.matrix, points)
    return _search_from_above(
        weights, picture, plane, points, table.min(axis=0) - 1, table.max(axis=0) + 1
    )


def is_low(plane: Plane, detections: list[Detection]) -> bool:
    lying = _lying_in(plane, [detection for detection in detections if detection.heat > PLAIN_HEAT])
    if not lying:
        return False
    long, short = plane.pixels_per_tile(centres_of(lying)).T
    return bool((short / long).min() < LOW_VIEW)


def _usual_scale(width: int, height: int) -> float:
    """The scale of the pyramid's first level. A long, thin picture is sized by its short side."""
    long, short = max(width, height), min(width, height)
    wanted = max(USUAL_SIDES[0] / long, USUAL_SIDES[1] / short)
    most = max(1.5, 2 * SHORTEST_SIDE / long)
    return min(wanted, most, math.sqrt(MOST_PIXELS / 2 / (long * max(short, 32))))


def _pyramid(weights: Weights, picture: Picture, scale: float) -> list[Detection]:
    detections: list[Detection] = []
    level, level_scale = picture, 1.0
    while max(picture.shape[:2]) * scale >= SHORTEST_SIDE:
        level, level_scale = resized(level, scale / level_scale), scale
        detections += detect(weights, level, scale)
        scale /= LEVEL_RATIO
    return distinct(detections)


def _other_sizes(
    weights: Weights, picture: Picture, scale: float, detections: list[Detection]
) -> list[Detection]:
    """Look closer when tiles are small or unseen, and from afar in case one fills the picture."""
    height, width = picture.shape[:2]
    widths = [detection.width * scale for detection in detections if detection.heat > PLAIN_HEAT]
    finer = min(FINER * scale, _MOST_ENLARGED, math.sqrt(MOST_PIXELS / (width * height)))
    more = []
    if (not widths or np.percentile(widths, 20) < SMALL_TILE) and finer > 1.2 * scale:
        more += detect(weights, resized(picture, finer), finer)
    if len(widths) < 3 or max(widths) > min(width, height) * scale / 3:
        far = CLOSE_UP_SIDE / max(width, height)
        more += detect(weights, resized(picture, far), far, margin=32)
    return more


def _flattened(
    weights: Weights, picture: Picture, detections: list[Detection], plane: Plane
) -> tuple[list[Detection], Plane]:
    """Look at the table as if from above, and again if that shows more of it or a truer plane."""
    height, width = picture.shape[:2]
    for _ in range(_MOST_PASSES):
        lying = centres_of(_lying_in(plane, detections))
        points = _readable_points(plane, (0, 0, width, height))
        if not len(lying) or not len(points):
            break
        known, visible = projected(plane.matrix, lying), projected(plane.matrix, points)
        start = np.maximum(known.min(axis=0) - _MARGIN, visible.min(axis=0) - 1)
        end = np.minimum(known.max(axis=0) + _MARGIN, visible.max(axis=0) + 1)
        flat = _search_from_above(weights, picture, plane, lying, start, end)
        detections = distinct(flat + _not_superseded(detections, flat))
        used, plane = plane, fit_plane(detections, (width, height)) or plane
        plain = _lying_in(plane, [detection for detection in flat if detection.heat > PLAIN_HEAT])
        if not plain:
            break
        reach = projected(used.matrix, centres_of(plain))
        spreads = np.abs(reach - reach.clip(known.min(axis=0), known.max(axis=0))).max() > _SPREAD
        warped = (
            np.percentile(np.abs(used.misfit(centres_of(plain), spans_of(plain))), 90) > _WARPED
        )
        if not (spreads or warped or used.elevation > _LOWERED * plane.elevation):
            break
    return detections, plane


def _search_from_above(
    weights: Weights, picture: Picture, plane: Plane, points: Array, start: Array, end: Array
) -> list[Detection]:
    """Search the table from `start` to `end`. `points` in the picture say how sharp it must be."""
    extent = np.maximum(end - start, 1)
    pixels = min(FLAT_TILE, math.sqrt(_MOST_FLAT_PIXELS / extent.prod()))
    if pixels < out.SMALLEST:
        return []
    to_flat = np.array(
        [[pixels, 0, -pixels * start[0]], [0, pixels, -pixels * start[1]], [0, 0, 1]]
    )
    back = np.linalg.inv(to_flat @ plane.matrix)
    source, shrunk = picture, 1
    while np.percentile(plane.pixels_per_tile(points)[:, 1], 10) > _ALIASING * pixels * shrunk:
        source, shrunk = halve(source), 2 * shrunk
    flat = cv2.warpPerspective(
        source,
        np.diag([1 / shrunk, 1 / shrunk, 1]) @ back,
        np.ceil(extent * pixels).astype(int).tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=np.median(source[::32, ::32], axis=(0, 1)).tolist(),
    )
    size = picture.shape[1::-1]
    detections = moved(detect(weights, flat), back)
    return [
        detection
        for detection in detections
        if ((detection.numeral >= 0) & (detection.numeral < size)).all()
    ]


def _not_superseded(detections: list[Detection], flat: list[Detection]) -> list[Detection]:
    """The detections for which the flattened picture gave no better one.

    Racked tiles stand off the plane, so their first detection is the better one.
    """
    if not flat:
        return detections
    numerals, heats = numerals_of(flat), np.array([d.heat for d in flat])
    return [
        detection
        for detection in detections
        if not (
            (np.linalg.norm(numerals - detection.numeral, axis=1) < _SAME_NUMERAL * detection.width)
            & (heats > detection.heat * (1 if detection.on_rack > 0 else _AS_GOOD))
        ).any()
    ]


def _lying_in(plane: Plane, detections: list[Detection]) -> list[Detection]:
    if not detections:
        return []
    centres = centres_of(detections)
    before_horizon = centres @ plane.matrix[2, :2] + plane.matrix[2, 2] > 0
    fits = np.abs(plane.misfit(centres, spans_of(detections))).max(axis=1) < _FITS
    return [
        detection for detection, lies in zip(detections, fits & before_horizon, strict=True) if lies
    ]


def _readable_points(plane: Plane, rectangle: Rectangle) -> Array:
    """A grid over the rectangle, but for where the table is too far away to read."""
    left, top, right, bottom = rectangle
    points = np.mgrid[left:right:24j, top:bottom:24j].reshape(2, -1).T
    points = points[points @ plane.matrix[2, :2] + plane.matrix[2, 2] > 0]
    return np.asarray(points[plane.pixels_per_tile(points)[:, 1] > _THINNEST])

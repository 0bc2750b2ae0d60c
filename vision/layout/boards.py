"""Look for a rack by its shape alone: a long, low board behind a row, of any material."""

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.find.detector import Detection, centres_of, numerals_of, spans_of
from rummyscan.vision.read.inks import in_logs

_PIXELS = 10  # for a tile's width, and for its height
_PAST_THE_ENDS, _ABOVE_AND_BELOW = 3.5, 3.8  # how far to look, in tile widths and heights
# Where a board's edges may be, in tile heights below the row's middle. Three tiers are the most.
_TOP, _FOOT, _TALLEST = (-3.0, 0.2), (0.5, 3.4), 4.0
_UPRIGHT, _SQUATTEST = 0.75, 1.0  # a cosine, and a height in widths
_TILE_AND_SIDES = 1.25
_SHORTEST = 3  # tile widths of an edge that must show
_ALL_ALONG = 0.3  # the share of its length at which an edge may fail
_STEP = 3  # pixels between the colours to either side of an edge


def board_contrast(picture: Picture, row: list[Detection], tiles: list[Detection]) -> float:
    """How plainly two straight edges run along a row, one over it and one under it.

    This is the weaker edge's step in log colour, less that of the pattern between the two.
    """
    if not faces_the_camera(row):
        return 0.0
    colours, shows = _strip(picture, row, tiles)
    steps = np.abs(colours[_STEP:] - colours[:-_STEP]).max(axis=2)
    shows = shows[_STEP:] & shows[:-_STEP]
    # Perspective tilts an edge a little against the row.
    steps = cv2.dilate(steps * shows, np.ones((3, 1), np.uint8))
    lengths = shows.sum(axis=1)
    ranked = np.sort(np.where(shows, steps, np.inf), axis=1)
    edges = ranked[np.arange(len(ranked)), (_ALL_ALONG * lengths).astype(int)]
    edges[lengths < _SHORTEST * _PIXELS] = 0
    at = (np.arange(len(edges)) + _STEP / 2) / _PIXELS - _ABOVE_AND_BELOW
    tops, feet = (edges * ((first < at) & (at < last)) for first, last in (_TOP, _FOOT))
    pairs = np.minimum(tops[:, None], feet) * (at - at[:, None] < _TALLEST)
    top, foot = np.unravel_index(pairs.argmax(), pairs.shape)
    between = steps[top:foot][shows[top:foot]]
    return float(pairs.max() - np.median(between)) if between.size else 0.0


def faces_the_camera(row: list[Detection]) -> bool:
    """Whether a row is level in the picture and hardly foreshortened, as on one's own rack."""
    across, down = spans_of(row).mean(axis=0).T
    tall = np.linalg.norm(down)
    return bool(abs(down[1]) > _UPRIGHT * tall and tall > _SQUATTEST * np.linalg.norm(across))


def _strip(picture: Picture, row: list[Detection], tiles: list[Detection]) -> tuple[Array, Array]:
    """The log colours around a row, squared up to it, and where they are neither tile nor void."""
    spans, numerals = spans_of(row).mean(axis=0), numerals_of(row)
    if len(row) > 1:
        spans[:, 0] = (numerals[-1] - numerals[0]) / (len(row) - 1)
    reach = np.array([len(row) / 2 + _PAST_THE_ENDS, _ABOVE_AND_BELOW])
    corner, size = centres_of(row).mean(axis=0) - spans @ reach, 2 * reach * _PIXELS
    width, height = size.round().astype(int).tolist()
    matrix = np.column_stack([spans / _PIXELS, corner])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    # Twice as fine, and then averaged, so that grain and noise count for less.
    fine = cv2.warpAffine(picture, matrix * (0.5, 0.5, 1), (2 * width, 2 * height), flags=flags)
    strip = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
    x, y = np.tensordot(matrix[:, :2], np.mgrid[:height, :width][::-1] + 0.25, 1)
    x, y = x + corner[0], y + corner[1]
    inside = (x > 0) & (y > 0) & (x < picture.shape[1]) & (y < picture.shape[0])
    shows = cv2.erode(inside.astype(np.uint8), np.ones((3, 3), np.uint8))
    centres = centres_of(tiles)[:, None]
    outlines = centres + (np.array([tile.corners for tile in tiles]) - centres) * _TILE_AND_SIDES
    for outline in (outlines - corner) @ np.linalg.inv(matrix[:, :2]).T:
        cv2.fillConvexPoly(shows, outline.round().astype(np.int32), 0)
    return in_logs(strip).astype(np.float32), shows > 0

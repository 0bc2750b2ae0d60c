"""Find what may be tiles in one picture, at any rotation."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.networks import Weights, sigmoid
from rummyscan.vision.plane import Plane, projected, slopes

LEAST_HEAT = 0.18
MOST_DETECTIONS = 1000
TILE_HEIGHT = 1.4  # in tile widths, for most boxes
_NUMERAL_RISE = 0.12  # tile heights above the centre
_MOST_SHEAR, _FOR_ODD_SIZE = 0.92, 0.25
_SAME_SPOT, _SAME_POSE = 0.25, 0.5  # in tile widths; in twice the radians or the log of the size
_OUTCLASSED = 0.2  # a detection with this much less merit is not worth a reading of its own
_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


@dataclass(frozen=True)
class Detection:
    """A possible tile, in pixels. `across` and `down` span its width and its height."""

    numeral: Array
    centre: Array
    across: Array
    down: Array
    heat: float
    on_rack: float  # logit
    direction_confidence: float  # 0 to 1
    merit: float  # its heat, less a little where it was found very small or very large

    @cached_property
    def width(self) -> float:
        """The tile's width, were it seen square on with the same area."""
        (a, b), (c, d) = self.across.tolist(), self.down.tolist()
        return math.sqrt(abs(a * d - b * c) / TILE_HEIGHT)

    @property
    def corners(self) -> Array:
        return np.asarray(self.centre + _CORNERS @ np.array([self.across, self.down]))

    def sideways(self) -> "Detection":
        """The same detection, had the tile's width been taken for its height."""
        across, down = self.down / 1.3, -self.across * 1.3
        return replace(self, centre=self.numeral, across=across, down=down, direction_confidence=0)

    def laid_on(self, plane: Plane, turn: float) -> "Detection":
        """The same numeral on a tile that lies flat, turned by so many radians on the table."""
        slope = slopes(plane.matrix, self.numeral)
        across, down = (complex(*(slope @ span)) for span in (self.across, self.down))
        way = cmath.rect(1, cmath.phase(across - 1j * down) + turn)
        flat = np.array([[way.real, -way.imag], [way.imag, way.real]]) * (1, plane.tile_height)
        spans = np.linalg.solve(slope, flat).T
        centre = self.numeral + _NUMERAL_RISE * math.cos(turn) * spans[1]
        confidence = self.direction_confidence * math.cos(turn) ** 2
        return replace(
            self, centre=centre, across=spans[0], down=spans[1], direction_confidence=confidence
        )

    def shifted(self, step: Array) -> "Detection":
        return replace(self, numeral=self.numeral + step, centre=self.centre + step)

    def turned(self) -> "Detection":
        return replace(self, across=-self.across, down=-self.down)


def centres_of(detections: list[Detection]) -> Array:
    return np.array([detection.centre for detection in detections]).reshape(-1, 2)


def numerals_of(detections: list[Detection]) -> Array:
    return np.array([detection.numeral for detection in detections]).reshape(-1, 2)


def widths_of(detections: list[Detection]) -> Array:
    return np.array([detection.width for detection in detections])


def spans_of(detections: list[Detection]) -> Array:
    """Each detection's `across` and `down`, as the columns of a matrix."""
    return np.array([(d.across, d.down) for d in detections]).reshape(-1, 2, 2).transpose(0, 2, 1)


def in_frames_of(detections: list[Detection], points: Array) -> Array:
    """Where points lie as seen from each detection.

    [i, j] is point j from the centre of detection i, in that tile's width and height.
    """
    offsets = points - centres_of(detections)[:, None]
    return np.asarray(offsets @ np.linalg.inv(spans_of(detections)).transpose(0, 2, 1))


def moved(detections: list[Detection], matrix: Array) -> list[Detection]:
    """The same detections in another view of the picture, given the homography to it."""
    centres, numerals = centres_of(detections), numerals_of(detections)
    poses = projected(matrix, numerals), projected(matrix, centres)
    spans = slopes(matrix, centres) @ spans_of(detections)
    return [
        replace(detection, numeral=numeral, centre=centre, across=span[:, 0], down=span[:, 1])
        for detection, numeral, centre, span in zip(detections, *poses, spans, strict=True)
    ]


def detect(weights: Weights, level: Picture, scale: float = 1, margin: int = 0) -> list[Detection]:
    """Run the detector on one level of the pyramid.

    `level` is the picture shrunk by `scale`, and the detections are in the picture's pixels.
    """
    height, width = level.shape[:2]
    below, beside = (margin + -(side + 2 * margin) % 32 for side in (height, width))
    padded = cv2.copyMakeBorder(level, margin, below, margin, beside, cv2.BORDER_REPLICATE)
    cells = weights.infer("detector", as_input(padded).transpose(2, 0, 1)[None])[0]
    detections = decode(cells, scale, margin)
    inside: Array = numerals_of(detections) * scale < (width, height)
    return list(compress(detections, inside[:, 0] & inside[:, 1]))


def distinct(detections: list[Detection]) -> list[Detection]:
    """Drop repeats of one detection from other levels. Those that disagree go on to the reader."""
    detections = sorted(detections, key=lambda detection: -detection.merit)[: 2 * MOST_DETECTIONS]
    numerals = numerals_of(detections) @ (1, 1j)
    acrosses = np.array([complex(*detection.across) for detection in detections])
    near = np.abs(numerals[:, None] - numerals) < _SAME_SPOT * widths_of(detections)
    later, earlier = np.nonzero(np.tril(near, -1))
    # Squaring makes a tile and the same tile upside down alike.
    same = np.abs(np.log((acrosses[later] / acrosses[earlier]) ** 2)) < _SAME_POSE
    merits = np.array([detection.merit for detection in detections])
    same |= merits[earlier] - merits[later] > _OUTCLASSED
    return [
        detections[i]
        for i in survivors(len(detections), later[same], earlier[same])[:MOST_DETECTIONS]
    ]


def survivors(count: int, later: Array, earlier: Array) -> list[int]:
    """The indexes that are left once clashes are settled.

    Of each pair that clashes, sorted by `later`, the later goes if the earlier has stayed.
    """
    stays = [True] * count
    for loser, winner in zip(later.tolist(), earlier.tolist(), strict=True):
        stays[loser] &= not stays[winner]
    return [i for i in range(count) if stays[i]]


def as_input(picture: Picture) -> Array:
    level = np.float32(np.percentile(np.maximum.reduce(cv2.split(picture[::8, ::8])), 98) + 24)
    # Each channel lies apart in memory, as the network wants it.
    scaled = np.array(cv2.split(picture), np.float32)
    scaled *= 4 / level
    scaled -= 2
    return scaled.transpose(1, 2, 0)


def decode(cells: Array, scale: float = 1, margin: int = 0) -> list[Detection]:
    """The detections in one output of the detector, for a picture shrunk by `scale`."""
    heat = sigmoid(cells[out.HEAT])
    peaks = (heat >= LEAST_HEAT) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    y, x = np.nonzero(peaks)
    cell = cells[:, y, x].astype(float)
    angle = np.arctan2(*cell[out.AXIS][::-1]) / 2
    agreement = (cell[out.DIRECTION] * (np.cos(angle), np.sin(angle))).sum(axis=0)
    angle += math.pi * (agreement < 0)
    slant = angle + np.arccos(cell[out.SHEAR].clip(-_MOST_SHEAR, _MOST_SHEAR))
    width, height = np.exp(cell[out.LOG_SIZE].clip(-2, 2)) * out.USUAL_WIDTH / scale
    numeral = ((cell[out.OFFSET] + (x + 0.5, y + 0.5)) * out.STRIDE - margin) / scale
    poses = (
        numeral,
        numeral + cell[out.TO_CENTRE] * height,
        width * (np.cos(angle), np.sin(angle)),
        height * (np.cos(slant), np.sin(slant)),
    )
    merit = heat[y, x] - _FOR_ODD_SIZE * np.abs(cell[out.LOG_SIZE][0] - 0.1)
    scores = heat[y, x], cell[out.ON_RACK], np.minimum(np.abs(agreement), 1), merit
    return list(map(Detection, *(pose.T for pose in poses), *(score.tolist() for score in scores)))

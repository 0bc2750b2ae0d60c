"""Small copies of frames, compared at almost no cost to learn where the picture has changed."""

from functools import cached_property

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.input.scaling import resized

SIDE = 480
UNMOVED: Array = np.eye(2, 3)
_DARKEST = 32  # of 255, for the brightest part of a picture that can be read
# A pixel has changed if it differs by more than the noise, and than a share of its own level,
# and of the contrast around it, since an edge shivers with the least shake.
_LEAST_CHANGE, _PER_NOISE, _PER_LEVEL, _PER_CONTRAST = 5, 4, 0.04, 0.3
_LOCAL = 11  # pixels over which light is taken to be even
_COARSE, _LIGHT_SPREAD = 6, 2.0  # pixels to a cell of the light's map, and its blur in cells
_UNIT = 64  # a gain of one, in a byte
_FEWEST_LANDMARKS = 6
_AROUND = np.ones((3, 3), np.uint8)


def as_bytes(mask: Array) -> Array:
    return mask.view(np.uint8)


def grown(mask: Array, pixels: float) -> Array:
    side = 2 * round(pixels) + 1
    return cv2.dilate(as_bytes(mask), np.ones((side, side), np.uint8)).view(bool)


def shrunk(mask: Array, pixels: float) -> Array:
    return ~grown(~mask, pixels)


def closed(mask: Array, pixels: float) -> Array:
    """The mask with its cracks filled."""
    return shrunk(grown(mask, pixels), pixels)


def opened(mask: Array, pixels: float) -> Array:
    """The parts of the mask that are over twice so many pixels thick."""
    return grown(shrunk(mask, pixels), pixels)


def mask_of(outlines: list[Array], shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(mask, np.round(outline * 8).astype(np.int32), (1,), shift=3)
    return mask.view(bool)


def gap(one: Picture, other: Picture) -> Array:
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    return cv2.max(cv2.max(red, green), blue)


class Thumbnail:
    """A small picture. `known` is False where a camera that has moved no longer sees it."""

    def __init__(self, pixels: Picture, known: Array | None = None) -> None:
        self.pixels = pixels
        self.known = np.ones(pixels.shape[:2], bool) if known is None else known

    @classmethod
    def of(cls, picture: Picture) -> "Thumbnail":
        small = resized(picture, SIDE / max(picture.shape[:2]))
        return cls(cv2.GaussianBlur(small, (3, 3), 0.8))

    @property
    def is_dark(self) -> bool:
        return bool(np.percentile(self.pixels[::6, ::6], 99.5) < _DARKEST)

    @cached_property
    def grey(self) -> Array:
        return cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)

    @cached_property
    def contrast(self) -> Array:
        return cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, _AROUND)

    @cached_property
    def _tolerance(self) -> Array:
        return cv2.addWeighted(self.grey, _PER_LEVEL, self.contrast, _PER_CONTRAST, 0)

    @cached_property
    def _surroundings(self) -> Array:
        return cv2.blur(self.pixels, (_LOCAL, _LOCAL))

    @cached_property
    def _coarse(self) -> Array:
        size = [-(-side // _COARSE) for side in self.grey.shape[::-1]]
        return np.asarray(cv2.resize(self._surroundings, size).astype(np.float32) + 1)

    @cached_property
    def _unshaded(self) -> Array:
        """Its grey detail, with the light divided out."""
        return cv2.divide(self.grey, cv2.add(cv2.blur(self.grey, (_LOCAL, _LOCAL)), 12), scale=128)

    @cached_property
    def _landmarks(self) -> Array | None:
        return cv2.goodFeaturesToTrack(self._unshaded, 60, 0.02, 10)

    def moved_back(self, shift: Array) -> "Thumbnail":
        """This picture as the camera would have seen it before it moved by `shift`."""
        if shift is UNMOVED:
            return self
        size, back = self.grey.shape[::-1], cv2.WARP_INVERSE_MAP
        pixels = cv2.warpAffine(
            self.pixels, shift, size, flags=back | cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        return Thumbnail(pixels, cv2.warpAffine(as_bytes(self.known), shift, size, flags=back) > 0)

    def redrawn_in(self, later: "Thumbnail") -> Array:
        """Where edges have come or gone. Things have edges, and light has none."""
        gain = cv2.divide(self._surroundings, later._surroundings, scale=_UNIT)
        apart = gap(self.pixels, cv2.multiply(later.pixels, gain, scale=1 / _UNIT))
        least = max(_LEAST_CHANGE, _PER_NOISE * float(np.percentile(apart[::8, ::8], 25)))
        known = later.known if later.known.all() else shrunk(later.known, _LOCAL // 2)
        return np.asarray((cv2.subtract(apart, self._tolerance) > least) & known)

    def differs_from(self, other: "Thumbnail", share: float) -> Array:
        """Where two pictures in the same light differ, by that share of the level as well."""
        least = cv2.addWeighted(self._tolerance, 1, self.grey, share, _LEAST_CHANGE)
        return np.asarray((gap(self.pixels, other.pixels) > least) & self.known & other.known)

    def lit_like(self, other: "Thumbnail", things: Array) -> "Thumbnail":
        """This picture in the other's light, which is measured around the mask `things`."""
        ratio = np.log(other._coarse / self._coarse)
        size = ratio.shape[1::-1]
        # An arm may be the colour of a shadow, but it lies between its two edges.
        free = (~closed(cv2.resize(as_bytes(grown(things, _COARSE / 2)), size) > 0, 3)).astype(
            np.float32
        )
        exposure = np.median(ratio[::2, ::2].reshape(-1, 3), axis=0)
        ratio -= exposure
        # A shadow darkens the three channels alike, and by less than half.
        level = ratio.mean(axis=2)
        free *= (np.abs(ratio[..., 0] - ratio[..., 2]) < 0.12) & (np.abs(level) < 0.7)
        near, far = (
            cv2.GaussianBlur(np.dstack([level * free, free]), (0, 0), spread)
            for spread in (_LIGHT_SPREAD, 3 * _LIGHT_SPREAD)
        )
        shade, weight = (near + 0.02 * far).transpose(2, 0, 1)
        gain = np.exp((shade / (weight + 1e-4))[..., None] + exposure) * _UNIT
        gain = cv2.resize(gain.clip(0, 255).round().astype(np.uint8), self.grey.shape[::-1])
        return Thumbnail(cv2.multiply(self.pixels, gain, scale=1 / _UNIT), self.known)

    def shift_to(self, later: "Thumbnail", guess: Array) -> Array | None:
        """How the camera has moved since, as a 2 × 3 matrix, if enough landmarks agree."""
        points = self._landmarks
        if points is None or len(points) < _FEWEST_LANDMARKS:
            return None
        shift = _tracked(self._unshaded, later._unshaded, points, guess, 0.4)
        if shift is not None:
            return shift
        # Fine detail cannot be followed through a bump, so the broad shapes go first.
        exposure = np.median((self.grey[::8, ::8] + 1.0) / (later.grey[::8, ::8] + 1.0))
        grey = cv2.convertScaleAbs(later.grey, alpha=float(exposure))
        if (rough := _tracked(self.grey, grey, points, guess, 1.5)) is None:
            return None
        return _tracked(self._unshaded, later._unshaded, points, rough, 0.4)


def _tracked(old: Array, new: Array, points: Array, guess: Array, within: float) -> Array | None:
    """The shift that takes the points to within so many pixels of where they are found."""
    guessed, flags = cv2.transform(points, guess), cv2.OPTFLOW_USE_INITIAL_FLOW
    found, tracked, _ = cv2.calcOpticalFlowPyrLK(
        old, new, points, guessed, winSize=(13, 13), maxLevel=3 if within > 1 else 1, flags=flags
    )
    kept = tracked[:, 0] > 0
    if kept.sum() < _FEWEST_LANDMARKS:
        return None
    shift, agree = cv2.estimateAffinePartial2D(
        points[kept], found[kept], ransacReprojThreshold=within
    )
    if shift is None or agree.sum() < max(_FEWEST_LANDMARKS, 0.2 * len(points)):
        return None
    return shift if np.abs(shift - UNMOVED)[:, :2].max() < 0.2 else None

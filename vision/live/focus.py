"""Tell when a camera has lost its focus, by comparing a frame with the last sharp one."""

from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.live.thumbnails import as_bytes, grown

_EDGES = 99.5  # the percentile of slopes above which a pixel is on an edge
_BLURRED, _AS_SHARP = 0.82, 0.93  # of the sharp frame's sharpness
_STAYS_SOFT = 6  # seconds, after which this is simply how the camera sees


@dataclass(frozen=True)
class _Slopes:
    """How much a frame's level changes over two pixels, and over seven."""

    near: Array
    wide: Array
    changed: Array

    def sharpness(self, where: Array) -> float:
        """How abrupt the strongest edges are, whatever their contrast."""
        near = self.near * where
        edges = near > np.percentile(near[::3, ::3], _EDGES) - 1
        return float((near[edges].sum() + 1) / ((self.wide * where)[edges].sum() + 1))


class Focus:
    """The last sharp frame of one camera."""

    def __init__(self) -> None:
        self._sharp: _Slopes | None = None
        self._soft_since = np.inf

    def is_sharp(self, picture: Picture, changed: Array, at: float) -> bool:
        """Whether a frame is about as sharp as the last sharp one.

        Only what both frames show is compared, so `changed` marks what has come or gone.
        """
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        near, wide = (
            cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8))
            for side in (2, 7)
        )
        now, sharp, share = _Slopes(near, wide, changed), self._sharp, 1.0
        if sharp and sharp.near.shape == near.shape and at - self._soft_since < _STAYS_SOFT:
            where = cv2.resize(as_bytes(~grown(changed | sharp.changed, 6)), near.shape[::-1])
            share = now.sharpness(where) / sharp.sharpness(where)
        if share >= _AS_SHARP:
            self._sharp, self._soft_since = now, np.inf
        else:
            self._soft_since = min(self._soft_since, at)
        return share >= _BLURRED

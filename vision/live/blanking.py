"""A live picture that everybody may see.

A rack can be missed, or be held up before it is read. So nothing is sharp unless it is known to
be safe, which is the rows on the table. Everywhere else, whatever is dark and as thin as a
numeral is painted over, and arms are shadows.
"""

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.input.scaling import resized
from rummyscan.vision.live.background import Background
from rummyscan.vision.live.thumbnails import SIDE, as_bytes, closed, mask_of, opened

LONG_SIDE = 800
_SCALE = LONG_SIDE / SIDE
_WIPE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))  # thinner dark strokes vanish
_SHADOW = (70, 80, 96)


class PublicPicture:
    """The background at a larger size, with the detail that readings have seen in it."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._size = [round(side * _SCALE) for side in background.shape[::-1]]
        self._sharp = cv2.resize(background.reference.pixels, self._size)

    def renew(self, picture: Picture, to_frame: Array) -> None:
        """Copy the detail of a frame just read, but for what lies in front of the table."""
        shrink = min(1, LONG_SIDE / max(picture.shape[:2]))
        matrix = to_frame * (shrink / _SCALE, shrink / _SCALE, shrink)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        frame = cv2.warpAffine(resized(picture, shrink), matrix, self._size, flags=flags)
        in_view = as_bytes(~closed(self._background.changed, 5))
        cv2.copyTo(
            frame, cv2.resize(in_view, self._size, interpolation=cv2.INTER_NEAREST), self._sharp
        )

    def showing(self, tiles: list[Array]) -> Picture:
        """The picture, blanked everywhere but within the outlines of these `tiles`."""
        blank = cv2.morphologyEx(self._background.reference.pixels, cv2.MORPH_CLOSE, _WIPE)
        safe = mask_of([outline * _SCALE for outline in tiles], self._sharp.shape)
        still = cv2.copyTo(self._sharp, as_bytes(safe), cv2.resize(blank, self._size))
        shaded, things = still.copy(), as_bytes(opened(closed(self._background.changed, 5), 2))
        for outline in cv2.findContours(things, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            points = np.round((outline + 0.5) * _SCALE).astype(np.int32)
            cv2.fillPoly(shaded, [points], _SHADOW, cv2.LINE_AA)
        return np.asarray(cv2.addWeighted(shaded, 0.7, still, 0.3, 0))

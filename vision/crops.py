"""Cut an upright, standard-size picture of each tile. Training uses the same code."""

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture

CROP_WIDTH, CROP_HEIGHT = 48, 56
# The size of a whole tile inside a crop. The crop is centred on the numeral.
TILE_WIDTH, TILE_HEIGHT = 36, 50


class Cropper:
    """Crops one picture, from a halved copy of it where the tile is large."""

    def __init__(self, picture: Picture) -> None:
        self._halvings = [picture]

    def crop(self, numeral: Array, across: Array, down: Array, zoom: int = 1) -> Picture:
        """`across` and `down` span the tile's whole width and height, in pixels."""
        step = np.column_stack([across / TILE_WIDTH, down / TILE_HEIGHT]) / zoom
        size = np.array([CROP_WIDTH, CROP_HEIGHT]) * zoom
        level = max(0, int(np.log2(max(np.abs(np.linalg.det(step)), 1e-6)) / 2 + 0.35))
        while len(self._halvings) <= level:
            self._halvings.append(halve(self._halvings[-1]))
        origin = numeral - step @ ((size - 1) / 2)
        matrix = np.column_stack([step, origin + 0.5]) / 2**level
        matrix[:, 2] -= 0.5
        return cv2.warpAffine(
            self._halvings[level],
            matrix,
            (int(size[0]), int(size[1])),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def halve(picture: Picture) -> Picture:
    height, width = (max(1, side // 2) for side in picture.shape[:2])
    even = picture[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)


def standardise(crops: Array) -> Array:
    """N × H × W × 3 bytes to floats of the same shape, with the exposure divided out."""
    level = crops[:, 12:-12:2, 8:-8:2].mean(axis=(1, 2, 3), dtype=np.float32) + 4
    scaled: Array = crops * (3 / level)[:, None, None, None] - 3
    return scaled

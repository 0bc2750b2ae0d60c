"""Cut an upright, standard-size picture of each tile. Training uses the same code."""

import math

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.input.scaling import halve

CROP_WIDTH, CROP_HEIGHT = 48, 56
# The size of a whole tile inside a crop. The crop is centred on the numeral.
CROPPED_TILE_WIDTH, CROPPED_TILE_HEIGHT = 36, 50
VIEW_WIDTH, VIEW_HEIGHT = 80, 64
COARSE_TILE = 8, 11  # the size of a tile in such a view
SMALL_TILE, MARGIN = (16, 22), 9
CRISP = 0.11  # the `softness` below which print is in focus

Size = tuple[int, int]


class Cropper:
    """Crops one picture, from a halved copy of it where the tile is large."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self._halvings = picture, [picture]
        self.size = picture.shape[1], picture.shape[0]

    def crop(self, numeral: Array, across: Array, down: Array) -> Picture:
        """An upright crop centred on a numeral.

        `across` and `down` span the tile's whole width and height, in pixels.
        """
        size, tile = (CROP_WIDTH, CROP_HEIGHT), (CROPPED_TILE_WIDTH, CROPPED_TILE_HEIGHT)
        return self._cut(numeral, across, down, tile, size, cv2.BORDER_REPLICATE)

    def surroundings(self, centre: Array, across: Array, down: Array) -> Picture:
        """A wide, coarse view around a tile. Beyond the picture's edge it is black."""
        size = VIEW_WIDTH, VIEW_HEIGHT
        return self._cut(centre, across, down, COARSE_TILE, size, cv2.BORDER_CONSTANT)

    def around(self, centre: Array, across: Array, down: Array) -> Picture:
        """A small picture of a tile, with `MARGIN` rows of what lies above and below it."""
        size = SMALL_TILE[0], SMALL_TILE[1] + 2 * MARGIN
        return self._cut(centre, across, down, SMALL_TILE, size, cv2.BORDER_REPLICATE)

    def _cut(
        self, middle: Array, across: Array, down: Array, tile: Size, size: Size, border: int
    ) -> Picture:
        # In plain numbers, as arrays this small cost more than the warp does.
        (x, y), (a, c), (b, d) = middle.tolist(), across.tolist(), down.tolist()
        a, b, c, d = a / tile[0], b / tile[1], c / tile[0], d / tile[1]
        level = max(0, int(math.log2(max(abs(a * d - b * c), 1e-6)) / 2 + 0.35))
        while len(self._halvings) <= level:
            self._halvings.append(halve(self._halvings[-1]))
        left, top, part = (size[0] - 1) / 2, (size[1] - 1) / 2, 0.5**level
        x, y = x + 0.5 - a * left - b * top, y + 0.5 - c * left - d * top
        matrix = np.array(
            [[a * part, b * part, x * part - 0.5], [c * part, d * part, y * part - 0.5]]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self._halvings[level], matrix, size, flags=flags, borderMode=border)


def standardise(crops: Array) -> Array:
    """Turn N × H × W × 3 bytes into floats of the same shape, with the exposure divided out."""
    level = crops[:, 12:-12:2, 8:-8:2].mean(axis=(1, 2, 3), dtype=np.float32) + 4
    # Each channel lies apart in memory, as the networks want it.
    scaled = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32)
    scaled *= (3 / level)[:, None, None, None]
    scaled -= 3
    return scaled.transpose(0, 2, 3, 1)


def softness(crops: Array, colours: Array) -> Array:
    """The distance from ink to face at each numeral's edge, in tile widths."""
    red, green, blue = crops[:, 14:-14, 10:-10].transpose(3, 0, 1, 2)
    grey = np.minimum(np.minimum(red, green), blue).astype(np.float32)
    down, across = grey[:, 2:, 1:-1] - grey[:, :-2, 1:-1], grey[:, 1:-1, 2:] - grey[:, 1:-1, :-2]
    squares = np.sort((down**2 + across**2).reshape(len(crops), -1))
    steepest = np.sqrt(squares[:, squares.shape[1] * 95 // 100]) / 2 + 0.1
    return np.asarray((colours[:, 1] - colours[:, 0]).max(axis=1) / steepest / CROPPED_TILE_WIDTH)

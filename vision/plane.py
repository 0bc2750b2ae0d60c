"""The table's plane, as one camera sees it."""

import math
from dataclasses import dataclass

import numpy as np

from rummyscan.vision.arrays import Array

Point = tuple[float, float]
Rectangle = tuple[float, float, float, float]  # left, top, right and bottom, in pixels

_MISJUDGED = 1.7  # how many times too large or small the detector may take a tile to be


def projected(matrix: Array, points: Array) -> Array:
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def slopes(matrix: Array, points: Array) -> Array:
    """For each point, the 2 × 2 matrix by which a homography moves small steps from it."""
    depth = points @ matrix[2, :2] + matrix[2, 2]
    bent = projected(matrix, points)[..., None] * matrix[2, :2]
    return np.asarray((matrix[:2, :2] - bent) / depth[..., None, None])


@dataclass(frozen=True, eq=False)
class Plane:
    """A map from the picture to the tabletop. A fixed camera's holds for all its frames."""

    matrix: Array  # from pixels of the working picture to the table, in tile widths
    elevation: float  # of the camera, in degrees above the table
    tile_height: float  # in tile widths
    tiles: int  # how many it was fitted on
    mirrored: bool = False  # the camera's pictures are, so the plane is that of their mirror image

    def pixels_per_tile(self, points: Array) -> Array:
        """The length of a tile's width at each point: at its longest, and most foreshortened."""
        return np.asarray(1 / np.linalg.svd(slopes(self.matrix, points), compute_uv=False)[:, ::-1])

    def could_hold(self, point: Array, width: float) -> bool:
        """Whether a tile lying at this point would be anything like so many pixels wide."""
        if point @ self.matrix[2, :2] + self.matrix[2, 2] <= 0:
            return False
        tiles = width * math.sqrt(abs(np.linalg.det(slopes(self.matrix, point))))
        return 1 / _MISJUDGED < tiles < _MISJUDGED

    def misfit(self, centres: Array, spans: Array) -> Array:
        """How far tiles are from lying in it: the logs of their width and height, and their skew.

        `spans` holds each tile's `across` and `down` as columns.
        """
        flat = slopes(self.matrix, centres) @ spans
        sides = np.linalg.norm(flat, axis=1)
        skew = (flat[..., 0] * flat[..., 1]).sum(axis=1) / sides.prod(axis=1)
        return np.column_stack([np.log(sides) - (0, math.log(self.tile_height)), skew])

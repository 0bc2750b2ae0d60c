"""The places that a camera has learnt, as shapes to draw on its live picture."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.live.places import outlines_of
from rummyscan.vision.live.tabletop import Tabletop
from rummyscan.vision.live.thumbnails import closed
from rummyscan.vision.plane import Point

_STEP = 0.02  # of the picture's sides, so that the shapes seldom change
_SMALLEST_AREA = 0.03  # of the picture


def outlines_to_draw(tabletop: Tabletop) -> dict[str, Any]:
    """The play area, the racks and the pool, in shares of the picture's sides.

    A rack or a pool is its left, top, right and bottom.
    """
    size = tabletop.background.shape[::-1]

    def bounds(points: Array) -> list[float]:
        steps = np.array([points.min(axis=0), points.max(axis=0)]) / size / _STEP
        return list((steps.round() * _STEP).round(2).ravel().tolist())

    pool = outlines_of(tabletop.pool.mask)
    return {
        "area": (tabletop.zones.play_area / size).clip(0, 1).round(3).tolist(),
        "racks": [
            bounds(rack) for rack in outlines_of(closed(tabletop.zones.racks, tabletop.tile_width))
        ],
        "pool": bounds(np.vstack(pool)) if pool else None,
    }


def is_a_play_area(corners: Sequence[Point]) -> bool:
    """Whether these corners, in shares of the picture's sides, enclose room for some tiles."""
    outline = (np.array(corners) * 1000).astype(np.int32)
    return cv2.isContourConvex(outline) and cv2.contourArea(outline) > _SMALLEST_AREA * 1000**2

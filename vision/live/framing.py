"""How large a camera's frames must be for its tiles to be read, and no larger."""

import numpy as np

from rummyscan.vision.result import Scan

LONG_SIDES = (960, 1280, 1600, 1920)
USUAL_SIDE = 1280
_NEEDED, _AMPLE = 30, 48  # a small tile's width in pixels; between the two, the size stays


def wanted_width(scan: Scan | None, size: tuple[int, int]) -> int:
    """The width in pixels to ask of the camera. `size` is that of the frames coming now."""
    widths = [seen.width for row in scan.rows_at("table") for seen in row] if scan else []
    side = USUAL_SIDE
    if scan and len(widths) >= 3:
        share = float(np.percentile(widths, 20)) / max(scan.size)
        enough = next((s for s in LONG_SIDES if s * share >= _NEEDED), LONG_SIDES[-1])
        ample = next((s for s in LONG_SIDES if s * share >= _AMPLE), LONG_SIDES[-1])
        side = min(max(max(size), enough), ample)
    return round(side * size[0] / max(size))

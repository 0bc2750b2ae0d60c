"""Measure a tile's top and bottom edges, which a speck or a letter on the table lacks."""

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import Detection
from rummyscan.vision.read.crops import MARGIN, Cropper
from rummyscan.vision.read.inks import in_logs

_SLACK = 4  # rows of the view by which a pose may be out
_GRAIN = 0.02  # a step of log colour that any surface shows


def edges(cropper: Cropper, detections: list[Detection]) -> Array:
    """How sharply each detection ends, in logs: at its fainter end, and at the other."""
    views = in_logs(
        np.stack([cropper.around(d.centre, d.across, d.down)[:, 2:-2] for d in detections])
    )
    # An edge crosses the tile's whole width, which the median tells from print and specks.
    steps = np.abs(np.median(views[:, 2:] - views[:, :-2], axis=2)).max(axis=2)
    near = slice(MARGIN - 1 - _SLACK, MARGIN + _SLACK)
    ends = np.column_stack([steps[:, near].max(axis=1), steps[:, ::-1][:, near].max(axis=1)])
    return np.asarray(np.log(np.sort(ends) + _GRAIN))

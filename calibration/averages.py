"""Sum up several measurements of one ink or one numeral, so that a stray one counts for little."""

from collections.abc import Iterable, Sequence

import numpy as np

from rummyscan.vision.read.likeness import as_rows, normalised


def median(rows: Iterable[Sequence[float]]) -> tuple[float, ...]:
    return tuple(round(value, 4) for value in np.median(list(rows), axis=0).tolist())


def blended(thumbnails: Iterable[bytes]) -> bytes:
    """One thumbnail for several of the same thing, whatever the light on each."""
    middle = np.median(normalised(as_rows(thumbnails)), axis=0)
    return bytes((255 * (middle - middle.min()) / (np.ptp(middle) + 1e-6)).round().astype(np.uint8))

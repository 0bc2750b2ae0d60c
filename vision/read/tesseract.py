"""A second opinion on numbers, from Tesseract where it is installed."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rummyscan.vision.arrays import Picture

# How many times likelier a reading becomes when Tesseract agrees with it.
# `python -m benchmarks.baseline` measures this on unsure numbers.
WEIGHT = 2.0
OPTIONS = "--psm 7 -c tessedit_char_whitelist=0123456789"


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def black_on_white(crop: Picture) -> Image.Image:
    """The numeral of an upright crop, alone on a white page."""
    grey = cv2.resize(crop[7:-7, 8:-8].min(axis=2), None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    ink = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    _, blobs, _, centres = cv2.connectedComponentsWithStats(ink)
    central = (np.abs(centres / grey.shape[::-1] - 0.5) < (0.36, 0.2)).all(axis=1)
    central[0] = False
    return Image.fromarray(
        np.pad(np.where(central[blobs], 0, 255), 12, constant_values=255).astype(np.uint8)
    )


def as_number(text: str) -> int | None:
    return int(text) if text.strip().isdecimal() else None


def read_numbers(crops: Sequence[Picture]) -> list[int | None]:
    """The number in each crop, in one call. None where Tesseract reads nothing, or cannot run."""
    if not crops or not is_installed():
        return [None] * len(crops)
    import pytesseract  # loads pandas, which most scans can do without

    first, *rest = map(black_on_white, crops)
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "numerals.tif")
            first.save(path, save_all=True, append_images=rest)
            pages = pytesseract.image_to_string(str(path), config=OPTIONS, timeout=10).split("\f")
    except (OSError, RuntimeError):
        pages = []  # the reader's own doubt then stands
    return [*map(as_number, pages), *[None] * len(crops)][: len(crops)]

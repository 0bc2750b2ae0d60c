"""What is wrong with a photo, and how to take a better one."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.solver.text.words import say
from rummyscan.vision.arrays import Picture
from rummyscan.vision.find.detector import TILE_HEIGHT, spans_of
from rummyscan.vision.read.crops import softness
from rummyscan.vision.read.reader import TileReading, detections_of
from rummyscan.vision.result import Tip

DARKEST_FACE = 75  # of 255
NARROWEST_TILE = 20  # pixels
LOWEST_ANGLE = 33  # degrees above the table, below which trouble is put down to the angle
MOST_TROUBLE = 0.08  # share of tiles unsure or unreadable
SMALLEST_PICTURE, WIDEST_PICTURE = 320, 5  # its long side in pixels, and in short sides
# In a picture without tiles: a crisp edge and white, of 255, and the shares of each that matter.
_CRISP, _BUSY, _WHITE, _DAZZLED = 25, 0.004, 250, 0.3
_SOFT = 0.15  # the steepest edge of a blurred picture, as a share of its contrast
_BURNT, _PALE = 240, 150  # of 255: a face and an ink under glare
SOFTEST_EDGE = 0.12  # tile widths from ink to face
MOST_GLARE = 0.08  # share of tiles washed out


TOO_DARK = Tip("too-dark", say("The picture is too dark. Turn on a light."))
BLURRED = Tip("blurred", say("The picture is blurred. Hold the camera still and let it focus."))
GLARE = Tip("glare", say("Glare hides some tiles. Move the lamp or the camera a little."))
TOO_FAR = Tip("too-far", say("The tiles are too small. Bring the camera closer."))
TOO_LOW = Tip("too-low", say("The camera is too low. Raise it to look down on the table."))
MIRRORED = Tip("mirrored", say("The picture is mirrored, so it was read the other way round."))
FEW_COLOURS = Tip(
    "few-colours", say("This picture was saved with few colours. Use the original photo.")
)
SMALL_PICTURE = Tip("small-picture", say("This picture is too small. Use the original photo."))
TOO_WIDE = Tip("too-wide", say("This picture is too long and thin. Take an ordinary photo."))
OTHER_GAME = Tip("other-game", say("This does not look like tile rummy."))
OTHER_RACK = Tip("other-rack", say("Tiles that face another seat were left out."))


@dataclass(frozen=True)
class Measures:
    """The size, light, focus, glare and angle of a photo's tiles."""

    tile_width: float
    brightness: float
    edge: float
    glare: float
    angle: float | None  # None without enough tiles lying flat


def measure(readings: list[TileReading], flat: list[TileReading]) -> Measures:
    crops = np.stack([reading.crop for reading in readings])
    colours = np.stack([reading.colours for reading in readings])
    ink, face = colours.transpose(1, 0, 2)
    # Glare leaves a face burnt out, and its ink far paler than the others.
    washed = (face.min(axis=1) > _BURNT) & (ink.min(axis=1) > _PALE)
    return Measures(
        float(np.median([reading.detection.width for reading in readings])),
        float(np.median(face.max(axis=1))),
        float(np.median(softness(crops, colours))),
        float(washed.mean()),
        _elevation(flat) if len(flat) >= 3 else None,
    )


def _elevation(flat: list[TileReading]) -> float:
    long, short = np.linalg.svd(
        spans_of(detections_of(flat)) / (1, TILE_HEIGHT), compute_uv=False
    ).T
    return math.degrees(math.asin(np.median(short / long)))


def tips_for(measures: Measures, trouble: float = 0) -> list[Tip]:
    """The advice that the measures call for. `trouble` is the share of tiles in doubt."""
    low = measures.angle is not None and measures.angle < LOWEST_ANGLE
    too_far = measures.tile_width < NARROWEST_TILE
    checks = [
        (TOO_DARK, measures.brightness < DARKEST_FACE),
        (TOO_FAR, too_far),
        (TOO_LOW, low and trouble > MOST_TROUBLE),
        (BLURRED, measures.edge > SOFTEST_EDGE and not (too_far or low)),
        (GLARE, measures.glare > MOST_GLARE),
    ]
    return [tip for tip, applies in checks if applies]


def tips_on_framing(size: tuple[int, int]) -> list[Tip]:
    """Advice on the size and shape of a picture whose tiles are too small or unseen."""
    if max(size) > WIDEST_PICTURE * min(size):
        return [TOO_WIDE]
    return [SMALL_PICTURE] if max(size) < SMALLEST_PICTURE else []


def tips_without_tiles(picture: Picture) -> list[Tip]:
    grey = cv2.resize(picture, (320, 240), interpolation=cv2.INTER_AREA).max(axis=2)
    slopes = np.hypot(*np.gradient(grey.astype(np.float32)))
    if np.percentile(grey, 99) < DARKEST_FACE:
        return [TOO_DARK]
    if (slopes > _CRISP).mean() > _BUSY:
        return [OTHER_GAME]
    if (grey > _WHITE).mean() > _DAZZLED:
        return [GLARE]
    return [BLURRED] if 0 < slopes.max() < _SOFT * np.ptp(grey) else []


def is_grey(picture: Picture) -> bool:
    red, green, blue = cv2.split(picture[::6, ::6])
    return bool(max(cv2.absdiff(red, green).max(), cv2.absdiff(green, blue).max()) <= 3)

"""A picture saved with 256 colours may have kept none for an ink, which then looks like another."""

import cv2
import numpy as np

from rummyscan.solver.rules import Rules
from rummyscan.vision.arrays import Array
from rummyscan.vision.outputs import INKS
from rummyscan.vision.reader import Sighting

# What is plainly each ink: the range of hue in degrees, the least saturation and the least value.
_VIVID = {
    "r": (320, 372, 0.62, 0.35),
    "y": (24, 65, 0.7, 0.65),
    "g": (80, 175, 0.45, 0.2),
    "b": (165, 260, 0.5, 0.25),
}
_MISTAKEN_FOR = {"r": "yk", "y": "rk", "g": "kb", "b": "kg"}
_SHARE = 0.15  # enough to make a tile unsure, and to let its set choose


def lost_inks(palette: Array, rules: Rules) -> str:
    """The game's inks that none of these RGB colours could show."""
    colours = palette[None].astype(np.float32) / 255
    hue, saturation, value = cv2.cvtColor(colours, cv2.COLOR_RGB2HSV)[0].T
    return "".join(
        ink
        for ink, (first, last, pale, dark) in _VIVID.items()
        if ink in rules.colours
        and not (((hue - first) % 360 < last - first) & (saturation > pale) & (value > dark)).any()
    )


def allow_for(lost: str, sightings: list[Sighting], rules: Rules) -> None:
    """Share each tile's chances between a lost ink and those that it turns into."""
    pairs = {frozenset((ink, other)) for ink in lost for other in _MISTAKEN_FOR[ink]}
    trade = _SHARE * np.array(
        [[{a, b} in pairs and b in rules.colours for b in INKS] for a in INKS]
    )
    for sighting in sightings:
        # A whole run errs alike, so being a set cannot make its tiles sure again.
        if not sighting.is_joker and trade[sighting.inks.argmax()].any():
            sighting.surest = 1 - _SHARE
        sighting.inks = sighting.inks @ trade + sighting.inks * (1 - trade.sum(axis=1))

"""Allow for a picture saved with 256 colours, where an ink left with none looks like another."""

from dataclasses import replace

import cv2
import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.vision.arrays import Array
from rummyscan.vision.outputs import INKS
from rummyscan.vision.read.reader import TileReading

# What is plainly each ink: the range of hue in degrees, the least saturation and the least value.
_VIVID = {
    "r": (320, 372, 0.62, 0.35),
    "y": (24, 65, 0.7, 0.65),
    "g": (80, 175, 0.45, 0.2),
    "b": (165, 260, 0.5, 0.25),
}
_FOR_A_LOST_INK = 1.3  # the odds that it gains, as it cannot look like itself
_FOUND_ANYWAY = 0.6  # with this chance on any tile, it needs no such help
_TRUST = 0.75  # scales the log-odds of inks, of which the judge is then too sure


def lost_inks(palette: Array, rules: Rules) -> str:
    """The game's inks that are near none of these RGB colours."""
    colours = palette[None].astype(np.float32) / 255
    hue, saturation, value = cv2.cvtColor(colours, cv2.COLOR_RGB2HSV)[0].T
    return "".join(
        ink
        for ink, (first, last, pale, dark) in _VIVID.items()
        if ink in rules.colours
        and not (((hue - first) % 360 < last - first) & (saturation > pale) & (value > dark)).any()
    )


def with_inks_doubted(tiles: list[TileReading], lost: str) -> list[TileReading]:
    """The tiles with their inks less sure, and the `lost` inks likelier.

    A palette misleads about a whole run alike, so being a set cannot make its tiles sure.
    """
    best = np.max([tile.inks * (not tile.is_joker) for tile in tiles], axis=0)
    odds = np.where(np.isin(list(INKS), list(lost)) & (best < _FOUND_ANYWAY), _FOR_A_LOST_INK, 1)

    def doubted(tile: TileReading) -> TileReading:
        inks = tile.inks**_TRUST * odds
        inks /= inks.sum()
        return replace(tile, inks=inks, max_confidence=min(tile.max_confidence, float(inks.max())))

    return [tile if tile.is_joker else doubted(tile) for tile in tiles]

"""A name and a colour to show for a learnt ink."""

import colorsys
from collections.abc import Sequence

import numpy as np

from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.text.words import spoken
from rummyscan.vision.profile import COLOUR_WORDS

# Each name holds up to this hue, in degrees.
_HUES = [
    (14, "red"),
    (40, "orange"),
    (70, "yellow"),
    (165, "green"),
    (195, "teal"),
    (255, "blue"),
    (305, "purple"),
    (338, "pink"),
    (361, "red"),
]


def describe(shade: Sequence[float], likely: Ink | None) -> tuple[str, str]:
    """A name and a #rrggbb colour for an ink, from its RGB as shares of its tile's face.

    `likely` is the ink that the networks take it for, if they are sure.
    """
    red, green, blue = np.clip(shade, 0, 1) * (0.97, 0.95, 0.88)
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    name = next(name for limit, name in _HUES if hue * 360 < limit)
    if value < 0.22 or saturation < 0.25:
        name = "black" if value < 0.45 else "grey"
    elif 10 < hue * 360 < 50 and value < 0.66:
        name = "brown"
    if likely == Ink.BLACK and saturation < 0.5:
        return spoken(likely), "#1d1d1f"
    # Dark enough to read on a tile's pale face.
    shown = colorsys.hsv_to_rgb(hue, min(1, 1.15 * saturation), min(value, 0.75))
    return str(COLOUR_WORDS[name]), "#" + bytes(round(255 * channel) for channel in shown).hex()

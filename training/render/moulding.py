"""What moulded plastic adds to a flat print: a sunken dish, grooves and gloss."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from training.render.dice import Dice

_DEEPENING = np.array([1, 1.15, 1.6], np.float32)  # a hollow deepens the body's own colour


@dataclass(frozen=True)
class Moulding:
    """The dish, grooves and gloss of one box's tiles.

    Lengths are in tile widths. Depths and shares run from 0 to 1.
    """

    dish_y: float
    dish_radius: float
    dish_depth: float
    raking: bool  # a low lamp throws the rim's shadow into the dish
    groove: float  # how much of a stroke's width its wall takes
    wall: float  # below 0 the wall is shaded ink; above, bare plastic
    sparkle: float  # the share of strokes' width that catches the lamp
    veiled: float  # the share of tiles that mirror a window
    bend: Array  # moves each part of a glyph, so that no two boxes share a typeface

    @classmethod
    def random(cls, dice: Dice, numeral_y: float, height: float) -> "Moulding":
        at_foot = numeral_y < 0.4 * height and dice.chance(0.35)
        raking = dice.chance(0.25)
        return cls(
            dish_y=height * dice.uniform(0.7, 0.76) if at_foot else numeral_y,
            dish_radius=dice.uniform(0.18, 0.3) if at_foot else dice.uniform(0.36, 0.46),
            dish_depth=dice.uniform(0.3, 0.8)
            if raking
            else dice.choice([0, dice.log_uniform(0.06, 0.4)]),
            raking=raking,
            groove=dice.choice([0, 1, 1]) * dice.uniform(0.01, 0.04),
            wall=dice.uniform(-0.7, 0.6),
            sparkle=dice.choice([0, 0, dice.uniform(0.1, 0.4)]),
            veiled=dice.choice([0, 0, 0, 0.15, 0.5]),
            bend=dice.noise(4, 3, 2) * dice.uniform(0, 2.4),
        )

    def bent(self, glyph: Array) -> Array:
        glyph = np.pad(glyph, 6)
        height, width = glyph.shape
        moves = cv2.resize(self.bend, (width, height), interpolation=cv2.INTER_CUBIC)
        moves[..., 0] += np.arange(width)
        moves[..., 1] += np.arange(height)[:, None]
        glyph = cv2.remap(glyph, moves[..., 0], moves[..., 1], cv2.INTER_LINEAR)
        left, top, width, height = cv2.boundingRect(glyph)
        return glyph[top : top + height, left : left + width]

    def sink_dish(self, blank: Array, sun: float, dice: Dice) -> None:
        height, width = blank.shape[:2]
        x = ((np.arange(width, dtype=np.float32) + 0.5) / width - 0.5) / self.dish_radius
        y = ((np.arange(height, dtype=np.float32) + 0.5) / width - self.dish_y) / self.dish_radius
        out = np.hypot(x, y[:, None])
        slope = (x * math.cos(sun) + y[:, None] * math.sin(sun)) * out ** dice.choice([0, 1, 5])
        if self.raking:
            reach, softness = dice.uniform(0.15, 0.7), dice.uniform(0.1, 0.5)
            lit = np.hypot(x + reach * math.cos(sun), y[:, None] + reach * math.sin(sun))
            slope = np.clip((lit - 1) / softness + 0.5, -0.2, 1)
        inside = np.clip((1 - out) * self.dish_radius * width, 0, 1)
        shade = self.dish_depth * inside * np.clip(slope + 0.15, -0.35, 1)
        blank *= np.maximum(1 - shade[..., None], 0) ** (_DEEPENING ** dice.random())

    def engrave(self, paint: Array, cover: Array, body: Array, width: int, dice: Dice) -> Array:
        """Sink the ink into grooves: seen aslant, one wall of each hides or shades it."""
        turn, reach = dice.uniform(0, math.tau), self.groove * width
        move = np.array([[1, 0, reach * math.cos(turn)], [0, 1, reach * math.sin(turn)]])
        wall = 1 - cv2.warpAffine(cover, move, cover.shape[::-1])
        tone = body * 0.85 if self.wall > 0 else 0
        paint = paint + (tone - paint) * (abs(self.wall) * wall[..., None])
        if self.sparkle:
            glints = cv2.resize(dice.noise(9, 7), cover.shape[::-1]) + 2 * self.sparkle - 1
            paint = paint + (250 - paint) * np.clip(2 * glints * wall, 0, 0.85)[..., None]
        return np.asarray(paint)

    def veil(self, face: Array, dice: Dice) -> None:
        if dice.chance(self.veiled):
            sheen = cv2.resize(dice.noise(3, 2), face.shape[1::-1])
            share = np.clip(dice.uniform(0.05, 0.4) + 0.1 * sheen, 0, 0.55)
            face += (245 - face) * share[..., None]

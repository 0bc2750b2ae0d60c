"""The pictures printed on tiles: jokers, and the marks under the numbers."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from training.render import supplies
from training.render.dice import Dice
from training.render.supplies import Supplies

SIDE = 128
# Keyed by whether the family is held out of training.
JOKER_SYMBOLS = {
    False: "☺☻☀☼★☆✪✯✱✿❀❁☘♛♚⚜☯😀😃😄😉😊😎😜🌝🌞🌛🌜🎭👑🐱🐵🐻🐼🦁🐯🍀🎩👺👹🎅🤠🤡✵✹❂⍟",
    True: "😁😇😏😺🌚🐶🐸🐷♕✺❃🌟🎃",
}
MARK_SYMBOLS = {False: "♥♠♦●★◆○♡▲✿◉■☘", True: "♣✦⬟❖▼"}
JOKER_EMOJI = {False: "🤡😀😜🌞🌝🐵🦁🐼🐱🐻👑⭐🎭🦊🐯🦄🤠🐰🐞🌈🍀", True: "🐸🐶🐷😺🦉🎃"}
# Plants, food, animals and faces, from after the moons, which the held-out crescent is too like.
_CODES = [*range(0x1F331, 0x1F3B0), *range(0x1F400, 0x1F485), *range(0x1F600, 0x1F641)]
_PICTURES = sorted(set(map(chr, _CODES)) - set(JOKER_SYMBOLS[True] + JOKER_EMOJI[True]))


def joker(dice: Dice, stock: Supplies) -> Array:
    """A joker's picture: a mask to print in ink, or an RGBA picture."""
    if stock.symbol_font and not stock.held_out and dice.chance(0.45):
        return _any_picture(dice, stock.symbol_font)
    roll = dice.random()
    if roll < 0.1 and stock.emoji_font:
        return supplies.emoji(stock.emoji_font, dice.choice(JOKER_EMOJI[stock.held_out]))
    if roll < 0.4 and stock.symbol_font:
        symbol = supplies.glyph(stock.symbol_font, dice.choice(JOKER_SYMBOLS[stock.held_out]))
        return cv2.dilate(np.pad(symbol, 3), np.ones((dice.randint(1, 4),) * 2, np.uint8))
    if roll < 0.44:
        return supplies.glyph(dice.choice(dice.choice(stock.fonts)), dice.choice(["JOKER", "J"]))
    drawings = [_face, _face, _face, _jester, _star, _rings]
    return _drawing(_crescent if stock.held_out else dice.choice(drawings), dice)


def _any_picture(dice: Dice, font: str) -> Array:
    """A random pictogram, as a mask.

    Makers print all sorts on a joker, so a picture must never pass for the nearest numeral.
    """
    picture = np.pad(supplies.glyph(font, dice.choice(_PICTURES)), 4)
    bold = cv2.dilate(picture, np.ones((dice.randint(1, 7),) * 2, np.uint8))
    return np.ascontiguousarray(bold[:, :: dice.choice([-1, 1])])


def smiling_face() -> Array:
    return _drawing(_face, Dice(5))


def mark(dice: Dice, stock: Supplies) -> Array:
    if stock.symbol_font and dice.chance(0.8):
        return supplies.glyph(stock.symbol_font, dice.choice(MARK_SYMBOLS[stock.held_out]))
    return _drawing(_dot, dice)


def _drawing(draw: Callable[[Array, Dice], None], dice: Dice) -> Array:
    sheet = np.zeros((SIDE, SIDE), np.uint8)
    draw(sheet, dice)
    return sheet


def _arc(
    sheet: Array, x: float, y: float, rx: float, ry: float, pen: int, start: int = 0, end: int = 360
) -> None:
    cv2.ellipse(sheet, (int(x), int(y)), (int(rx), int(ry)), 0, start, end, 255, pen, cv2.LINE_AA)


def _spikes(sheet: Array, points: int, outer: float, inner: float, shade: int = 255) -> None:
    turns = np.arange(2 * points) * math.pi / points
    reach = np.resize([outer, inner], 2 * points)
    outline = np.column_stack([np.sin(turns) * reach, -np.cos(turns) * reach]) + SIDE / 2
    cv2.fillPoly(sheet, [outline.astype(np.int32)], shade, cv2.LINE_AA)


def _features(sheet: Array, dice: Dice, y: float, radius: float) -> None:
    pen = dice.randint(2, 6)
    spread, eye, tall = (
        radius * dice.uniform(*s) for s in [(0.3, 0.46), (0.1, 0.24), (0.07, 0.15)]
    )
    brows, cheeks = dice.chance(0.65), dice.chance(0.5)
    for x in (64 - spread, 64 + spread):
        _arc(sheet, x, y - 0.22 * radius, eye, tall, pen)
        _arc(sheet, x, y - 0.22 * radius, tall, tall, -1)
        if brows:
            _arc(sheet, x, y - 0.32 * radius, 1.3 * eye, 0.2 * radius, pen, 200, 340)
        if cheeks:
            _arc(sheet, 64 + 1.25 * (x - 64), y + 0.3 * radius, 8, 6, pen, 190, 350)
    if dice.chance(0.75):
        _arc(sheet, 64, y + 0.12 * radius, 0.16 * radius, 0.12 * radius, pen, 0, 180)
    smile = radius * dice.uniform(0.3, 0.6)
    for lip in range(dice.randint(1, 2)):
        depth = radius * (dice.uniform(0.12, 0.3) + 0.12 * lip)
        _arc(sheet, 64, y + 0.35 * radius, smile, depth, dice.choice([pen, pen, -1]), 5, 175)


def _face(sheet: Array, dice: Dice) -> None:
    radius, kind = 59, dice.random()
    if kind < 0.2:
        radius = dice.randint(38, 48)
        _spikes(sheet, dice.randint(8, 16), 63, radius)
        cv2.circle(sheet, (64, 64), radius - 3, 0, -1)
    if kind < 0.9:
        _arc(sheet, 64, 64, radius, radius, dice.randint(3, 9))
    _features(sheet, dice, 64, radius)
    if 0.2 < kind < 0.3:
        disc = cv2.circle(np.zeros_like(sheet), (64, 64), 54, 255, -1)
        sheet ^= disc


def _jester(sheet: Array, dice: Dice) -> None:
    for tip in [(12, dice.randint(14, 50)), (64, 8), (116, dice.randint(14, 50))]:
        cv2.fillPoly(sheet, [np.array([tip, (38, 62), (90, 62)])], 255, cv2.LINE_AA)
        _arc(sheet, *tip, 7, 7, -1)
    _arc(sheet, 64, 84, 33, 38, dice.randint(3, 6), -35, 215)
    _features(sheet, dice, 88, 34)


def _star(sheet: Array, dice: Dice) -> None:
    points, ringed = dice.choice([5, 5, 6, 8, 12]), dice.chance(0.4)
    outer = 50 if ringed else 63
    _spikes(sheet, points, outer, outer * dice.uniform(0.38, 0.6))
    if dice.chance(0.3):
        _spikes(sheet, points, 0.6 * outer, 0.25 * outer, shade=0)
    if ringed:
        _arc(sheet, 64, 64, 58, 58, dice.randint(4, 9))


def _rings(sheet: Array, dice: Dice) -> None:
    for radius in [56, *dice.sample([42, 30, 18], dice.randint(0, 2))]:
        _arc(sheet, 64, 64, radius, radius, dice.randint(5, 12))
    if dice.chance(0.5):
        _arc(sheet, 64, 64, 12, 12, -1)


def _crescent(sheet: Array, dice: Dice) -> None:
    _arc(sheet, 64, 64, 60, 60, -1)
    cv2.circle(sheet, (dice.randint(72, 80), 62), 50, 0, -1)
    _features(sheet, dice, 64, 44)


def _dot(sheet: Array, dice: Dice) -> None:
    _arc(sheet, 64, 64, 52, 52, dice.choice([-1, -1, 16]))

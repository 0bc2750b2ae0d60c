"""An imagined box of tiles: its body, numerals, inks, marks and joker."""

import colorsys
import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from training.render import artwork, supplies
from training.render.dice import Dice, Span
from training.render.moulding import Moulding
from training.render.supplies import Supplies

FACE_DOWN = "-"

# Hue, saturation and value of each family of ink. The last of each letter is held out.
INK_FAMILIES: dict[str, dict[str, tuple[Span, Span, Span]]] = {
    "r": {
        "red": ((350, 366), (0.72, 1), (0.62, 0.95)),
        "crimson": ((340, 356), (0.65, 1), (0.6, 0.92)),
        "magenta": ((318, 342), (0.6, 1), (0.62, 0.95)),
        "vermilion": ((2, 11), (0.7, 0.95), (0.7, 0.98)),
        "dark red": ((350, 364), (0.7, 0.98), (0.45, 0.65)),
        "raspberry": ((332, 346), (0.7, 0.95), (0.5, 0.62)),
    },
    "b": {
        "blue": ((205, 226), (0.7, 1), (0.5, 0.9)),
        "navy": ((212, 240), (0.55, 0.95), (0.27, 0.5)),
        "sky": ((194, 210), (0.55, 1), (0.6, 0.95)),
        "violet blue": ((222, 250), (0.45, 0.85), (0.45, 0.85)),
        "teal": ((172, 196), (0.5, 1), (0.45, 0.8)),
        "petrol": ((198, 211), (0.7, 1), (0.36, 0.5)),
    },
    "k": {
        "black": ((0, 360), (0, 0.25), (0.03, 0.15)),
        "charcoal": ((0, 360), (0, 0.12), (0.12, 0.28)),
        "blue black": ((200, 245), (0.2, 0.5), (0.08, 0.22)),
        "soot": ((20, 50), (0.25, 0.35), (0.1, 0.2)),
    },
    "y": {
        "orange": ((24, 36), (0.7, 1), (0.85, 1)),
        "deep orange": ((18, 27), (0.65, 1), (0.8, 1)),
        "burnt orange": ((14, 25), (0.72, 1), (0.62, 0.9)),
        "amber": ((34, 45), (0.7, 1), (0.75, 1)),
        "yellow": ((44, 56), (0.75, 1), (0.75, 0.98)),
        "ochre": ((26, 44), (0.7, 1), (0.68, 0.82)),
        "mustard": ((45, 52), (0.8, 1), (0.66, 0.75)),
    },
    "g": {
        "green": ((115, 150), (0.55, 1), (0.42, 0.78)),
        "grass": ((82, 118), (0.55, 1), (0.5, 0.8)),
        "forest": ((120, 160), (0.55, 1), (0.27, 0.45)),
        "sea green": ((148, 170), (0.6, 1), (0.4, 0.72)),
        "moss": ((92, 114), (0.6, 0.9), (0.36, 0.5)),
    },
}
# Least CIELAB distance between two inks of a box: makers want them told apart.
INK_GAP = 20
RED_TO_ORANGE = 13  # and the least difference of their hues, in degrees


def lab(colour: Array) -> Array:
    pixel = (np.clip(colour, 0, 255) / 255).astype(np.float32).reshape(1, 1, 3)
    return np.asarray(cv2.cvtColor(pixel, cv2.COLOR_RGB2Lab).reshape(3))


@dataclass
class Box:
    """The look of one box's tiles. Lengths are in tile widths, from the tile's top left."""

    inks: dict[str, Array]
    body: Array
    font: str
    joker: Array
    height: float = 1.4
    thickness: float = 0.15
    corner: float = 0.07
    numeral_height: float = 0.46
    numeral_y: float = 0.47
    stretch: float = 1.0
    widest: float = 0.72
    weight: int = 2
    tracking: int = 6
    joker_size: float = 0.68
    dish: float = 0.05
    relief: float = 0.1
    gloss: float = 0.0  # the share of tiles whose ink mirrors a lamp
    glare_tint: Array = field(default_factory=lambda: np.ones(3, np.float32))
    grain: float = 0.0
    underline: str = ""
    outline: float = 0.0
    mark: Array | None = None
    mark_size: float = 0.25
    logo: Array | None = None
    logo_depth: float = 0.1
    usual_inks: bool = True
    moulding: Moulding | None = None
    _blanks: dict[tuple[int, bool], Array] = field(default_factory=dict, repr=False)
    _digits: dict[tuple[str, str, int], Array] = field(default_factory=dict, repr=False)

    def face(self, tile: str, width: int, dice: Dice) -> Array:
        """The tile as float RGB, `width` pixels wide."""
        if (width, tile == FACE_DOWN) not in self._blanks:
            self._blanks[width, tile == FACE_DOWN] = self._blank(width, tile != FACE_DOWN, dice)
        face: Array = self._blanks[width, tile == FACE_DOWN] * np.float32(dice.gauss(1, 0.015))
        if tile == FACE_DOWN:
            return face
        letter = dice.choice(list(self.inks)) if tile == "J" else tile[0]
        ink = self.inks[letter] * dice.gauss(1, 0.04) + 2 * dice.noise(3)
        if dice.chance(0.15):
            ink += (self.body - ink) * dice.uniform(0, 0.18)
        y = self.numeral_y + dice.gauss(0, 0.008)
        if tile == "J":
            tall, wide = self.joker.shape[:2]
            scale = min(self.joker_size, 1.8 * y) / max(tall, wide)
            self._print(face, self.joker, y, wide * scale, tall * scale, ink, dice)
        else:
            numeral = self._numeral(tile[1:])
            wide = self.numeral_height * self.stretch * numeral.shape[1] / numeral.shape[0]
            self._print(face, numeral, y, min(wide, self.widest), self.numeral_height, ink, dice)
            if self.underline and tile[1:] in ("6", "9"):
                bar = np.full((4, 4), 255, np.uint8)
                length = 0.07 if self.underline == "dot" else 0.3
                self._print(face, bar, y + self.numeral_height / 2 + 0.07, length, 0.05, ink, dice)
        if self.mark is not None:
            self._print(face, self.mark, self._mark_y, self.mark_size, self.mark_size, ink, dice)
        if self.moulding:
            self.moulding.veil(face, dice)
        return face

    @property
    def _mark_y(self) -> float:
        return (self.numeral_y + self.numeral_height / 2 + self.height) / 2

    def _digit(self, digit: str) -> Array:
        key = digit, self.font, self.weight
        if key not in self._digits:
            mask = supplies.glyph(self.font, digit)
            mask = self.moulding.bent(mask) if self.moulding else mask
            pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * self.weight + 1,) * 2)
            self._digits[key] = cv2.dilate(np.pad(mask, self.weight), pen)
        return self._digits[key]

    def _numeral(self, digits: str) -> Array:
        masks = list(map(self._digit, digits))
        if len(masks) == 1:
            return masks[0]
        tall = masks[0].shape[0]
        second = cv2.resize(masks[1], (masks[1].shape[1], tall))
        return np.hstack([masks[0], np.zeros((tall, self.tracking), np.uint8), second])

    def _print(
        self, face: Array, art: Array, y: float, wide: float, tall: float, ink: Array, dice: Dice
    ) -> None:
        width = face.shape[1]
        w, h = max(2, round(wide * width)), max(2, round(tall * width))
        left, top = (width - w) // 2, max(0, round(y * width - h / 2))
        patch = face[top : top + h, left : left + w]
        art = cv2.resize(art, (w, h), interpolation=cv2.INTER_AREA)[: len(patch)].astype(np.float32)
        if not patch.size:
            return
        if art.ndim == 3:
            patch += (art[..., :3] * 0.92 - patch) * (art[..., 3:] / 255)
            return
        cover = art / 255
        # Engraved ink catches light along one side of each stroke.
        slope = cv2.Sobel(cover, cv2.CV_32F, 0, 1) * (0.25 * self.relief)
        paint = ink + 255 * np.clip(slope, -0.05, 1)[..., None]
        if self.outline:
            paint *= 1 - self.outline * (1 - cv2.erode(cover, np.ones((3, 3))))[..., None]
        if self.moulding and self.moulding.groove:
            paint = self.moulding.engrave(paint, cover, self.body, width, dice)
        if dice.chance(self.gloss):
            sheen = cv2.resize(dice.noise(4, 4), cover.shape[::-1], interpolation=cv2.INTER_CUBIC)
            glare = np.clip(dice.uniform(0.05, 0.48) + 0.13 * sheen, 0, 0.65)
            paint += (self.body * self.glare_tint - paint) * glare[..., None]
        patch += (paint - patch) * cover[..., None]

    def _blank(self, width: int, face_up: bool, dice: Dice) -> Array:
        height = round(width * self.height)
        y, x = (np.mgrid[:height, :width].astype(np.float32) + 0.5) / width
        sun = dice.uniform(0, math.tau)
        towards_sun = (x - 0.5) * math.cos(sun) + (y - self.height / 2) * math.sin(sun)
        edge = np.minimum(np.minimum(x, 1 - x), np.minimum(y, self.height - y))
        bevel = np.clip(1 - edge / dice.uniform(0.025, 0.09), 0, 1)
        shade = 1 + bevel * (dice.uniform(0, 0.35) * towards_sun - dice.uniform(0.02, 0.25))
        if face_up and self.dish:
            marked = self.mark is not None
            centre = self._mark_y if marked else self.numeral_y
            radius = 0.8 * self.mark_size if marked else 0.42
            inside = np.clip((radius - np.hypot(x - 0.5, y - centre)) * width, 0, 1)
            slope = ((x - 0.5) * math.cos(sun) + (y - centre) * math.sin(sun)) / radius
            shade -= self.dish * inside * (slope + 0.3)
        if self.grain:
            shade += self.grain * cv2.resize(dice.noise(3, 18), (width, height))
        blank: Array = shade[..., None] * self.body
        if face_up and self.moulding and self.moulding.dish_depth:
            self.moulding.sink_dish(blank, sun, dice)
        if self.logo is not None and (self.mark is None or not face_up):
            # A groove deepens the body's own colour, until it looks like yellow ink.
            tone = self.body * (1 - self.logo_depth) ** np.array([1, 1.3, dice.uniform(1, 3.5)])
            at = self.height - 0.2 if face_up else self.height / 2
            self._print(blank, self.logo, at, 0.76, 0.15, tone, dice)
        return blank


def random_box(dice: Dice, stock: Supplies, letters: str | None = None) -> Box:
    letters = letters or dice.choices(["rbky", "rbgy", "rgky", "rbkg"], [62, 26, 7, 5])[0]
    body = dice.choices(
        [
            dice.colour((32, 56), (0.04, 0.3), (0.84, 0.98)),
            dice.colour((0, 360), (0, 0.06), (0.82, 0.98)),
            dice.colour((42, 64), (0.25, 0.48), (0.8, 0.97)),
            wood := dice.colour((25, 42), (0.22, 0.52), (0.68, 0.93)),
            dice.colour((0, 360), (0.08, 0.36), (0.76, 0.97)),
        ],
        [48, 25, 10, 11, 6],
    )[0]
    font = dice.choice(dice.choice(stock.fonts))
    height = dice.uniform(1.2, 1.55)
    box = Box(
        inks=_random_inks(dice, letters, body, stock.held_out),
        body=body,
        font=font,
        joker=artwork.joker(dice, stock),
        height=height,
        thickness=dice.uniform(0.1, 0.36),
        corner=dice.uniform(0.02, 0.16),
        numeral_height=dice.uniform(0.34, 0.62),
        numeral_y=height * dice.uniform(0.27, 0.38),
        stretch=dice.uniform(0.7, 1.15),
        widest=dice.uniform(0.56, 0.86),
        weight=dice.randint(0, spare_weight(font)),
        tracking=dice.randint(1, 14),
        joker_size=dice.uniform(0.52, 0.86),
        dish=dice.choice([0, dice.uniform(0.02, 0.14)]),
        relief=dice.choice([0, dice.uniform(0, 0.3)]),
        gloss=dice.choice([0, 0.08, 0.15, 0.35]),
        glare_tint=np.exp(np.array([0, -0.5, -1.3], np.float32) * dice.uniform(-0.3, 0.5)),
        grain=dice.uniform(0.015, 0.05) if body is wood else 0,
        underline=dice.choices(["", "bar", "dot"], [78, 15, 7])[0],
        outline=dice.uniform(0.3, 0.8) if dice.chance(0.06) else 0,
        mark_size=dice.uniform(0.15, 0.38),
        logo_depth=dice.uniform(0.04, 0.2) if dice.chance(0.8) else dice.uniform(0.2, 0.7),
    )
    if dice.chance(0.5):
        box.logo = supplies.glyph(font, dice.choice(["Rummy", "Tile Game", "Original", "REMI"]))
    layout = dice.random()
    if layout < 0.28:
        box.mark = artwork.mark(dice, stock)
    elif layout < 0.55:
        box.numeral_height = dice.uniform(0.55, 1.08)
        box.numeral_y = max(height * dice.uniform(0.36, 0.5), box.numeral_height / 2 + 0.08)
        box.widest = dice.uniform(0.72, 0.92)
        box.dish = 0
        box.logo = box.logo if box.numeral_height < 0.8 else None
    box.numeral_y = max(box.numeral_y, box.numeral_height / 2 + 0.07)
    return box


def spare_weight(font: str) -> int:
    """How much a font can be thickened before the holes of its 8 close."""
    eight = supplies.glyph(font, "8")
    return int(np.clip((0.72 - eight.mean() / 255) * 19, 0, 6))


def _hue(colour: Array) -> float:
    return 360 * colorsys.rgb_to_hsv(*colour.tolist())[0]


def _random_inks(dice: Dice, letters: str, body: Array, held_out: bool) -> dict[str, Array]:
    for attempt in range(200):
        inks = {}
        for letter in letters:
            families = dict(INK_FAMILIES[letter])
            kept_back = families.popitem()[1]
            if "g" in letters:
                families.pop("teal", None)
            blocks = list(families.values())
            inks[letter] = dice.colour(
                *(kept_back if held_out else dice.choice([blocks[0], *blocks]))
            )
        shades = np.array([lab(colour) for colour in [body, *inks.values()]])
        gaps = np.linalg.norm(shades[:, None] - shades, axis=2) + 999 * np.eye(len(shades))
        red, orange = (_hue(inks.get(letter, body)) for letter in "ry")
        apart = "y" not in inks or (orange - red) % 360 > RED_TO_ORANGE
        if apart and gaps.min() > INK_GAP and gaps[0].min() > 36 - attempt / 10:
            break
    return inks

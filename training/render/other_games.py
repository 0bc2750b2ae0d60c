"""Other games' pieces, and keys. They are laid and lit as tiles are, so only their faces differ."""

import string
from collections.abc import Callable
from dataclasses import dataclass, fields

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from training.render import supplies
from training.render.backgrounds import stamp
from training.render.boxes import FACE_DOWN, Box
from training.render.dice import Dice
from training.render.supplies import Supplies

FOREIGN = "?"  # the name of any such piece
_CHARACTERS = "一二三四五六七八九東南西北中發春夏秋冬梅蘭菊竹王将金銀歩車馬兵"
_LETTERS = string.ascii_uppercase.replace("J", "") + "AEEINRST"  # some jokers are a J
# Where the pips go, in a square from -1 to 1.
_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
_PIPS = [(_CORNERS + _SIDES)[: count // 2 * 2] + [(0, 0)] * (count % 2) for count in range(10)]


@dataclass(kw_only=True)
class Pieces(Box):
    """A box of another game's pieces, whose faces `draw` paints."""

    draw: Callable[["Pieces", Array, Dice], None]
    stock: Supplies
    style: float  # settles what differs between two makes of one game

    def face(self, tile: str, width: int, dice: Dice) -> Array:
        face = super().face(FACE_DOWN, width, dice)
        if tile != FACE_DOWN:
            self.draw(self, face, dice)
        return face

    def put(self, face: Array, art: Array, x: float, y: float, tall: float, ink: Array) -> None:
        """Centre `art` on (x, y), which are shares of the face, and keep it within the face."""
        height, width = face.shape[:2]
        ratio = art.shape[1] / art.shape[0]
        tall = min(tall, 0.8 / ratio) * width
        left, top = x * width - tall * ratio / 2, y * height - tall / 2
        stamp(face, art, max(0, left), max(0, top), tall, ink)

    def write(self, face: Array, text: str, x: float, y: float, tall: float, ink: Array) -> None:
        self.put(face, supplies.glyph(self.font, text), x, y, tall, ink)

    def symbol(self, text: str) -> Array:
        return supplies.glyph(self.stock.symbol_font or self.font, text)

    @property
    def plain_ink(self) -> Array:
        return np.full(3, 25 if self.body.mean() > 110 else 235, np.float32)


def _mahjong(box: Pieces, face: Array, dice: Dice) -> None:
    inks, suit = list(box.inks.values()), dice.random()
    font = box.stock.chinese_font or box.font
    if suit < 0.2:
        box.put(face, supplies.glyph(font, dice.choice(_CHARACTERS[:9])), 0.5, 0.27, 0.42, inks[2])
        box.put(face, supplies.glyph(font, dice.choice("萬万")), 0.5, 0.7, 0.58, inks[0])
    elif suit < 0.45:
        art = supplies.glyph(font, dice.choice(_CHARACTERS[9:]))
        box.put(face, art, 0.5, 0.5, dice.uniform(0.6, 0.9), dice.choice(inks))
    else:
        count, ink = dice.randint(2, 9), dice.choice(inks)
        art, tall = box.symbol("●◉◎❂"[int(box.style * 4)]), 0.42 if count < 6 else 0.29
        if suit > 0.72:
            art, tall = cv2.resize(box.symbol("❚8‡I"[int(box.style * 4)]), (12, 40)), tall * 1.2
        narrow = dice.chance(0.5) and count == 2
        for x, y in _PIPS[count]:
            ink = dice.choice(inks) if dice.chance(0.25) else ink
            across = 0 if narrow else 0.21 if count in (4, 6) else 0.27
            box.put(face, art, 0.5 + across * x, 0.5 + (0.22 if count < 5 else 0.29) * y, tall, ink)
    if box.style % 0.1 < 0.03:
        box.write(face, dice.choice("123456789ESWN"), 0.13, 0.11, 0.16, inks[0])


def _letter(box: Pieces, face: Array, dice: Dice) -> None:
    ink = box.plain_ink if box.style % 0.1 < 0.08 else box.inks["r"]
    scored = box.style < 0.7
    letter = dice.choice(_LETTERS if scored else _LETTERS.replace("I", "").replace("O", ""))
    box.write(face, letter, 0.5 - 0.05 * scored, 0.48, 0.42 + box.style % 0.2, ink)
    if scored:
        box.write(face, dice.choice(["1", "1", "2", "3", "4", "8", "10"]), 0.82, 0.8, 0.17, ink)


def _pips(box: Pieces, face: Array, dice: Dice) -> None:
    """A domino, or a die if the face is square."""
    halves = [0.25, 0.75] if box.height > 1.5 else [0.5]
    for middle in halves:
        ink = dice.choice(list(box.inks.values())) if box.style < 0.5 else box.plain_ink
        for x, y in _PIPS[dice.randint(1, 9 if box.style < 0.3 else 6)]:
            box.put(face, box.symbol("●"), 0.5 + 0.26 * x, middle + 0.26 * y / box.height, 0.2, ink)
    if len(halves) == 2:
        box.put(face, np.full((2, 40), 255, np.uint8), 0.5, 0.5, 0.04, box.plain_ink)


def _card(box: Pieces, face: Array, dice: Dice) -> None:
    suit, count = dice.choice("♥♦♠"), dice.randint(1, 9)
    ink = box.plain_ink if suit == "♠" else box.inks["r"]
    picture = dice.chance(0.25)
    rank = dice.choice("JQK") if picture else str(count).replace("1", "A")
    for way in (face, face[::-1, ::-1]):
        box.write(way, rank, 0.11, 0.1, 0.13 + 0.12 * box.style, ink)
        box.put(way, box.symbol(suit), 0.11, 0.24, 0.11, ink)
    for x, y in [] if picture else _PIPS[count]:
        box.put(face, box.symbol(suit), 0.5 + 0.19 * x, 0.5 + 0.28 * y, 0.2, ink)
    if picture:
        height, width = face.shape[:2]
        court = face[height // 7 : -height // 7, width // 5 : -width // 5]
        patches = np.array(dice.choices([*box.inks.values(), box.body], k=60)).reshape(10, 6, 3)
        court[:] = cv2.resize(patches.astype(np.float32), court.shape[1::-1])


def _coloured_card(box: Pieces, face: Array, dice: Dice) -> None:
    """A numeral in a pale oval on a card of its own colour, or pale on the card itself."""
    ink, rank = dice.choice(list(box.inks.values())), dice.choice(string.digits)
    height, width = face.shape[:2]
    edge = max(1, width // 14)
    face[edge:-edge, edge:-edge] = ink
    if box.style < 0.7:
        oval = (width / 2, height / 2), (0.66 * width, 0.8 * height), 25
        cv2.ellipse(face, oval, box.body.tolist(), -1)
    box.write(face, rank, 0.5, 0.5, 0.55, ink if box.style < 0.7 else box.body)
    for way in (face, face[::-1, ::-1]):
        box.write(way, rank, 0.2, 0.14, 0.2, box.body)


def _key(box: Pieces, face: Array, dice: Dice) -> None:
    x, tall = (0.5, 0.3) if box.style < 0.5 else (0.32, 0.27)
    roll, ink = dice.random(), box.plain_ink
    if roll < 0.25:
        box.write(face, dice.choice("!@#$%&*()?"), x, 0.28, 0.22, ink)
        box.write(face, dice.choice(string.digits), x, 0.68, 0.26, ink)
    elif roll < 0.4:
        word = dice.choice(["Esc", "Alt", "Ctrl", "Del", "End", f"F{dice.randint(1, 12)}"])
        box.write(face, word, 0.5, 0.5, 0.2, ink)
    else:
        box.write(face, dice.choice(_LETTERS + string.digits), x, x, tall, ink)


def random_pieces(dice: Dice, stock: Supplies, like: Box) -> Pieces:
    """Pieces with the plastic and the inks of the box `like`."""
    draw, height, thickness, dark = dice.choices(
        [
            (_mahjong, dice.uniform(1.25, 1.42), dice.uniform(0.4, 0.8), 0),
            (_letter, dice.uniform(1, 1.14), dice.uniform(0.15, 0.3), 0.08),
            (_pips, 2, dice.uniform(0.25, 0.45), 0.25),
            (_pips, 1, 1, 0.25),
            (_card, 1.42, 0.01, 0),
            (_coloured_card, 1.52, 0.01, 0),
            (_key, 1, dice.uniform(0.08, 0.4), 0.5),
        ],
        [26, 22, 11, 5, 10, 7, 19],
    )[0]
    made = {field.name: getattr(like, field.name) for field in fields(Box)}
    made |= {"height": height, "thickness": thickness, "numeral_y": height / 2, "logo": None}
    if dice.chance(dark):
        made["body"] = dice.colour(sat=(0, 0.3), value=(0.08, 0.3))
    return Pieces(**made, draw=draw, stock=stock, style=dice.random())


def lie_in_a_grid(pieces: Pieces) -> bool:
    return pieces.draw in (_key, _letter)

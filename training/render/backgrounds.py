"""Tabletops, and the things on them that are not tiles."""

import math
import string
from collections.abc import Callable

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from training.render import supplies
from training.render.dice import Dice
from training.render.supplies import Supplies

Size = tuple[int, int]  # width, height


def to_bytes(image: Array) -> Picture:
    return cv2.convertScaleAbs(np.maximum(image, 0))


def clouds(dice: Dice, size: Size, across: int, down: int) -> Array:
    return cv2.resize(dice.noise(down, across), size, interpolation=cv2.INTER_CUBIC)


def wood(dice: Dice, size: Size, colour: Array | None = None) -> Picture:
    colour = dice.colour((14, 40), (0.2, 0.75), (0.2, 0.9)) if colour is None else colour
    fibres = clouds(dice, size, dice.randint(3, 12), size[1] // dice.randint(2, 5) + 2)
    shade = 1 + dice.uniform(0.02, 0.09) * fibres + 0.05 * clouds(dice, size, 3, 14)
    return to_bytes(shade[..., None] * colour)


def _marble(dice: Dice, size: Size) -> Picture:
    flow = sum(clouds(dice, size, cells, cells) * 4 / cells for cells in (4, 11, 30, 70))
    veins = np.exp(-np.abs(flow) / dice.uniform(0.03, 0.2)) * clouds(dice, size, 9, 9).clip(0, 1.3)
    stone = dice.colour((20, 60), (0, 0.14), (0.6, 0.98))
    return to_bytes((1 - dice.uniform(0.2, 0.6) * veins)[..., None] * stone)


def add_knot(top: Picture, dice: Dice, radius: float) -> None:
    """Add a knot or a stain: a dark eye in rings, which looks much like a joker's face."""
    reach = int(3 * radius) + 2
    x, y = dice.randrange(top.shape[1]), dice.randrange(top.shape[0])
    patch = top[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
    size = patch.shape[1], patch.shape[0]
    down, across = np.mgrid[: size[1], : size[0]].astype(np.float32)
    across, down = (across - min(x, reach)) / radius, (down - min(y, reach)) / radius
    far = np.hypot(across * dice.uniform(0.7, 1.3) + down * dice.gauss(0, 0.3), down)
    far += dice.uniform(0.04, 0.3) * clouds(dice, size, 9, 9)
    rings = np.sin(far * dice.uniform(4, 14)) * dice.uniform(0, 0.3) * np.exp(-((far / 1.5) ** 2))
    eye = np.exp(-(np.abs(far / dice.uniform(0.3, 1)) ** dice.uniform(2, 6)))
    cracks = 1 + dice.uniform(0, 0.6) * clouds(dice, size, 22, 22)
    shade = 1 + rings - dice.uniform(0.25, 0.7) * eye * cracks
    patch[:] = to_bytes(patch * shade.clip(0.1, 1.3)[..., None])


def _plain(dice: Dice, size: Size) -> Picture:
    colour = dice.choice(
        [dice.colour(), dice.colour((20, 60), (0, 0.2), (0.7, 1)), dice.colour(value=(0.05, 0.3))]
    )
    cell = dice.randint(1, 6)
    weave = dice.uniform(0, 0.1) * clouds(dice, size, size[0] // cell, size[1] // cell)
    return to_bytes((1 + weave + 0.03 * clouds(dice, size, 4, 4))[..., None] * colour)


def _checks(dice: Dice, size: Size) -> Picture:
    period = dice.uniform(10, 90)
    across, down = ((np.arange(side) / period % 1 < 0.5).astype(np.float32) for side in size)
    mix = (across + dice.choice([0, 1, 1]) * down[:, None]) / 2
    pale, dark = dice.colour(sat=(0, 0.2), value=(0.7, 1)), dice.colour()
    return to_bytes(pale + mix[..., None] * (dark - pale))


def _terrazzo(dice: Dice, size: Size) -> Picture:
    top = _plain(dice, size)
    for _ in range(size[0] * size[1] // 1500):
        at = np.array([dice.randrange(size[0]), dice.randrange(size[1])])
        chip = at + dice.uniform(2, 9) * dice.noise(5, 2)
        cv2.fillConvexPoly(top, chip.astype(np.int32), dice.colour(sat=(0, 0.5)).tolist())
    return top


def _cut_from(path: str, dice: Dice, size: Size) -> Picture:
    source = supplies.picture(path)
    centre = dice.uniform(0.2, 0.8) * source.shape[1], dice.uniform(0.2, 0.8) * source.shape[0]
    matrix = cv2.getRotationMatrix2D(centre, dice.uniform(0, 360), dice.log_uniform(0.5, 2))
    matrix[:, 2] += np.array(size) / 2 - centre
    return cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REFLECT)


def _turned(texture: Callable[[Dice, Size], Picture], dice: Dice, size: Size) -> Picture:
    # Grain often runs along the rows, on a table just as on a wooden rack.
    angle = dice.choice([dice.gauss(0, 3), dice.uniform(0, 360)])
    matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1.3)
    return cv2.warpAffine(texture(dice, size), matrix, size, borderMode=cv2.BORDER_REFLECT)


def tabletop(dice: Dice, stock: Supplies, size: Size) -> Picture:
    roll = dice.random()
    if roll < 0.25 and stock.pictures:
        return _cut_from(dice.choice(stock.pictures), dice, size)
    if stock.held_out:
        return _terrazzo(dice, size)
    if roll < 0.47 and stock.tabletops:
        return _cut_from(dice.choice(stock.tabletops), dice, size)
    return _turned(dice.choice([wood, wood, wood, _plain, _plain, _marble, _checks]), dice, size)


def add_clutter(top: Picture, dice: Dice, stock: Supplies, tile_width: float) -> None:
    """Put one thing on the table that a careless detector would take for tiles."""
    kinds = [_keyboard, _printed_sheet, _ornaments, _litter] * 2 + [_scribble, _edge]
    dice.choice(kinds)(top, dice, stock, min(tile_width, 70) * dice.log_uniform(0.6, 1.6))


def stamp(sheet: Array, art: Array, x: float, y: float, tall: float, colour: Array) -> int:
    """Print a mask or an RGBA picture, and give its width."""
    h = max(3, int(tall))
    w = max(2, min(h * art.shape[1] // art.shape[0], 12 * h))
    patch = sheet[int(y) : int(y) + h, int(x) : int(x) + w]
    if patch.size:
        art = cv2.resize(art, (w, h), interpolation=cv2.INTER_AREA)
        art = art[: patch.shape[0], : patch.shape[1]].astype(np.float32)
        paint, cover = (art[..., :3], art[..., 3]) if art.ndim == 3 else (colour, art)
        patch[:] = patch + (paint - patch) * (cover[..., None] / 255)
    return w


def lay(top: Picture, sheet: Array, dice: Dice) -> None:
    height, width = top.shape[:2]
    centre = sheet.shape[1] / 2, sheet.shape[0] / 2
    matrix = cv2.getRotationMatrix2D(centre, dice.choice([0, 1]) * dice.uniform(0, 360), 1)
    matrix[1] *= dice.uniform(0.55, 1)
    matrix[:, 2] += np.array([dice.uniform(0, width), dice.uniform(0, height)]) - centre
    cv2.warpAffine(sheet, matrix, (width, height), top, borderMode=cv2.BORDER_TRANSPARENT)


def _keyboard(top: Picture, dice: Dice, stock: Supplies, key: float) -> None:
    pale = dice.chance(0.4)
    cap = dice.colour(sat=(0, 0.1), value=(0.75, 1) if pale else (0.05, 0.3))
    legend = dice.colour(sat=(0, 0.1), value=(0.1, 0.4) if pale else (0.7, 1))
    rows, columns, pitch = dice.randint(3, 5), dice.randint(4, 11), int(key * 1.15) + 2
    sheet = np.full((rows * pitch, columns * pitch, 3), dice.colour(sat=(0, 0.1)), np.uint8)
    font, tall = dice.choice(dice.choice(stock.fonts)), key * dice.uniform(0.2, 0.38)
    inset = key * dice.uniform(0.15, 0.38)
    for y in range(2, rows * pitch, pitch):
        keys = string.digits if y < pitch or dice.chance(0.15) else string.ascii_uppercase
        for x in range(2, columns * pitch, pitch):
            sheet[y : y + int(key), x : x + int(key)] = cap
            art = supplies.glyph(font, dice.choice(keys))
            stamp(sheet, art, x + inset, y + inset, tall, legend)
    lay(top, sheet, dice)


def _printed_sheet(top: Picture, dice: Dice, stock: Supplies, unit: float) -> None:
    """A score pad, a rule sheet or a box lid."""
    paper = dice.choice([dice.colour(), dice.colour((20, 60), (0, 0.2), (0.8, 1))])
    height, width = (int(unit * dice.uniform(3, 8)) for _ in range(2))
    sheet = np.full((height, width, 3), paper, np.uint8)
    font, y = dice.choice(dice.choice(stock.fonts)), 0.3 * unit
    while y < height:
        tall, x = unit * dice.log_uniform(0.2, 1.1), unit * dice.uniform(0.1, 1)
        ink = dice.choice([dice.colour(), dice.colour(value=(0, 0.2))])
        letters = dice.choice([string.ascii_letters + "  ", string.digits + "    ", "RUMMYTILES "])
        for letter in dice.choices(letters, k=dice.randint(2, 14)):
            if letter == " ":
                x += tall
            else:
                x += stamp(sheet, supplies.glyph(font, letter), x, y, tall, ink) + tall / 9
        y += tall * dice.uniform(1.3, 2.2)
    lay(top, sheet, dice)


def _ornaments(top: Picture, dice: Dice, stock: Supplies, unit: float) -> None:
    """A patterned cloth, or small objects."""
    if not (stock.emoji_font and stock.symbol_font):
        return
    ink, repeated = dice.colour(), dice.chance(0.4)
    art = supplies.glyph(stock.symbol_font, chr(dice.randrange(0x2720, 0x274B)))
    for _ in range(dice.randint(4, 22)):
        if not repeated:
            art = supplies.emoji(stock.emoji_font, chr(dice.randrange(0x1F330, 0x1F4FC)))
        x, y = dice.randrange(top.shape[1]), dice.randrange(top.shape[0])
        stamp(top, art, x, y, unit * (0.8 if repeated else dice.log_uniform(0.6, 4)), ink)


def random_sign(dice: Dice, stock: Supplies, font: str) -> Array:
    if stock.symbol_font and dice.chance(0.6):
        return supplies.glyph(stock.symbol_font, chr(dice.randrange(0x2600, 0x27C0)))
    return supplies.glyph(font, dice.choice(string.ascii_letters + string.digits + "&?!/<"))


def _litter(top: Picture, dice: Dice, stock: Supplies, unit: float) -> None:
    """Signs as large and as bright as numerals, with no tile under them."""
    font = dice.choice(dice.choice(stock.fonts))
    for _ in range(dice.randint(8, 40)):
        art = random_sign(dice, stock, font)
        x, y = dice.randrange(top.shape[1]), dice.randrange(top.shape[0])
        turned = np.ascontiguousarray(np.rot90(art, dice.randrange(4)))
        stamp(top, turned, x, y, unit * dice.uniform(0.25, 0.8), dice.colour())


def _scribble(top: Picture, dice: Dice, stock: Supplies, unit: float) -> None:
    """Cables, pens, coasters and the rims of cups."""
    for _ in range(dice.randint(2, 7)):
        at = dice.randrange(top.shape[1]), dice.randrange(top.shape[0])
        axes = int(unit * dice.log_uniform(0.2, 4)), int(unit * dice.log_uniform(0.2, 2))
        turn, sweep = dice.uniform(0, 360), dice.choice([360, 360, 120])
        for scale in (1.0, dice.uniform(0.3, 0.9))[: dice.randint(1, 2)]:
            colour = dice.colour(sat=(0, dice.random())).tolist()
            pen = dice.choice([-1, dice.randint(1, 6)])
            size = int(axes[0] * scale), int(axes[1] * scale)
            cv2.ellipse(top, at, size, turn, 0, sweep, colour, pen, cv2.LINE_AA)


def _edge(top: Picture, dice: Dice, stock: Supplies, unit: float) -> None:
    """Make the table end, and the room show beyond it."""
    height, width = top.shape[:2]
    turn = dice.uniform(0, math.tau)
    y, x = np.ogrid[:height, :width]
    along = (x / width - 0.5) * math.cos(turn) + (y / height - 0.5) * math.sin(turn)
    beyond = (along > dice.uniform(0.1, 0.4)).astype(np.uint8)
    cv2.copyTo(tabletop(dice, stock, (width, height)), beyond, top)

"""Fonts, symbols and pictures to render with, split into trained and held-out families."""

import json
import re
import subprocess
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rummyscan.vision.arrays import Array, Picture

BUNDLED_FONT = ""  # the one inside Pillow, which every machine has
GLYPH_PIXELS = 109  # the only size that the colour emoji font has
HELD_OUT_FONTS = {
    "fonts-cabin",
    "fonts-clear-sans",
    "fonts-crosextra-caladea",
    "fonts-dosis",
    "fonts-lemonada",
    "fonts-play",
    "fonts-sora",
}
_UNLIKE_NUMERALS = re.compile(
    "thin|hair|light|italic|oblique|slant|math|chorus|Z003|D050|Symbols|book|mono", re.IGNORECASE
)
# Pictures of numerals on pale cards are too near to tiles to teach "no tile here".
_UNFIT_PICTURES = re.compile(r"(left|right)\d|Elephants_|digits|sudoku|cards")


@dataclass(frozen=True)
class Supplies:
    """The fonts and pictures that scenes may use."""

    held_out: bool = False
    fonts: tuple[tuple[str, ...], ...] = ((BUNDLED_FONT,),)
    symbol_font: str | None = None
    emoji_font: str | None = None
    pictures: tuple[str, ...] = ()
    tabletops: tuple[str, ...] = ()
    chinese_font: str | None = None


@cache
def installed(*, held_out: bool = False, photos: Path | None = None) -> Supplies:
    """What the packages of debian-packages.txt provide, and the bare tables among `photos`."""
    packages = (Path(__file__).parents[1] / "debian-packages.txt").read_text().split()
    symbols, emoji = (
        _files(name, "ttf")[0] for name in ("fonts-symbola", "fonts-noto-color-emoji")
    )
    families = [
        tuple(
            font
            for font in _files(name, "ttf|otf")
            if font not in (symbols, emoji)
            and not _UNLIKE_NUMERALS.search(Path(font).name)
            and _has_lining_digits(font)
        )
        for name in packages
        if (name in HELD_OUT_FONTS) == held_out
    ]
    pictures = _files("mate-backgrounds", "jpg") + [
        name for name in _files("opencv-doc", "jpg|png") if "examples/data" in name
    ]
    pictures = [name for name in pictures if not _UNFIT_PICTURES.search(name)]
    tabletops = []
    if photos and not held_out:
        labels = json.loads((photos / "labels.json").read_text())
        tabletops = [str(photos / name) for name, photo in labels.items() if not photo["tiles"]]
    return Supplies(
        held_out,
        tuple(family for family in families if family),
        symbols,
        emoji,
        tuple(name for i, name in enumerate(pictures) if (i % 6 == 0) == held_out),
        tuple(tabletops),
        _files("fonts-rocknroll", "ttf")[0],
    )


def _files(package: str, endings: str) -> list[str]:
    listing = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True)
    if listing.returncode:
        raise SystemExit(f"{package} is missing: install those in training/debian-packages.txt.")
    return sorted(re.findall(rf"^.*\.(?:{endings})$", listing.stdout, re.MULTILINE))


def _has_lining_digits(font: str) -> bool:
    heights = [glyph(font, digit).shape[0] for digit in "0123456789"]
    return bool(min(heights) > max(0.9 * max(heights), 40))


@cache
def _font(path: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if path == BUNDLED_FONT:
        return ImageFont.load_default(GLYPH_PIXELS)
    return ImageFont.truetype(path, GLYPH_PIXELS)


def _drawn(font: str, text: str, mode: str) -> Array:
    sheet = Image.new(mode, (GLYPH_PIXELS * (len(text) + 1), 2 * GLYPH_PIXELS))
    pen = ImageDraw.Draw(sheet)
    pen.text((20, 20), text, font=_font(font), fill="white", embedded_color=mode == "RGBA")
    return np.asarray(sheet.crop(sheet.getbbox() or (0, 0, 1, 1)))


@lru_cache(maxsize=20_000)
def glyph(font: str, text: str) -> Array:
    """The text as a tightly cropped mask of bytes."""
    return _drawn(font, text, "L")


@cache
def emoji(font: str, character: str) -> Array:
    """A tightly cropped RGBA picture."""
    return _drawn(font, character, "RGBA")


@cache
def picture(path: str) -> Picture:
    whole = np.asarray(Image.open(path).convert("RGB"))
    scale = min(1.0, 1100 / max(whole.shape))
    return cv2.resize(whole, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

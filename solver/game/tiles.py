"""Tiles, rows of them, and tables."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from rummyscan.solver.text.words import Named, own_name, say, spoken

HIGHEST_NUMBER = 13


class Ink(StrEnum):
    """A tile's colour, by its letter in the notation."""

    RED = "r"
    BLUE = "b"
    BLACK = "k"
    YELLOW = "y"
    GREEN = "g"


class Tile(NamedTuple):
    """A tile, written as its ink's letter and its number: r7. The joker has no ink."""

    ink: Ink | None
    number: int

    def __str__(self) -> str:
        return f"{self.ink}{self.number}" if self.ink else "J"

    def __repr__(self) -> str:
        return str(self)


JOKER = Tile(None, 0)

# Tiles lying side by side. A row may or may not be a set.
Row = tuple[Tile, ...]


class Tiles(tuple[Tile, ...]):
    """Some tiles, in an answer. Their `str()` is the notation: r5 r6 J."""

    def __str__(self) -> str:
        return written(self)


class Table(tuple[Row, ...]):
    """The rows on the table. Its `str()` is the notation: r5 r6 J | k9 b9 y9."""

    def __new__(cls, rows: Iterable[Iterable[Tile]] = ()) -> "Table":
        return super().__new__(cls, map(tuple, rows))

    def __str__(self) -> str:
        return " | ".join(map(written, self))

    @property
    def tiles(self) -> Counter[Tile]:
        return Counter(chain.from_iterable(self))


def written(tiles: Iterable[Tile]) -> str:
    return " ".join(map(str, tiles))


def shown_row(row: Row) -> Named:
    """A row for a sentence: in the notation where people type it, and in words on the page."""
    return Named(written(row), say("The row with {tiles}", tiles=row))


def with_code(tile: Tile) -> Named:
    """A tile for a sentence, followed by its code where people type it."""
    return Named(say("{tile} ({code})", tile=tile, code=str(tile)), say("{tile}", tile=tile))


def names(tiles: Iterable[Tile]) -> list[str]:
    return [str(tile) for tile in tiles]


_INK_ORDER = {ink: place for place, ink in enumerate([*Ink, None])}


def in_order(tiles: Iterable[Tile]) -> Tiles:
    """The tiles sorted by ink, then by number, with jokers last."""
    return Tiles(sorted(tiles, key=lambda tile: (_INK_ORDER[tile.ink], tile.number)))


def without(tiles: Iterable[Tile], gone: Iterable[Tile]) -> Row:
    """The tiles in order, less one copy for each that is gone."""
    return in_order((Counter(tiles) - Counter(gone)).elements())


_INK_NAMES = {
    Ink.RED: say("red"),
    Ink.BLUE: say("blue"),
    Ink.BLACK: say("black"),
    Ink.YELLOW: say("yellow"),
    Ink.GREEN: say("green"),
}


@spoken.register
def _spoken_ink(ink: Ink, *, article: bool = False, listed: bool = False) -> str:
    return own_name(ink) or str(_INK_NAMES[ink])


@spoken.register
def _spoken_tile(tile: Tile, *, article: bool = False, listed: bool = False) -> str:
    if tile == JOKER:
        return str(say("the joker") if article or listed else say("joker"))
    name = say("{ink} {number}", ink=tile.ink, number=tile.number)
    # Italian drops a vowel before uno, otto and undici.
    return re.sub(
        r"^il (?=(1|8|11) )", "l'", str(say("the {tile}", tile=name) if article else name)
    )

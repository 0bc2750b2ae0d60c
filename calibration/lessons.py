"""What one picture teaches about a box: its sure tiles, and those that a player corrected."""

import math
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from rummyscan.calibration.averages import blended, median
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import JOKER, Ink, Tile
from rummyscan.vision.plane import Point
from rummyscan.vision.profile import SIGNATURE_LENGTHS, THUMBNAIL_SIDE, Look
from rummyscan.vision.read.likeness import as_rows
from rummyscan.vision.result import SURE, Outline, Scan, SeenTile

_LENGTH, _PIXELS = SIGNATURE_LENGTHS[-1], THUMBNAIL_SIDE**2
Signature = Annotated[tuple[float, ...], Meta(min_length=_LENGTH, max_length=_LENGTH)]
Shade = Annotated[tuple[float, ...], Meta(min_length=3, max_length=3)]
Thumbnail = Annotated[bytes, Meta(min_length=_PIXELS, max_length=_PIXELS)]

_BLANK = 0.04  # a thumbnail that varies by less than this share of its brightness has no picture
_BESIDE = 1.7  # tile widths
_MOST_JOKERS = 2


class Example(NamedTuple):
    """How a tile looks, and what it is."""

    look: Look
    tile: Tile
    read: Tile | None  # what it was read as
    is_told: bool  # by a player
    is_in_a_set: bool


class InkSample(Struct, frozen=True):
    """One ink, as it looked on some tiles of one picture."""

    signature: Signature
    shade: Shade
    tiles: Annotated[int, Meta(ge=1, le=500)]
    hard: int  # how many of those the networks alone were unsure of, or wrong about


class Lesson(Struct, frozen=True, omit_defaults=True):
    """All that is kept of one picture. A later lesson with the same `key` takes its place."""

    key: str
    inks: dict[Ink, InkSample] = {}
    numerals: dict[Annotated[int, Meta(ge=1, le=13)], Thumbnail] = {}
    jokers: list[Thumbnail] = []
    told_jokers: list[Thumbnail] = []  # those that a player pointed out

    @property
    def has_hard_inks(self) -> bool:
        return any(sample.hard for sample in self.inks.values())


def example_of(seen: SeenTile, told: Tile | None, *, is_in_a_set: bool) -> Example | None:
    """What a tile teaches. If a player has not `told` what it is, it must be plain by itself."""
    if not seen.look or (not told and (seen.unsure or seen.inferred)):
        return None
    return Example(seen.look, told or seen.tile, seen.tile, told is not None, is_in_a_set)


def lesson_of(key: str, examples: Iterable[Example | None]) -> Lesson:
    """Any example shows the box's numerals. Its inks and jokers take a set, or a player's word."""
    given = [example for example in examples if example]
    proven = [example for example in given if example.is_told or example.is_in_a_set]
    inks: dict[Ink, list[Look]] = {}
    for look, tile, *_ in proven:
        if tile.ink:
            inks.setdefault(tile.ink, []).append(look)
    numerals: dict[int, list[bytes]] = {}
    for look, tile, read, *_ in given:
        # With another number than was read, it may have been replaced, or be upside down.
        if tile != JOKER and read and read.number in (tile.number, JOKER.number):
            numerals.setdefault(tile.number, []).append(look.thumbnail)
    jokers = [e for e in proven if e.tile == JOKER and _has_a_picture(e.look)]
    return Lesson(
        key,
        {ink: _sample(ink, looks) for ink, looks in inks.items()},
        {number: blended(seen) for number, seen in numerals.items()},
        [e.look.thumbnail for e in jokers if not e.is_told][:_MOST_JOKERS],
        [e.look.thumbnail for e in jokers if e.is_told][:_MOST_JOKERS],
    )


def _sample(ink: Ink, looks: list[Look]) -> InkSample:
    signature, shade = median(x.signature for x in looks), median(x.shade for x in looks)
    hard = sum(look.ink != ink or look.ink_chance <= SURE for look in looks)
    return InkSample(signature, shade, len(looks), hard)


def _has_a_picture(look: Look) -> bool:
    pixels = as_rows([look.thumbnail])
    return bool(pixels.std() > _BLANK * pixels.mean())


class Shown(NamedTuple):
    """A tile as the players now have it, after any corrections."""

    tile: Tile | None  # None while it cannot be read
    at: Point | None  # its centre in the photo; None for one that they added
    is_unsure: bool = False


def lesson_from_photo(
    key: str, scan: Scan, rows: Iterable[Sequence[Shown]], rules: Rules
) -> Lesson:
    """What a photo teaches, given its rows as the players now have them."""
    marks = list(zip(map(centre_of, scan.unreadable), scan.unreadable_looks, strict=False))
    width = max((seen.width for seen in scan.tiles), default=0)
    examples = []
    for row in rows:
        tiles = tuple(shown.tile for shown in row if shown.tile)
        is_a_set = len(tiles) == len(row) and is_set(tiles, rules)
        for place, (tile, at, is_unsure) in enumerate(row):
            seen = _tile_at(scan, at) if at else None
            if tile and seen:
                is_told = tile != seen.tile or (seen.unsure and not is_unsure)
                in_a_set = is_a_set or (seen.place == "rack" and seen.in_a_set)
                examples.append(example_of(seen, tile if is_told else None, is_in_a_set=in_a_set))
            elif tile == JOKER:
                # An odd joker may be only a mark, beside the tile that it was added to.
                near = [at] if at else [s.at for s in row[max(0, place - 1) : place + 2] if s.at]
                reach = width * (0.25 if at else _BESIDE)
                looks = [x for mark, x in marks if any(math.dist(mark, p) < reach for p in near)]
                if len(looks) == 1:
                    examples.append(Example(looks[0], JOKER, None, True, is_a_set))
    return lesson_of(key, examples)


def _tile_at(scan: Scan, at: Point) -> SeenTile | None:
    return next((seen for seen in scan.tiles if math.dist(seen.centre, at) < seen.width / 4), None)


def centre_of(outline: Outline) -> Point:
    return sum(x for x, _ in outline) / len(outline), sum(y for _, y in outline) / len(outline)

"""Read tiles as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rummyscan.solver.game.tiles import HIGHEST_NUMBER, JOKER, Ink, Row, Table, Tile
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import say

LONGEST_TEXT = 10_000

INK_WORDS = {
    word: ink
    for ink, words in {
        Ink.RED: "r red rouge rosso",
        Ink.BLUE: "b blue teal bleu blu",
        Ink.BLACK: "k black noir nero",
        Ink.YELLOW: "y o yellow orange jaune giallo arancione",
        Ink.GREEN: "g green vert verde",
    }.items()
    for word in words.split()
}
_JOKER_WORDS = {"j", "joker", "jolly"}
_NUMBERS = r"(?P<first>[0-9]{1,6})(?:-(?P<again>[a-z]*)(?P<last>[0-9]{1,6}))?"
_INK_FIRST = re.compile(rf"(?P<ink>[a-z]+){_NUMBERS}")
_NUMBER_FIRST = re.compile(rf"{_NUMBERS}(?P<ink>[a-z]+)")


@lru_cache(maxsize=256)  # the hands-free referee tries each table in many histories
def parse_table(text: str) -> Table:
    """Read a table from the notation. Sets are parted by `|`, `;` or a new line."""
    if len(text) > LONGEST_TEXT:
        raise InputError(
            say(
                "That text is longer than {limit} characters; type only the tiles of one game.",
                limit=LONGEST_TEXT,
            )
        )
    plain = re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))
    return Table(filter(None, map(_parse_row, re.split(r"[|;\r\n]", plain))))


def parse_tiles(text: str) -> Row:
    return tuple(tile for row in parse_table(text) for tile in row)


def parse_tile(text: str) -> Tile:
    tiles = parse_tiles(text)
    if len(tiles) != 1:
        raise InputError(say("{text} is not one tile; write one, such as r7.", text=quoted(text)))
    return tiles[0]


def as_tiles(tiles: str | Iterable[Tile | str]) -> Row:
    return parse_tiles(tiles if isinstance(tiles, str) else " ".join(map(str, tiles)))


def as_table(table: str | Iterable[str | Iterable[Tile | str]]) -> Table:
    if isinstance(table, str):
        return parse_table(table)
    return Table(filter(None, map(as_tiles, table)))


def _parse_row(text: str) -> Row:
    parts = re.split("[-\u2010-\u2015\u2212]", text)
    words = "-".join(part.strip() for part in parts).replace(",", " ").split()
    tiles: list[Tile] = []
    while words:
        token = words.pop(0)
        # "red 7" and "7 red" are one tile each.
        following = words[0] if words else ""
        if (token.lower() in INK_WORDS and re.fullmatch("[0-9-]+", following)) or (
            following.lower() in INK_WORDS and re.fullmatch("[0-9-]+", token)
        ):
            token += " " + words.pop(0)
        tiles += _parse_token(token)
    return tuple(tiles)


def _parse_token(token: str) -> list[Tile]:
    plain = token.lower().replace(" ", "")
    if plain in _JOKER_WORDS:
        return [JOKER]
    match = _INK_FIRST.fullmatch(plain) or _NUMBER_FIRST.fullmatch(plain)
    ink = INK_WORDS.get(match["ink"]) if match else None
    if not match or not ink or INK_WORDS.get(match["again"] or match["ink"]) != ink:
        raise InputError(
            say(
                "{token} is not a tile; write r, b, k, y or g and a number, such as r7, "
                "or J for a joker.",
                token=quoted(token),
            )
        )
    first, last = int(match["first"]), int(match["last"] or match["first"])
    if not (1 <= first <= HIGHEST_NUMBER and 1 <= last <= HIGHEST_NUMBER):
        raise InputError(
            say("{token} is not a tile; use a number from 1 to 13.", token=quoted(token))
        )
    step = 1 if last >= first else -1
    return [Tile(ink, number) for number in range(first, last + step, step)]

"""Tables and racks as callers give them, each a photo or typed tiles."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from rummyscan.solver.game.notation import as_table, as_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, Table, Tile, written
from rummyscan.solver.referee.doubts import Doubt, Part
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.files import cannot_read
from rummyscan.solver.text.words import Text, say, together
from rummyscan.vision.profile import Profile

if TYPE_CHECKING:
    from rummyscan.vision.counting import RackCount
    from rummyscan.vision.result import Scan, SeenRow

GivenTiles: TypeAlias = "str | Iterable[Tile | str] | Scan"
GivenTable: TypeAlias = "str | Iterable[str | Iterable[Tile | str]] | Scan"

PICTURE_ENDINGS = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif"),
    *(".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif"),
}


def is_file(argument: str) -> bool:
    """Whether an argument names a file, and is not typed tiles.

    No tile is written with a dot before letters, or with a slash.
    """
    ending = os.path.splitext(argument)[1][1:]
    looks_like_a_path = bool(set(argument) & set("/\\")) or (ending.isalnum() and len(ending) > 2)
    return looks_like_a_path or (not ending and len(argument) > 3 and os.path.isfile(argument))


def photos_in(argument: str) -> list[str]:
    """The pictures in a folder; or the argument itself."""
    folder = Path(argument)
    if not os.path.isdir(argument):
        return [argument]
    try:
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise cannot_read(folder, error) from None
    photos = [str(path) for path in files if path.suffix.lower() in PICTURE_ENDINGS]
    if not photos:
        raise InputError(say("{path} holds no pictures; choose a folder of photos.", path=folder))
    return photos


@dataclass
class Inputs:
    """Reads tables and racks, and gathers what the answer should mention about the photos."""

    rules: Rules
    profile: Profile | None = None
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    table_scan: "Scan | None" = None

    @property
    def profiles(self) -> list[Profile]:
        return [self.profile] if self.profile else []

    def read(self, argument: str) -> "Scan | str":
        """Scan a command's argument if it is a photo. Typed tiles stay as they are."""
        if not is_file(argument):
            return argument
        from rummyscan.vision.input.photos import open_photo
        from rummyscan.vision.scanner import scan_photo

        if not os.path.exists(argument) and _are_tiles(argument.replace("/", "|")):
            raise InputError(
                say("A slash makes {text} a file; part sets with | instead.", text=quoted(argument))
            )
        return replace(scan_photo(open_photo(argument), self.rules, self.profiles), photo=argument)

    def table(self, given: "GivenTable", part: Part = "table") -> Table:
        if isinstance(given, Iterable):
            return as_table(given)
        rows = self._accept(given).rows_at("table")
        if part == "table":
            self.table_scan = given
        if loose := [row[0].tile for row in given.rows_at("loose")]:
            self.notes.append(say("Lying apart, and left out: {tiles}.", tiles=written(loose)))
        return self._table_of(given, rows, part)

    def every_tile(self, given: "GivenTable") -> Table:
        """A messy table, where lone tiles count too."""
        if isinstance(given, Iterable):
            return as_table(given)
        rows = [row for row in self._accept(given).rows if row[0].place != "rack"]
        return self._table_of(given, rows, "table")

    def rack(self, given: "GivenTiles") -> Row:
        if isinstance(given, Iterable):
            return as_tiles(given)
        count = given.count_rack()
        self._accept(replace(given, advice=count.advice))
        if count.close:
            self.notes.append(_query_about(count, given))
        return self._table_of(given, [count.tiles], "rack")[0]

    def rack_by_the_table(self) -> Row:
        """The rack that the table's own photo shows."""
        scan = self.table_scan
        if scan is None or not scan.rack:
            raise InputError(
                say("No rack was given or seen; add --rack with a photo or typed tiles.")
            )
        return self._table_of(scan, [tuple(chain(*scan.rows_at("rack")))], "rack")[0]

    def _table_of(self, scan: "Scan", rows: "list[SeenRow]", part: Part) -> Table:
        if scan.rack and not rows:
            self.notes.append(
                say("{path} shows only a rack, so the table is empty.", path=scan.name)
            )
        self.doubts += scan.doubts_in(rows, part)
        return Table([seen.tile for seen in row] for row in rows)

    def _accept(self, scan: "Scan") -> "Scan":
        scan.require_tiles(scan.name)
        if scan.colours and scan.colours != self.rules.colours:
            raise InputError(next(tip.text for tip in scan.advice if tip.code == "other-inks"))
        self.notes += [
            say("In {path}: {problem}", path=scan.name, problem=t.text) for t in scan.advice
        ]
        return scan


def _query_about(count: "RackCount", scan: "Scan") -> Text:
    query = say("It is not clear which tiles in {path} are this player's.", path=scan.name)
    if beyond := [seen.tile for seen in scan.tiles if seen not in count.tiles]:
        return together(
            query, say("Beyond the rack, and left out: {tiles}.", tiles=written(beyond))
        )
    return together(query, say("All of them were counted."))


def _are_tiles(text: str) -> bool:
    try:
        return bool(as_tiles(text))
    except InputError:
        return False

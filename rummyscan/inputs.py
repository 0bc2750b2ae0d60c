"""Tables and racks on the command line, each a photo or typed tiles."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from rummyscan.solver.errors import InputError
from rummyscan.solver.files import cannot_read
from rummyscan.solver.notation import parse_table, parse_tiles
from rummyscan.solver.rules import Rules
from rummyscan.solver.tiles import Row, Table, written
from rummyscan.solver.verdicts import Doubt, Part
from rummyscan.solver.words import Text, say
from rummyscan.vision.profile import Profile

if TYPE_CHECKING:
    from rummyscan.vision.scan import Scan, SeenRow

PICTURE_ENDINGS = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif"),
    *(".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif"),
}


def is_file(argument: str) -> bool:
    """No tile is written with a dot before letters, or with a slash."""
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
    """Reads arguments, and gathers what the answer should mention about the photos."""

    rules: Rules
    profile: Profile | None
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    rack_in_photo: "SeenRow" = ()

    def table(self, argument: str, part: Part = "table") -> Table:
        if not is_file(argument):
            return parse_table(argument)
        from rummyscan.vision.scan import as_table, doubts_in

        scan = self._scan(argument)
        rows = scan.rows_at("table")
        if scan.rack and not rows:
            self.notes.append(
                say("{path} shows only a rack, so the table is empty.", path=argument)
            )
        if part == "table":
            self.rack_in_photo = tuple(seen for row in scan.rows_at("rack") for seen in row)
        if loose := [row[0].tile for row in scan.rows_at("loose")]:
            self.notes.append(say("Lying apart, and left out: {tiles}.", tiles=written(loose)))
        self.doubts += doubts_in(rows, part)
        return as_table(rows)

    def every_tile(self, argument: str) -> Table:
        """A messy table, where lone tiles count too."""
        if not is_file(argument):
            return parse_table(argument)
        from rummyscan.vision.scan import as_table, doubts_in

        rows = [row for row in self._scan(argument).rows if row[0].place != "rack"]
        self.doubts += doubts_in(rows, "table")
        return as_table(rows)

    def rack(self, argument: str) -> Row:
        if not is_file(argument):
            return parse_tiles(argument)
        scan = self._scan(argument)
        seen = scan.as_rack()
        if beyond := [tile.tile for tile in scan.tiles if tile not in seen]:
            self.notes.append(say("Beyond the rack, and left out: {tiles}.", tiles=written(beyond)))
        return self.seen_rack(seen)

    def seen_rack(self, seen: "SeenRow") -> Row:
        from rummyscan.vision.scan import doubts_in

        self.doubts += doubts_in([seen], "rack")
        return tuple(tile.tile for tile in seen)

    def _scan(self, path: str) -> "Scan":
        from rummyscan.vision.photos import open_photo
        from rummyscan.vision.scanner import scan_photo

        scan = scan_photo(open_photo(path), self.rules, self.profile)
        scan.require_tiles(path)
        if scan.colours:
            raise InputError(next(tip.text for tip in scan.advice if tip.code == "other-inks"))
        self.notes += [say("In {path}: {problem}", path=path, problem=t.text) for t in scan.advice]
        return scan

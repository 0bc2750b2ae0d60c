"""Turn a photo into a board. Pictures stay in memory, and only for their request."""

import base64
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files

from PIL import Image

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.text.words import say
from rummyscan.vision.counting import RackCount
from rummyscan.vision.drawing import as_jpeg
from rummyscan.vision.input import photos
from rummyscan.vision.profile import Profile
from rummyscan.vision.result import Outline, Scan, SeenTile, Tip
from rummyscan.vision.scanner import scan_photo
from rummyscan.webui.tab import UNREADABLE, Board, Corners, Photo, Piece

# A large photo takes hundreds of megabytes to decode, so few are open at once.
_AT_ONCE = threading.Semaphore(2)


@contextmanager
def opened(file: bytes) -> Iterator[photos.Photo]:
    with _AT_ONCE:
        yield photos.open_photo(file)


def preview_of(photo: photos.Photo) -> str:
    """A picture to show, for a browser that could not open the file itself."""
    jpeg = base64.b64encode(as_jpeg(Image.fromarray(photo.picture))).decode()
    return f"data:image/jpeg;base64,{jpeg}"


def scanned(
    photo: photos.Photo, rules: Rules, profiles: Sequence[Profile], *, every_rack: bool = False
) -> Scan:
    """The tiles of a photo. One with none is refused."""
    scan = scan_photo(photo, rules, profiles, every_rack=every_rack)
    scan.require_tiles(say("that photo"))
    return scan


def _rounded(corners: Outline) -> Corners:
    return tuple((round(x), round(y)) for x, y in corners)


def _pieces(scan: Scan, tiles: Iterable[SeenTile]) -> list[Piece]:
    rows = {seen: number for number, row in enumerate(scan.rows) for seen in row}
    return [
        Piece(
            str(seen.tile),
            tuple(t and str(t) for t in seen.other_readings) if seen.unsure else None,
            _rounded(seen.corners),
            rows[seen],
        )
        for seen in tiles
    ]


def is_for_the_page(tip: Tip, scan: Scan) -> bool:
    """Advice to set other inks is not, as the page asks about them itself."""
    return not (tip.code == "other-inks" and scan.colours)


def _photo(scan: Scan, name: str, left_out: Iterable[SeenTile]) -> Photo:
    advice = next((tip.message for tip in scan.advice if is_for_the_page(tip, scan)), "")
    return Photo(name, scan.size, _pieces(scan, left_out), advice=advice)


def table_in(scan: Scan, name: str) -> Board:
    """The table of a photo. Racks in it are painted over, and lone tiles far away left out."""
    rows = scan.rows_at("table")
    placed = [_pieces(scan, row) for row in rows]
    for each in map(UnsureTile.of, scan.doubts_in(rows, "after")):
        old = placed[each.row][each.index]
        placed[each.row][each.index] = Piece(old.tile, each.others, old.corners, old.row_in_photo)
    photo = _photo(scan, name, (seen for seen in scan.tiles if seen.place == "loose"))
    photo.covered = [_rounded(seen.corners) for seen in scan.tiles if seen.place == "rack"]
    return Board(placed, photo)


def rack_in(scan: Scan, name: str, count: RackCount) -> Board:
    """The one row of a photo that was taken to show a rack."""
    left_out = (seen for seen in scan.tiles if seen not in count.tiles)
    photo = _photo(replace(scan, advice=count.advice), name, left_out)
    if count.close:
        photo.close, photo.advice = True, str(say("Check which tiles of the photo were counted."))
    return Board([_pieces(scan, count.tiles)] if count.tiles else [], photo)


def leftover_in(scan: Scan, name: str, count: RackCount) -> Board:
    """The same for a rack that is scored, where whatever cannot be read must be asked about."""
    board = rack_in(scan, name, count)
    for row in board.rows:
        row += [Piece(UNREADABLE, (), _rounded(outline)) for outline in count.unreadable]
    return board


def racks_in(scan: Scan, name: str) -> Board:
    """A row for each rack in a photo of several, and for each row that lies on none."""
    groups: dict[object, list[SeenTile]] = {}
    for number, row in enumerate(scan.rows):
        groups.setdefault(("row", number) if row[0].rack is None else row[0].rack, []).extend(row)

    def nearest(outline: Outline) -> SeenTile:
        return min(scan.tiles, key=lambda seen: math.dist(seen.corners[0], outline[0]))

    rows = []
    for group in groups.values():
        unreadable = tuple(outline for outline in scan.unreadable if nearest(outline) in group)
        rows += leftover_in(scan, name, RackCount(tuple(group), unreadable=unreadable)).rows
    return Board(rows, _photo(scan, name, ()))


@cache
def _sample_scan(file: str, rules: Rules) -> Scan:
    with opened((files("rummyscan.samples") / file).read_bytes()) as photo:
        return scanned(photo, rules, [])


def sample_board(rules: Rules, part: str) -> Board:
    """The table or the rack of the sample for that game."""
    if part not in ("table", "rack") or (rules.is_gin and part == "table"):
        return Board()
    box = "gin" if rules.is_gin else "kids" if rules.is_for_children else "classic"
    scan = _sample_scan(file := f"{box}-{part}.jpg", rules)
    name = f"/samples/{file}"
    return table_in(scan, name) if part == "table" else rack_in(scan, name, scan.count_rack())

"""Read a photo as one of the household's boxes, and learn from its board as that is corrected."""

from collections.abc import Iterable

from rummyscan.calibration.lessons import Shown, centre_of, lesson_from_photo
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.result import Scan
from rummyscan.webui import other_inks, photos
from rummyscan.webui.tab import UNREADABLE, Board, Code, Piece
from rummyscan.webui.visit import Visit


def read(visit: Visit, photo: Photo, name: str, *, every_rack: bool) -> tuple[Scan, str | None]:
    """The scan, and the inks to offer if it shows one that the game lacks.

    The picture is not kept, so it is read under those inks too, before they are accepted.
    """
    boxes, rules = visit.home.boxes, visit.rules
    if visit.sample:
        return photos.scanned(photo, rules, [], every_rack=every_rack), None
    scan = photos.scanned(photo, rules, boxes.profiles, every_rack=every_rack)
    boxes.remember(name, scan)
    colours = scan.colours or other_inks.colours_for(other_inks.inks_of(scan.tiles, rules), rules)
    if not (colours and rules == visit.home.rules and boxes.may_offer(colours, rules)):
        return scan, None
    changed = rules.changed({"colours": colours})
    again = photos.scanned(photo, changed, boxes.profiles, every_rack=every_rack)
    boxes.remember(f"{name} {colours}", again)
    is_borne_out = other_inks.inks_of(again.tiles, changed) - set(rules.inks)
    return scan, colours if scan.colours or is_borne_out else None


def inks_needed_by(visit: Visit, board: Board, chosen: Code) -> str | None:
    """The inks to offer, if a player has chosen a reading whose ink the game lacks."""
    if chosen == UNREADABLE or parse_tile(chosen).ink in (None, *visit.rules.inks):
        return None
    sure = [piece.tile for piece in board.pieces if piece.others is None]
    return _inks_for(visit, (parse_tile(code) for code in (chosen, *sure) if code != UNREADABLE))


def inks_typed(visit: Visit, tiles: Iterable[Tile]) -> str | None:
    """The inks to offer for typed tiles and the table beside them, unless they were refused."""
    colours = _inks_for(visit, tiles)
    return colours if colours and visit.home.boxes.may_offer(colours, visit.rules) else None


def _inks_for(visit: Visit, tiles: Iterable[Tile]) -> str | None:
    """The inks to offer, if the household's game lacks one that these tiles have."""
    if visit.sample or visit.rules != visit.home.rules:
        return None
    return other_inks.colours_for({tile.ink for tile in tiles if tile.ink}, visit.rules)


def resume(visit: Visit, name: str) -> Scan:
    """The scan of a photo that has waited for an answer about its inks."""
    boxes = visit.home.boxes
    if not (scan := boxes.scan_of(f"{name} {visit.rules.colours}") or boxes.scan_of(name)):
        raise InputError(say("That photo is gone; take it again."))
    boxes.remember(name, scan)
    return scan


def learn_from(visit: Visit, name: str, board: Board) -> None:
    """Each correction gives the board's lesson anew, so undoing one unlearns it."""
    if board.photo and (scan := visit.home.boxes.scan_of(board.photo.id)):
        rows = [list(map(_shown, row)) for row in board.rows]
        lesson = lesson_from_photo(f"{board.photo.id[:64]} {name}", scan, rows, visit.rules)
        visit.home.boxes.learn(lesson, scan.profile)


def _shown(piece: Piece) -> Shown:
    tile = None if piece.tile == UNREADABLE else parse_tile(piece.tile)
    return Shown(
        tile, centre_of(piece.corners) if piece.corners else None, piece.others is not None
    )

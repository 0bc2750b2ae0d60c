"""Taps that fill a board, or correct it."""

from typing import Literal

from msgspec import structs, to_builtins

from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.play import commands
from rummyscan.solver.play.refusals import ConflictError
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.doubts import Count
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.counting import RackCount
from rummyscan.vision.result import Scan
from rummyscan.webui import boards, box_photos, photos
from rummyscan.webui.requests import wrong
from rummyscan.webui.tab import Board, Code, Dialog, Piece, Rows
from rummyscan.webui.taps.round import preview
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit


class UsePhoto(Tap, tag="photo"):
    """Read the upload into a board. `preview` if the browser could not open it."""

    board: str
    id: str
    preview: bool = False
    sheet: int = 0  # that a photo of everyone's racks is for

    def carry_out(self, visit: Visit) -> None:
        with visit.host.reading_a_photo(), photos.opened(visit.upload) as photo:
            every_rack = self.board == "everyone"
            scan, colours = box_photos.read(visit, photo, self.id, every_rack=every_rack)
            visit.preview = photos.preview_of(photo) if self.preview else None
            visit.look()
            return _ask_about_inks(visit, colours, self) if colours else self.use(visit, scan)

    def use(self, visit: Visit, scan: Scan) -> None:
        if self.board == "everyone":
            boards.keep(visit, self.board, photos.racks_in(scan, self.id))
            visit.tab.dialog = Dialog("owners", tap={"do": "share-out", "sheet": self.sheet})
        elif boards.is_a_rack(self.board):
            count = scan.count_rack(boards.expected_tiles(visit, self.board))
            board_in = photos.leftover_in if boards.leftover_place(self.board) else photos.rack_in
            self._put(visit, self.board, board_in(scan, self.id, count))
        elif self.board == "table" and visit.in_game and (query := _query(visit.state, scan)):
            boards.keep(visit, "offered table", photos.table_in(scan, self.id))
            boards.keep(visit, "offered rack", photos.rack_in(scan, self.id, scan.count_rack()))
            visit.tab.dialog = Dialog("offered", str(query))
        elif self.board == "melds":
            boards.keep(visit, self.board, photos.table_in(scan, self.id))
            visit.tab.dialog = visit.tab.dialog and structs.replace(visit.tab.dialog)  # it stays
        else:
            self._put(visit, self.board, photos.table_in(scan, self.id))
            racked = tuple(seen for seen in scan.tiles if seen.place == "rack" and not seen.rack)
            if racked and visit.page == "play" and not visit.in_game:
                count = RackCount(racked, advice=scan.advice)
                self._put(visit, "rack", photos.rack_in(scan, self.id, count))

    def _put(self, visit: Visit, name: str, new: Board) -> None:
        boards.put(visit, name, new, "photo", self.revision)


def _ask_about_inks(visit: Visit, colours: str, waiting: Tap) -> None:
    answer = {"do": "inks", "colours": colours, "waiting": to_builtins(waiting)}
    dialog = visit.tab.dialog
    parent = dialog.parent if dialog and dialog.name != "melds" else dialog
    visit.tab.dialog = Dialog("inks", tap=answer, parent=parent)


def _query(game: GameState, scan: Scan) -> Text | None:
    """Why a photo of the table is not shown to everyone at once."""
    mostly_elsewhere = len(scan.tiles) > 2 * scan.table.tiles.total()
    has_sets = scan.table and not table_faults(scan.table, game.round.rules)
    if scan.looks_like_rack or not scan.table or (mostly_elsewhere and not has_sets):
        return say("This looks like a rack, so nobody else has been shown it.")
    if not game.round.could_lead_to(scan.table):
        return say("This is not the table of this round, so nobody else has been shown it.")
    return None


class UseOffered(Tap, tag="offered"):
    """The answer to that query: a rack, the table, or a table to go on from."""

    use: Literal["rack", "table", "afresh"]

    def carry_out(self, visit: Visit) -> None:
        name = "rack" if self.use == "rack" else "table"
        offered = boards.board(visit, f"offered {name}")
        if self.use != "afresh":
            return boards.put(visit, name, offered, "photo", self.revision)
        boards.keep(visit, name, offered)
        table = str(offered.table)
        return preview(visit, commands.TakeUpTable(table, offered.unsure, revision=self.revision))


class TypeTiles(Tap, tag="type"):
    """Replace a board with typed tiles."""

    board: str
    text: str

    def carry_out(self, visit: Visit) -> None:
        table = parse_table(self.text)
        beside = [] if self.board == "table" else boards.board(visit, "table").tiles
        if colours := box_photos.inks_typed(visit, [*table.tiles, *beside]):
            return _ask_about_inks(visit, colours, self)
        visit.rules.check_box(table.tiles.elements())
        typed = Board.of([parse_tiles(self.text)] if boards.is_a_rack(self.board) else table)
        return boards.put(visit, self.board, typed, "typed", self.revision)


class Gather(Tap, tag="gather"):
    """Add a tile to the row that the dialog is gathering, or with none take the last one off."""

    tile: Code | None = None

    def carry_out(self, visit: Visit) -> None:
        if dialog := visit.tab.dialog:
            tiles = [*dialog.tiles, self.tile] if self.tile else dialog.tiles[:-1]
            visit.tab.dialog = structs.replace(dialog, tiles=tiles)


class AddGathered(Tap, tag="add-gathered"):
    """Add that row to its board."""

    def carry_out(self, visit: Visit) -> None:
        if (dialog := visit.tab.dialog) and dialog.tiles:
            old = boards.board(visit, dialog.board)
            rows = [*old.rows, list(map(Piece, dialog.tiles))]
            _put_edited(visit, dialog.board, old, rows, self.revision)


class Edit(Tap, tag="edit"):
    """Change one tile of a board, or its row. `about` names the contents that the sender saw."""

    board: str
    about: str
    change: Literal["set", "remove", "before", "after", "split", "move", "join", "undo"]
    row: Count = 0
    index: Count = 0
    tile: Code = "J"
    to: tuple[Count, Count] | None = None  # for a move or a join; with none, a row of its own

    def carry_out(self, visit: Visit) -> None:
        old = _as_seen(visit, self.board, self.about)
        if colours := box_photos.inks_needed_by(visit, old, self.tile):
            return _ask_about_inks(visit, colours, self)
        rows = list(map(list, old.rows))
        try:
            edited = old.earlier or rows if self.change == "undo" else self._edited(rows)
        except IndexError:
            raise wrong("index") from None
        return _put_edited(visit, self.board, old, edited, self.revision)

    def _edited(self, rows: Rows) -> Rows:
        row, piece = rows[self.row], rows[self.row][self.index]
        target = rows[self.to[0]] if self.to else []
        sure = structs.replace(piece, others=None)
        match self.change:
            case "set":
                row[self.index] = structs.replace(sure, tile=self.tile)
            case "remove":
                del row[self.index]
            case "before" | "after":
                # A doubt with no other reading was only about a tile that may lie beside it.
                row[self.index] = sure if piece.others == () else piece
                row.insert(self.index + (self.change == "after"), Piece(self.tile))
            case "split":
                rows[self.row : self.row + 1] = row[: self.index], row[self.index :]
            case "move":
                target.insert(after := self.to[1] + 1 if self.to else 0, piece)
                del row[self.index + (target is row and after <= self.index)]
                rows += [] if self.to else [target]
            case "join" if target is not row:
                row += target
                target.clear()
        return rows


class ToggleCounted(Tap, tag="toggle"):
    """Count tiles of a board's photo, or leave them out: the one at `corner`, or a whole row."""

    board: str
    about: str
    row_in_photo: int
    corner: tuple[float, float] | None = None

    def carry_out(self, visit: Visit) -> None:
        old = _as_seen(visit, self.board, self.about)
        if not (photo := old.photo):
            return

        def is_meant(piece: Piece) -> bool:
            in_row = bool(piece.corners) and piece.row_in_photo == self.row_in_photo
            return in_row and self.corner in (None, piece.corners[0])

        added = list(filter(is_meant, photo.left_out))
        dropped = [] if added else list(filter(is_meant, old.pieces))
        rows = [[piece for piece in row if piece not in dropped] for row in old.rows]
        left_out = [piece for piece in (*photo.left_out, *dropped) if piece not in added]
        shown = Board(old.rows, structs.replace(photo, left_out=left_out))
        _put_edited(visit, self.board, shown, [*rows, added], self.revision)


def _as_seen(visit: Visit, name: str, about: str) -> Board:
    if boards.name_of_contents(shown := boards.board(visit, name)) != about:
        raise ConflictError(say("Those tiles have just changed; look at them again."))
    return shown


def _put_edited(visit: Visit, name: str, old: Board, rows: Rows, revision: int) -> None:
    rows = [[piece for row in rows for piece in row]] if boards.is_a_rack(name) else rows
    new = Board(list(filter(None, rows)), old.photo, old.rows)
    boards.put(visit, name, new, "mended" if old.rows else "typed", revision)


class StartAgain(Tap, tag="clear"):
    """Forget a quick question."""

    def carry_out(self, visit: Visit) -> None:
        tab = visit.tab
        tab.boards, tab.adding_up = {}, {}
        tab.hint, tab.opening, tab.offer = None, False, ("", None)

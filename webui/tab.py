"""What one browser tab holds for itself, and sends with each request. The server keeps none of it.

Parts that are about one turn or one answer say which, in `about`, and lapse when that has passed.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.rules import MOST_PLAYERS
from rummyscan.solver.game.tiles import Row, Table
from rummyscan.solver.play.commands import GivenRack
from rummyscan.solver.play.state import Mode
from rummyscan.solver.referee.doubts import Count, UnsureTile

UNREADABLE = "?"
Code = Annotated[str, Meta(pattern=r"\A([rbkyg][0-9]{1,2}|J|\?)\Z")]
RowId = Annotated[int, Meta(ge=0, le=2**53)]
Point = tuple[float, float]
Corners = tuple[Point, ...]  # clockwise from a tile's own top left
Aim = Literal["most", "win", "hint"]


class Piece(Struct, frozen=True, omit_defaults=True):
    """A tile on a board, and where it lies in the board's photo."""

    tile: Code
    others: tuple[Code | None, ...] | None = None  # what else it may be, if it is unsure
    corners: Corners = ()
    row_in_photo: int = 0


Rows = list[list[Piece]]


class Photo(Struct, omit_defaults=True):
    """What was seen in a picture. The picture itself stays in the browser, under `id`."""

    id: str
    size: tuple[int, int]
    left_out: list[Piece] = []  # seen, and not counted
    covered: list[Corners] = []  # tiles on racks, which are painted over
    advice: str = ""
    close: bool = False  # other tiles may be the rack that was meant


class Board(Struct, omit_defaults=True):
    """A table or a rack, as rows of tiles that can be corrected."""

    rows: Rows = []
    photo: Photo | None = None
    earlier: Rows | None = None  # before the last correction

    @classmethod
    def of(cls, rows: Iterable[Row], unsure: Iterable[UnsureTile] = ()) -> "Board":
        others = {(each.row, each.index): each.others for each in unsure}
        pieces = (
            [Piece(str(tile), others.get((i, k))) for k, tile in enumerate(row)]
            for i, row in enumerate(rows)
        )
        return cls(list(filter(None, pieces)))

    @classmethod
    def of_rack(cls, rack: Row, unsure: Iterable[UnsureTile] = ()) -> "Board":
        """A rack is shuffled, so its doubts go by their tiles, and not by their places."""
        pieces = [Piece(str(tile)) for tile in rack]
        for each in unsure:
            if each.tile == UNREADABLE:
                pieces.append(Piece(UNREADABLE, ()))
            elif (sure := Piece(each.tile or "")) in pieces:
                pieces[pieces.index(sure)] = Piece(sure.tile, each.others)
        return cls([pieces] if pieces else [])

    @property
    def pieces(self) -> list[Piece]:
        return [piece for row in self.rows for piece in row]

    @property
    def table(self) -> Table:
        rows = ([parse_tile(p.tile) for p in row if p.tile != UNREADABLE] for row in self.rows)
        return Table(filter(None, rows))

    @property
    def tiles(self) -> Row:
        return tuple(tile for row in self.table for tile in row)

    @property
    def unsure(self) -> tuple[UnsureTile, ...]:
        return tuple(
            UnsureTile(i, k, piece.others, piece.tile)
            for i, row in enumerate(self.rows)
            for k, piece in enumerate(row)
            if piece.others is not None
        )

    def with_photo_of(self, own: "Board") -> "Board":
        """These rows with the photo of this tab's own board, for as long as both hold the same."""

        def held(board: Board) -> list[list[str]]:
            return [sorted(piece.tile for piece in row) for row in board.rows]

        if held(self) != held(own):
            return self
        rows: Rows = []
        for row, photographed in zip(self.rows, own.rows, strict=True):
            left = list(photographed)
            rows.append([])
            for piece in row:
                twins = [each for each in left if each.tile == piece.tile]
                twin = max(twins, key=lambda each: each.others == piece.others)
                left.remove(twin)
                rows[-1].append(Piece(piece.tile, piece.others, twin.corners, twin.row_in_photo))
        return Board(rows, own.photo, own.earlier)


class Dialog(Struct, omit_defaults=True):
    """The dialog that is open. Its name is that of a macro in `templates/dialogs.html`."""

    name: Literal[
        "menu",
        "confirm",
        "pick",
        "tile",
        "target",
        "gather",
        "type",
        "offered",
        "fix",
        "correct",
        "turn",
        "preview",
        "players",
        "lineup",
        "webcams",
        "animal",
        "melds",
        "owners",
        "inks",
    ]
    title: str = ""
    label: str = ""  # of its main button
    tap: dict[str, Any] = {}  # what its answer sends
    key: str = ""  # under which a picked tile is added to that
    board: str = ""
    row: Count = 0
    index: Count = 0
    tiles: list[Code] = []
    ways: list[tuple[dict[str, Any], list[str]]] = []  # each tap, and what it would do
    about: str = ""  # if given, the turn or the board that it closes with
    parent: "Dialog | None" = None  # the one that it was opened from, and goes back to


class HintWish(Struct):
    """A press of the bulb, and how many more have followed."""

    key: str
    about: str
    rung: Count = 0
    rack: Board | None = None  # given for this hint alone


class Draft(Struct, omit_defaults=True):
    """A score sheet that is not a round's own: a line being corrected, or racks being added up."""

    racks: Annotated[list[GivenRack], Meta(max_length=MOST_PLAYERS)] = []
    out: Count | None = None
    melded: int | None = None
    one_go: bool = False
    laid: int | None = None
    points: list[str] | None = None  # an adjustment, as it is typed
    game: RowId | None = None
    line: RowId | None = None
    was: dict[str, Any] | None = None  # the line's entry, when the correction began
    key: str = ""  # of a new line, so that saving it twice adds one


class SetUp(Struct):
    """A game that is being set up."""

    rules: str
    names: Annotated[list[str], Meta(max_length=100)]
    mode: Mode
    animals: dict[str, str] = {}  # by name
    met: list[str] = []  # the phones whose names have been offered
    settings: dict[str, str] = {}  # house rules and the target, as they are typed


class Puzzle(Struct):
    """A missed play being tried. Tiles go by number: the table's in order, then the rack's."""

    turn: Count
    tries: list[list[list[Count]]] = []  # the rows after each move
    held: list[Count] = []
    rung: Count = 0


class Calibration(Struct):
    """A box that has been learnt from a photo, and is not saved yet."""

    profile: dict[str, Any]
    report: list[str]
    photo: Photo
    is_from_a_webcam: bool


class Tab(Struct, omit_defaults=True):
    """Everything that a tab holds."""

    dialog: Dialog | None = None
    boards: dict[str, Board] = {}
    hint: HintWish | None = None
    stage: tuple[str, Count] = ("", 0)  # about which plan, and the stage on show
    choice: tuple[str, Count] = ("", 0)  # about which advice, and the play on show
    offer: tuple[str, Code | None] = ("", None)  # about which turn, and gin's discard
    aims: dict[str, Aim] = {}  # by game
    keep_jokers: bool = False
    opening: bool = False  # in a quick question
    face_up: str = ""  # the turn in which a laptop shows its rack
    face_down: bool = False  # a phone hides its rack
    muted: bool = False
    webcam: str | None = None  # the one that watches the table
    webcams: list[tuple[str, str]] = []  # ids and names
    has_webcam: bool = True  # until the browser says otherwise
    asking_for: Literal["", "box", "camera", "players", "viewfinder"] = ""
    set_up: SetUp | None = None
    correction: Draft | None = None
    adding_up: dict[str, Draft] = {}  # by game
    record: str = ""  # opened from a file
    reviewed_turn: Count = 0
    puzzle: Puzzle | None = None
    calibration: Calibration | None = None
    solved: list[int] = []  # the puzzles, by turn

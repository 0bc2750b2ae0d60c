"""The boards that a screen can show and correct, by name, and where each one is kept.

`table` and `rack` are the game's, or with no game the tab's. A leftover rack on a score sheet is
`left SHEET SEAT`. The rest are only ever the tab's.
"""

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import written
from rummyscan.solver.play import commands, racks
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.doubts import doubts_in
from rummyscan.webui import box_photos, sheets
from rummyscan.webui.photos import sample_board
from rummyscan.webui.requests import wrong
from rummyscan.webui.tab import Board
from rummyscan.webui.visit import Visit, digest


def is_a_rack(name: str) -> bool:
    return name not in ("table", "melds", "offered table", "everyone")


def leftover_place(name: str) -> tuple[int, int] | None:
    """The sheet and the seat that a leftover rack's name gives."""
    kind, *numbers = name.split(" ")
    if kind != "left":
        return None
    if len(numbers) != 2 or not all(n.isdecimal() and len(n) < 15 for n in numbers):
        raise wrong("board")
    return int(numbers[0]), int(numbers[1])


def _key(visit: Visit, name: str) -> str:
    if place := leftover_place(name):
        return f"left {place[1]}"
    if name == "melds":
        return f"melds {visit.state.round_id}"
    is_quick = name in ("table", "rack") and not visit.in_game
    return f"{visit.page} {visit.sample} {visit.rules.name} {name}" if is_quick else name


def _is_shared(visit: Visit, name: str) -> bool:
    """A camera that watches gives its table to quick questions too."""
    is_filmed = name == "table" and visit.state.watched and not visit.sample
    return is_filmed or (visit.in_game and name in ("table", "rack"))


def board(visit: Visit, name: str) -> Board:
    """A board as it is now, with this tab's photo of it if that still fits."""
    if place := leftover_place(name):
        shared = sheets.sheet_of(visit, place[0]).board(place[1])
    elif _is_shared(visit, name):
        shared = _shared_table(visit.state) if name == "table" else _own_rack(visit)
    else:
        own = visit.tab.boards.get(_key(visit, name))
        if name == "melds" and visit.state.round.state.over and not visit.tab.correction:
            return own or Board.of(visit.state.seen_table)
        return own or (sample_board(visit.rules, name) if visit.sample else Board())
    return with_own_photo(visit, name, shared)


def expected_tiles(visit: Visit, name: str) -> int | None:
    """How many tiles the round knows that rack to hold, if it does."""
    if place := leftover_place(name):
        return sheets.sheet_of(visit, place[0]).rack(place[1]).expected
    state, seat = visit.state.round.state, visit.sender.seat
    if name != "rack" or not visit.in_game or seat is None or not state.is_sure_of(seat):
        return None
    # A turn that is under way may have taken tiles from the rack, or added one.
    is_at_rest = seat != state.current or not (
        visit.state.new_tiles or any(state.opening_draw(seat))
    )
    return state.seats[seat].tiles if is_at_rest else None


def with_own_photo(visit: Visit, name: str, shared: Board) -> Board:
    own = visit.tab.boards.get(_key(visit, name))
    return shared.with_photo_of(own) if own else shared


def name_of_contents(shown: Board) -> str:
    return digest([[piece.tile for piece in row] for row in shown.rows])


def _shared_table(game: GameState) -> Board:
    """A wrong move stays in view, with its faults, until the table is shown again."""
    if game.pending.table is not None:
        return Board.of(game.seen_table, game.pending.unsure)
    last = game.round.state.turn_just_closed
    if last and last.kind == "mistake":
        return Board.of(last.table)
    return Board.of(game.seen_table, game.accepted)


def _own_rack(visit: Visit) -> Board:
    seat, device = visit.sender.seat, visit.sender.device
    rack = racks.own_rack(visit.state, seat, device)
    access = racks.access_of(visit.state, seat, device)
    return Board.of_rack(rack, access.unsure) if rack and access else Board()


def keep(visit: Visit, name: str, own: Board) -> None:
    """Keep a board in the tab, and tell nobody. Its photo teaches what the box looks like."""
    if not name.startswith(("offered", "everyone")):  # those are kept again under other names
        box_photos.learn_from(visit, name, own)
    visit.tab.boards[_key(visit, name)] = own


def put(visit: Visit, name: str, new: Board, how: commands.How, revision: int) -> None:
    """Give a board new contents, wherever it is kept."""
    if place := leftover_place(name):
        sheets.put_board(visit, *place, new, how)
    elif name == "hint" and visit.tab.hint:
        visit.tab.hint.rack, visit.tab.hint.rung = Board.of([new.tiles], new.unsure), 0
        return
    elif _is_shared(visit, name) and name == "table":
        show_table(visit, commands.ShowTable(str(new.table), new.unsure, how, revision=revision))
    elif _is_shared(visit, name):
        rack = written(new.tiles) or None
        visit.apply(commands.ShowRack(rack, new.unsure, round_id=visit.state.round_id))
        visit.tab.face_up, visit.tab.face_down = turn_of_the_rack(visit), False
    keep(visit, name, new)
    if name == "rack" or not visit.in_game:
        visit.tab.hint = None


def show_table(visit: Visit, command: commands.ShowTable) -> None:
    """A camera must hear of it too, or its next frame would put the tiles back."""
    visit.apply(command)
    if visit.host.camera and visit.state.watched:
        table = parse_table(command.table)
        visit.host.camera.correct(table, doubts_in(table, command.unsure, "after"))


def turn_of_the_rack(visit: Visit) -> str:
    """A name for this player's go at a laptop. It lasts until they have named what they drew."""
    game, number = visit.state, visit.sender.seat
    state, seat = game.round.state, racks.own_seat(game, number, visit.sender.device)
    has_just_played = bool(state.turns) and state.turns[-1].seat == number
    owes = has_just_played and seat is not None and max(seat.to_add, seat.to_give) > 0
    return f"{game.round_id} {number} {len(state.turns) - owes}"

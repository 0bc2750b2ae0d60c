"""A play or a fix as hands follow it: one stage at a time, ticked off as its set appears."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, Table, in_order
from rummyscan.solver.referee import mending
from rummyscan.solver.referee.verdicts import Attempt, smallest_fix
from rummyscan.solver.search.stages import Plan, Stage, staged
from rummyscan.solver.search.steps import way_to
from rummyscan.webui import boards
from rummyscan.webui.live.camera import live_camera
from rummyscan.webui.screens import arrows, notices
from rummyscan.webui.tab import Board, Photo, Piece
from rummyscan.webui.visit import Visit, digest


@dataclass(frozen=True)
class ShownStage:
    """The stage on show. Past the last there is none, and only the table afterwards."""

    plan: Plan
    about: str
    number: int
    drawing: arrows.Drawing | None

    @property
    def stage(self) -> Stage | None:
        return self.plan.stages[self.number] if self.drawing else None


def stage_on_show(visit: Visit, plan: Plan, board: Board | None = None) -> ShownStage:
    """The first stage that the table does not show done, unless the player has stepped on."""
    lying = board.table if board else Table(plan.before)
    done = [_is_done(plan, stage, lying) for stage in plan.stages]
    about, number = digest(plan.before, plan.stages[-1].rows, done), [*done, False].index(False)
    if visit.tab.stage[0] == about:
        number = min(visit.tab.stage[1], len(done))
    if number == len(done):
        return ShownStage(plan, about, number, None)
    seen = _live_board(visit) if board and visit.state.watched and not visit.sample else board
    if seen and visit.can_show(seen.photo) and any(piece.corners for piece in seen.pieces):
        return ShownStage(plan, about, number, arrows.on_photo(plan, number, seen))
    return ShownStage(plan, about, number, arrows.on_felt(plan, number))


def _is_done(plan: Plan, stage: Stage, lying: Table) -> bool:
    if not isinstance(stage.target, int):
        return lying.tiles.total() <= sum(map(len, stage.rows))
    # A stage that only puts a run in order is done when the order shows.
    key = tuple if set(stage.sources) == {stage.target} else in_order
    wanted: Row = key(piece.tile for piece in stage.pieces)
    return Counter(map(key, lying))[wanted] > Counter(map(key, plan.before))[wanted]


def _live_board(visit: Visit) -> Board | None:
    """The live picture, under an address that changes each time that the table comes to rest."""
    size, rows = live_camera().public_rows()
    pieces = [[Piece(str(seen.tile), corners=seen.corners) for seen in row] for row in rows]
    address = f"/page/picture.jpg?table={digest(visit.state.seen_table)}"
    return Board(pieces, Photo(address, size)) if size else None


def fix_on_show(visit: Visit, *, back: bool) -> Plan:
    """The smallest fix of the table on the screen, or the way `back` to the last legal one."""
    table = boards.board(visit, "table").table
    if not visit.in_game:
        return _fix(table, None, None, visit.rules)
    state = visit.state.round.state
    return _fix(
        table, state.table, None if back else notices.last_attempt(visit.state), state.rules
    )


@lru_cache(8)
def _fix(table: Table, legal: Table | None, attempt: Attempt | None, rules: Rules) -> Plan:
    rules.check_box(table.tiles.elements())
    if legal is None:
        return staged(table, mending.restore(table, rules).steps, rules)
    if attempt and attempt.after is not None:
        return staged(attempt.after, smallest_fix(attempt), rules)
    return staged(table, way_to(table, legal, rules)[1], rules)

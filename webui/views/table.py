"""The table's screen, and the table as photos and corrections show it."""

import time
from collections.abc import Sequence

import msgspec
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee import mending
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.events import Corrected
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.referee.verdicts import smallest_fix
from rummyscan.solver.search.stages import staged
from rummyscan.solver.search.steps import way_to
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.result import Scan
from rummyscan.webui import guard
from rummyscan.webui.evening import notices, racks, refereeing, rounds, screens
from rummyscan.webui.evening.holder import GameHost, evening
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.storage.scene import Unsure, doubts_in
from rummyscan.webui.views.round import Command
from rummyscan.webui.views.scans import read_upload
from rummyscan.webui.views.settings import ask_for_game

routes = Blueprint("table", __name__)


@routes.get("/check")
def page() -> ResponseReturnValue:
    rounds.forget_stale_round(evening())
    return ask_for_game() or render_template("check.html")


class _Shown(Command):
    table: str
    unsure: tuple[Unsure, ...] = ()
    for_advice: bool = False
    mended: bool = False  # tile by tile, where it might have been given whole


@routes.put("/page/table")
def show() -> ResponseReturnValue:
    host, asked = evening(), read(_Shown)
    table = parse_table(asked.table)
    doubts = doubts_in(table, asked.unsure, "after")
    with host.acting(asked.revision) as round_:
        unseen = asked.mended and host.scene.table is None and not round_.state.over
        if unseen and _is_reread(round_.state.table, table):
            mended = round_.push(Corrected(table=str(table), at=time.time()))
            host.commit(mended, accepted=asked.unsure)
        elif unseen and table == round_.state.table and table:
            host.commit(accepted=asked.unsure)
        else:
            _share(host, table, doubts, for_advice=asked.for_advice)
    if host.camera and host.is_watched:
        host.camera.correct(table, doubts)
    return screens.screen(host, guard.device())


def _is_reread(legal: Table, table: Table) -> bool:
    """The same rows with other tiles in them are a misreading mended, and nobody's move."""
    return list(map(len, legal)) == list(map(len, table)) and legal.tiles != table.tiles


@routes.post("/page/table/photo")
def photo() -> ResponseReturnValue:
    """A photo that may be a rack goes back to its sender alone, with a question."""
    host, revision = evening(), request.args.get("revision", type=int)
    if revision is None:
        raise wrong("revision")
    with host.reading_a_photo():
        scan, answer = read_upload()
        doubts = scan.doubts_in(scan.rows_at("table"), "after")
        with host.acting(revision):
            if not (query := _query(host, scan)):
                for_advice = "for_advice" in request.args
                _share(host, scan.table, doubts, for_advice=for_advice, photo=True)
            screen = screens.screen(host, guard.device())
    unsure = msgspec.to_builtins([Unsure.of(doubt) for doubt in doubts])
    return answer | {"query": query and str(query), "screen": screen, "unsure": unsure}


def _query(host: GameHost, scan: Scan) -> Text | None:
    mostly_elsewhere = len(scan.tiles) > 2 * scan.table.tiles.total()
    has_sets = scan.table and not table_faults(scan.table, host.round.rules)
    if scan.looks_like_rack or not scan.table or (mostly_elsewhere and not has_sets):
        return say("This looks like a rack, so nobody else has been shown it.")
    unknown = refereeing.is_joining(host) or (host.round.state.over and not host.deal.game)
    if not unknown and not host.round.could_lead_to(scan.table):
        return say("This is not the table of this round, so nobody else has been shown it.")
    return None


def _share(
    host: GameHost, table: Table, doubts: Sequence[Doubt], *, for_advice: bool, photo: bool = False
) -> None:
    if host.round.state.over and not host.deal.game:
        rounds.next_round(host)
    host.show(table, doubts, photo=photo)
    seat = racks.seat_of(host, guard.device())
    if for_advice and racks.is_alone(host) and seat is not None:
        rack = racks.rack_of(host, seat, guard.device())
        if refereeing.is_joining(host) or not racks.may_be_theirs(host, seat, rack):
            racks.catch_up(host, seat)


class _Fix(Command):
    back: bool = False


@routes.post("/page/fix")
def fix() -> ResponseReturnValue:
    """The smallest fix of the table that was faulted, or the way back to the last legal one."""
    host, asked = evening(), read(_Fix)
    with host.acting(asked.revision) as round_:
        attempt, table = notices.last_attempt(host.deal), host.lying
        joining, stale = refereeing.is_joining(host), host.scene.table is None
    if attempt and stale and attempt.after is not None:
        table = attempt.after
    notes: Sequence[str] = ()
    if joining:
        restored = mending.restore(table, round_.rules)
        steps, notes = restored.steps, restored.notes
    elif asked.back or not attempt:
        round_.rules.check_box(table.tiles.elements())
        steps = way_to(table, round_.state.table, round_.rules)[1]
    else:
        steps = smallest_fix(attempt)
    return {"plan": staged(table, steps, round_.rules).to_json(), "notes": notes}

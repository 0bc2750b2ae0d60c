"""The table's screen, photos of the table, and the way to mend it."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from rummyscan.solver.play import commands
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.referee.verdicts import smallest_fix
from rummyscan.solver.search.stages import staged
from rummyscan.solver.search.steps import way_to
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.result import Scan
from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.screens import notices
from rummyscan.webui.screens.round import screen
from rummyscan.webui.views.quick import quick_page
from rummyscan.webui.views.round import AtRevision
from rummyscan.webui.views.scans import read_table_upload

routes = Blueprint("table", __name__)


@routes.get("/check")
def page() -> str:
    return render_template("check.html") if game_host().state.follows_turns else quick_page("check")


@routes.post("/page/table/photo")
def photo() -> ResponseReturnValue:
    """Show a photo's table to everyone. One that may be a rack goes back with a question."""
    host, revision = game_host(), request.args.get("revision", type=int)
    if revision is None:
        raise wrong("revision")
    with host.reading_a_photo():
        scan, unsure, answer = read_table_upload()
        with host.lock:
            if not (query := _query(host.state, scan)):
                host.apply(commands.ShowTable(str(scan.table), unsure, "photo", revision=revision))
            return answer | {"query": query and str(query), "screen": screen(host, guard.device())}


def _query(game: GameState, scan: Scan) -> Text | None:
    mostly_elsewhere = len(scan.tiles) > 2 * scan.table.tiles.total()
    has_sets = scan.table and not table_faults(scan.table, game.round.rules)
    if scan.looks_like_rack or not scan.table or (mostly_elsewhere and not has_sets):
        return say("This looks like a rack, so nobody else has been shown it.")
    if not game.round.could_lead_to(scan.table):
        return say("This is not the table of this round, so nobody else has been shown it.")
    return None


class _Fix(AtRevision):
    back: bool = False


@routes.post("/page/fix")
def fix() -> ResponseReturnValue:
    """The smallest fix of the table that was faulted, or the way back to the last legal one."""
    asked, game = read(_Fix), game_host().state
    asked.check()
    attempt, table, state = notices.last_attempt(game), game.seen_table, game.round.state
    if attempt and game.pending.table is None and attempt.after is not None:
        table = attempt.after
    if asked.back or not attempt:
        state.rules.check_box(table.tiles.elements())
        steps = way_to(table, state.table, state.rules)[1]
    else:
        steps = smallest_fix(attempt)
    return {"plan": staged(table, steps, state.rules).to_json(), "notes": []}

"""The round: its public routes, and the one route by which every screen sends its taps."""

from typing import Any

import msgspec
from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.play import commands
from rummyscan.solver.play.refusals import moved_on
from rummyscan.solver.play.telling import outcomes
from rummyscan.solver.referee.doubts import doubts_in
from rummyscan.solver.referee.verdicts import judge
from rummyscan.solver.text.words import worded
from rummyscan.webui import clock, guard, switching
from rummyscan.webui.host import game_host
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.screens.round import public, screen
from rummyscan.webui.screens.turn_list import editable_turns
from rummyscan.webui.seats import sender_of

routes = Blueprint("round", __name__)
_LONGEST_WAIT = 8  # seconds; a screen that hears nothing for longer says that it is not connected


class AtRevision(Struct, kw_only=True):
    """A request about the turn that its sender saw."""

    revision: int

    def check(self) -> None:
        if self.revision != game_host().state.revision:
            raise moved_on()


@routes.get("/api/round")
def show() -> ResponseReturnValue:
    return public(game_host().state)


class _Turn(AtRevision):
    table: str | None = None
    drew: bool | None = None


@routes.post("/api/round/turns")
def take_turn() -> ResponseReturnValue:
    host, asked = game_host(), read(_Turn)
    if (asked.table is None) != bool(asked.drew):
        raise wrong("table")
    with host.lock:
        before = host.state.round
        if asked.table is None:
            host.apply(commands.Draw(before.state.current, revision=asked.revision))
            return public(host.state)
        host.apply(commands.SendTable(asked.table, revision=asked.revision))
        verdict = judge(before.attempt(parse_table(asked.table)), mend=False).to_json()
        return public(host.state) | {key: verdict[key] for key in ("verdict", "faults", "penalty")}


@routes.post("/api/round/undo")
def take_back() -> ResponseReturnValue:
    host, asked = game_host(), read(AtRevision)
    with host.lock:
        host.apply(commands.Undo(revision=asked.revision))
        return public(host.state)


@routes.get("/page/round")
def news() -> ResponseReturnValue:
    host = game_host()
    host.wait_for_news(request.args.get("since"), _LONGEST_WAIT)
    return screen(host, guard.device())


@routes.post("/page/command")
def tap() -> ResponseReturnValue:
    """Carry out one tap, and answer with the sender's screen."""
    host, device = game_host(), guard.device()
    command: commands.Tap = read(commands.Tap)
    if isinstance(command, commands.Done | commands.Draw):
        host.settle()
    with host.lock:
        host.apply(command, sender_of(host, device))
    if isinstance(command, commands.ShowTable) and host.camera and host.is_watched:
        table = parse_table(command.table)
        host.camera.correct(table, doubts_in(table, command.unsure, "after"))
    return screen(host, device)


@routes.get("/page/turns")
def turns() -> ResponseReturnValue:
    state = game_host().state
    return {"revision": state.revision, "turns": editable_turns(state)}


@routes.post("/page/preview")
def preview() -> ResponseReturnValue:
    """What a repair would change, in each way that it could be meant. Nothing is changed."""
    host = game_host()
    repair: commands.Repair = read(commands.Repair)
    host.give_back_lost_time()
    ways: list[dict[str, Any]] = [
        {"command": msgspec.to_builtins(way.command), "changes": worded(way.changes)}
        for way in outcomes(host.state, repair, clock.now())
    ]
    return {"ways": ways}


@routes.post("/page/put-away")
def put_away() -> ResponseReturnValue:
    host, asked = game_host(), read(AtRevision)
    with host.lock:
        asked.check()
        switching.put_away(host)
    return screen(host, guard.device())

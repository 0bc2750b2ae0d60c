"""Thin adapters for the routes that only the first release's pages used. They keep its keys."""

from typing import Annotated, Any

import msgspec
from flask import Blueprint, current_app, request
from flask.sansio.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import MOST_PLAYERS
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.play import commands
from rummyscan.solver.play.apply import apply
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.doubts import UnsureTile, doubts_in
from rummyscan.webui import clock, photos, switching
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.live.named import NamedCameras, at_size, released_state
from rummyscan.webui.phones import MOST_JOINED, phones
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.views.scans import answer_for, rules_in_force

routes = Blueprint("legacy", __name__)


@routes.record_once
def _set_up(state: BlueprintSetupState) -> None:
    state.app.extensions["named cameras"] = NamedCameras()


def _cameras() -> NamedCameras:
    cameras: NamedCameras = current_app.extensions["named cameras"]
    return cameras


@routes.post("/api/frames/<camera>")
def named_frame(camera: str) -> ResponseReturnValue:
    with photos.opened(request.get_data()) as photo, _cameras().lock:
        watcher = _cameras().see(camera[:64], photo, rules_in_force(), household().boxes)
        state = released_state(watcher)
        scan = watcher.scan if state == "steady" else None
        return {
            "state": state,
            "version": watcher.version,
            "scan": scan and answer_for(at_size(scan, photo.size)),
            "advice": [tip.to_json() for tip in watcher.advice],
        }


@routes.get("/api/seats")
def seats() -> ResponseReturnValue:
    return {"players": phones().names}


@routes.post("/api/games/<id:game>/tally")
def tally(game: int) -> ResponseReturnValue:
    stored = household().stored_game(game)
    return read(Entry).scored(stored.playing, stored.rules)[1].to_json()


def _board(game: GameState, table: str | None, unsure: tuple[UnsureTile, ...]) -> dict[str, Any]:
    board = {"table": table, "doubts": msgspec.to_builtins(unsure)}
    return board | {"version": f"{game.revision}-{hash((table, unsure)):x}"}


def _table(game: GameState) -> dict[str, Any]:
    return _board(game, str(game.seen_table), game.pending.unsure)


def _referee(game: GameState) -> dict[str, Any]:
    state = game.round.state
    opened = [seat.opened for seat in state.seats]
    players = {"count": len(opened), "current": state.current, "opened": opened}
    return _board(game, str(state.table), game.accepted) | {"players": players}


@routes.get("/api/shared")
def news() -> ResponseReturnValue:
    host = game_host()
    with host.lock:
        rules, game = host.home.rules, switching.latest_game(host)
        return {
            "rules": f"{rules.name} {rules.colours}",
            "game": game and {"players": game.players, "round": f"{game.id}/{game.rounds_played}"},
            "table": _table(host.state),
            "referee": _referee(host.state),
            "camera": (host.camera and host.camera.state) or _cameras().state,
        }


class _Board(Struct, kw_only=True):
    table: str | None = None
    doubts: tuple[UnsureTile, ...] | None = None


@routes.put("/api/shared/table")
def share_table() -> ResponseReturnValue:
    host, asked = game_host(), read(_Board)
    with host.lock:
        if asked.table is None:
            host.commit(host.state.with_pending(table=None, unsure=()))
            return _board(host.state, None, ())
        unsure, revision = asked.doubts or (), host.state.revision
        host.apply(commands.ShowTable(asked.table, unsure, revision=revision))
        return _table(host.state)


class _Referee(_Board):
    count: Annotated[int, Meta(le=MOST_JOINED)]
    current: int
    opened: list[bool] | None = None


@routes.put("/api/shared/referee")
def share_referee() -> ResponseReturnValue:
    host, asked = game_host(), read(_Referee)
    if not 0 <= asked.current < asked.count:
        raise wrong("current")
    table = None if asked.table is None else parse_table(asked.table)
    unsure = tuple(map(UnsureTile.of, doubts_in(table or Table(), asked.doubts or (), "table")))
    said = commands.SetReferee(table, unsure, asked.current, asked.opened or [])
    with host.lock:
        state, count = host.state, min(asked.count, MOST_PLAYERS)
        if not state.game and (count != len(state.round.players) or state.round.state.over):
            state = state.succeeded_by(GameState.with_no_game(host.home.rules, count))
        host.commit(apply(state, said, clock.now()))
        return _referee(host.state)

"""The routes by which the first release's pages shared a table, as views of the round."""

import time
from typing import Annotated, Any

import msgspec
from flask import Blueprint
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import MOST_PLAYERS
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.events import Corrected
from rummyscan.webui.evening import rounds
from rummyscan.webui.evening.holder import GameHost, evening, unnamed
from rummyscan.webui.phones import MOST_JOINED
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.storage.deals import StoredRound
from rummyscan.webui.storage.scene import Unsure, doubts_in
from rummyscan.webui.views.frames import named_cameras

routes = Blueprint("shared", __name__)


def _board(host: GameHost, table: str | None, unsure: tuple[Unsure, ...]) -> dict[str, Any]:
    board = {"table": table, "doubts": msgspec.to_builtins(unsure)}
    return board | {"version": f"{host.deal.revision}-{hash((table, unsure)):x}"}


def _table(host: GameHost) -> dict[str, Any]:
    return _board(host, str(host.lying), host.scene.unsure)


def _referee(host: GameHost) -> dict[str, Any]:
    now = host.round.state
    opened = [seat.opened for seat in now.seats]
    players = {"count": len(opened), "current": now.current, "opened": opened}
    return _board(host, str(now.table), host.scene.accepted) | {"players": players}


@routes.get("/api/shared")
def news() -> ResponseReturnValue:
    host = evening()
    with host.lock:
        rules, game = host.home.rules, rounds.latest_game(host)
        return {
            "rules": f"{rules.name} {rules.colours}",
            "game": game and {"players": game.players, "round": f"{game.id}/{game.played}"},
            "table": _table(host),
            "referee": _referee(host),
            "camera": (host.camera and host.camera.state) or named_cameras().state,
        }


class _Board(Struct, kw_only=True):
    table: str | None = None
    doubts: tuple[Unsure, ...] | None = None


@routes.put("/api/shared/table")
def share_table() -> ResponseReturnValue:
    host, asked = evening(), read(_Board)
    with host.lock:
        if asked.table is None:
            host.commit(table=None, unsure=())
            return _board(host, None, ())
        table = parse_table(asked.table)
        host.show(table, doubts_in(table, asked.doubts or (), "after"))
        return _table(host)


class _Referee(_Board):
    count: Annotated[int, Meta(le=MOST_JOINED)]
    current: int
    opened: list[bool] | None = None


@routes.put("/api/shared/referee")
def share_referee() -> ResponseReturnValue:
    host, asked = evening(), read(_Referee)
    if not 0 <= asked.current < asked.count:
        raise wrong("current")
    table = None if asked.table is None else parse_table(asked.table)
    with host.lock:
        count = min(asked.count, MOST_PLAYERS)
        if not host.deal.game and (count != len(host.round.players) or host.round.state.over):
            host.begin(StoredRound(unnamed(host.home.rules, count)))
        seats = len(host.round.players)
        opened = (*(asked.opened or ()), *[False] * seats)[:seats]
        text = None if table is None else str(table)
        event = Corrected(text, asked.current % seats, opened, at=time.time())
        accepted = tuple(map(Unsure.of, doubts_in(table or Table(), asked.doubts or (), "table")))
        lying = {"table": host.scene.table, "unsure": host.scene.unsure}
        host.commit(host.round.push(event), accepted=accepted, **lying)
        return _referee(host)

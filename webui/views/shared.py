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
from rummyscan.webui.evening.holder import Evening, evening, unnamed
from rummyscan.webui.phones import MOST_JOINED
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.storage.deals import Deal
from rummyscan.webui.storage.scene import Unsure, doubts_in
from rummyscan.webui.views.frames import named_cameras

routes = Blueprint("shared", __name__)


def _board(night: Evening, table: str | None, unsure: tuple[Unsure, ...]) -> dict[str, Any]:
    board = {"table": table, "doubts": msgspec.to_builtins(unsure)}
    return board | {"version": f"{night.deal.revision}-{hash((table, unsure)):x}"}


def _table(night: Evening) -> dict[str, Any]:
    return _board(night, str(night.lying), night.scene.unsure)


def _referee(night: Evening) -> dict[str, Any]:
    now = night.round.now
    opened = [seat.opened for seat in now.seats]
    players = {"count": len(opened), "current": now.current, "opened": opened}
    return _board(night, str(now.table), night.scene.accepted) | {"players": players}


@routes.get("/api/shared")
def news() -> ResponseReturnValue:
    night = evening()
    with night.lock:
        rules, game = night.home.rules, rounds.latest_game(night)
        return {
            "rules": f"{rules.name} {rules.colours}",
            "game": game and {"players": game.players, "round": f"{game.id}/{game.played}"},
            "table": _table(night),
            "referee": _referee(night),
            "camera": (night.camera and night.camera.state) or named_cameras().state,
        }


class _Board(Struct, kw_only=True):
    table: str | None = None
    doubts: tuple[Unsure, ...] | None = None


@routes.put("/api/shared/table")
def share_table() -> ResponseReturnValue:
    night, asked = evening(), read(_Board)
    with night.lock:
        if asked.table is None:
            night.commit(table=None, unsure=())
            return _board(night, None, ())
        table = parse_table(asked.table)
        night.show(table, doubts_in(table, asked.doubts or (), "after"))
        return _table(night)


class _Referee(_Board):
    count: Annotated[int, Meta(le=MOST_JOINED)]
    current: int
    opened: list[bool] | None = None


@routes.put("/api/shared/referee")
def share_referee() -> ResponseReturnValue:
    night, asked = evening(), read(_Referee)
    if not 0 <= asked.current < asked.count:
        raise wrong("current")
    table = None if asked.table is None else parse_table(asked.table)
    with night.lock:
        count = min(asked.count, MOST_PLAYERS)
        if not night.deal.game and (count != len(night.round.players) or night.round.now.over):
            night.begin(Deal(unnamed(night.home.rules, count)))
        seats = len(night.round.players)
        opened = (*(asked.opened or ()), *[False] * seats)[:seats]
        text = None if table is None else str(table)
        event = Corrected(text, asked.current % seats, opened, at=time.time())
        accepted = tuple(map(Unsure.of, doubts_in(table or Table(), asked.doubts or (), "table")))
        lying = {"table": night.scene.table, "unsure": night.scene.unsure}
        night.commit(night.round.push(event), accepted=accepted, **lying)
        return _referee(night)

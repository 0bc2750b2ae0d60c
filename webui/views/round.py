"""The round, for programs."""

from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.play import commands
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.verdicts import judge
from rummyscan.solver.text.words import say
from rummyscan.webui.host import game_host
from rummyscan.webui.requests import read, wrong

routes = Blueprint("round", __name__)


def public(game: GameState) -> dict[str, Any]:
    """What these routes answer. With no game, the players are numbers in the reader's language."""
    state = game.round.state
    numbered = [str(say("Player {number}", number=i + 1)) for i in range(len(state.seats))]
    return {
        "revision": game.revision,
        "players": list(game.round.players) if game.game else numbered,
        "current": state.current,
        "opened": [seat.opened for seat in state.seats],
        "table": str(state.table),
        "tiles": [seat.tiles for seat in state.seats],
        "pool": state.pool,
        "out": state.out,
        "turns": len(state.turns),
    }


@routes.get("/api/round")
def show() -> ResponseReturnValue:
    return public(game_host().state)


class _AtRevision(Struct, kw_only=True):
    revision: int


class _Turn(_AtRevision):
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
    host, asked = game_host(), read(_AtRevision)
    with host.lock:
        host.apply(commands.Undo(revision=asked.revision))
        return public(host.state)

"""Scores: games, their rounds, and the CSV."""

from typing import Any

from flask import Blueprint, Response, g, render_template
from flask.typing import ResponseReturnValue

from rummyscan.solver.game.entries import Entry
from rummyscan.webui.evening import rounds, scorekeeper
from rummyscan.webui.evening.holder import evening
from rummyscan.webui.household import household
from rummyscan.webui.requests import Key, read
from rummyscan.webui.spreadsheet import as_csv
from rummyscan.webui.storage.games import Games

routes = Blueprint("scores", __name__)


def _games() -> Games:
    return Games(household().store)


@routes.get("/scores")
def games_page() -> str:
    rounds.forget_stale_round(evening())
    games, current = _games().all(), evening().game
    others = [game for game in games if not current or game.id != current.id]
    return render_template("scores.html", game=current, others=others)


@routes.get("/scores/<id:game>")
def game_page(game: int) -> str:
    stored = _games().get(game)
    return render_template("scores.html", game=stored, rules=household().for_this_box(stored.rules))


@routes.get("/scores/<id:game>.csv")
def export(game: int) -> Response:
    headers = {"Content-Disposition": f"attachment; filename=rummyscan-{game}.csv"}
    return Response(as_csv(_games().get(game), g.language), mimetype="text/csv", headers=headers)


@routes.get("/api/games/<id:game>")
def show(game: int) -> ResponseReturnValue:
    stored = _games().get(game)
    return {
        "players": stored.players,
        "rounds": [
            {"id": r.id, "entry": r.entry, "scores": r.scores, "key": r.key, "deal": r.deal}
            for r in stored.rounds
        ],
        "played": stored.played,
        "totals": stored.totals,
        "winners": stored.winners,
        "html": render_template("scoreboard.html", game=stored),
    }


@routes.post("/api/games/<id:game>/resume")
def resume(game: int) -> ResponseReturnValue:
    rounds.play_game(evening(), game)
    return {}


@routes.delete("/api/games/<id:game>")
def delete(game: int) -> ResponseReturnValue:
    host = evening()
    with host.lock:
        _games().delete(game)
        if host.deal.game == game:
            rounds.leave_game(host)
        host.announce()
    return {}


@routes.post("/api/games/<id:game>/tally")
def tally(game: int) -> ResponseReturnValue:
    stored = _games().get(game)
    return read(Entry).scored(stored.players, stored.rules)[1].to_json()


class _Added(Entry, kw_only=True):
    key: Key
    after: int | None = None


@routes.post("/api/games/<id:game>/rounds")
def add_round(game: int) -> ResponseReturnValue:
    host, asked = evening(), read(_Added)
    with host.lock, scorekeeper.by_hand(host, game) as sheet:
        sheet.add(asked, asked.key, asked.after)
    return show(game)


class _Edited(Entry, kw_only=True):
    was: dict[str, Any] | None = None


@routes.put("/api/games/<id:game>/rounds/<id:number>")
def edit_round(game: int, number: int) -> ResponseReturnValue:
    host, asked = evening(), read(_Edited)
    with host.lock, scorekeeper.by_hand(host, game) as sheet:
        sheet.edit(number, asked, asked.was)
    return show(game)


@routes.delete("/api/games/<id:game>/rounds/<id:number>")
def undo_round(game: int, number: int) -> ResponseReturnValue:
    host = evening()
    with host.lock, scorekeeper.by_hand(host, game) as sheet:
        sheet.undo(number)
    return show(game)

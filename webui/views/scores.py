"""Scores: games, their rounds, and the CSV."""

from typing import Any

from flask import Blueprint, Response, g, render_template
from flask.typing import ResponseReturnValue

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.play.commands import AddScore, EditScore
from rummyscan.webui import switching
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.requests import Key, read
from rummyscan.webui.spreadsheet import as_csv
from rummyscan.webui.storage import games
from rummyscan.webui.views.scans import stored_game
from rummyscan.webui.views.settings import box_question

routes = Blueprint("scores", __name__)


@routes.app_template_global()
def rounds_with_plays(game_id: int) -> set[int]:
    with household().store.transaction() as database:
        return games.rounds_with_plays(database, game_id)


@routes.get("/scores")
def games_page() -> str:
    current = game_host().state.game
    with household().store.transaction() as database:
        others = [game for game in games.load_all(database) if not current or game.id != current.id]
    if not (current or others) and (question := box_question()):
        return question
    return render_template("scores.html", game=current, others=others)


@routes.get("/scores/<id:game>")
def game_page(game: int) -> str:
    stored = stored_game(game)
    return render_template("scores.html", game=stored, rules=household().for_this_box(stored.rules))


@routes.get("/scores/<id:game>.csv")
def export(game: int) -> Response:
    headers = {"Content-Disposition": f"attachment; filename=rummyscan-{game}.csv"}
    return Response(as_csv(stored_game(game), g.language), mimetype="text/csv", headers=headers)


@routes.get("/api/games/<id:game>")
def show(game: int) -> ResponseReturnValue:
    stored = stored_game(game)
    return {
        "players": stored.players,
        "rounds": [
            {"id": r.id, "entry": r.entry, "scores": r.scores, "key": r.key, "deal": r.round_id}
            for r in stored.lines
        ],
        "played": stored.rounds_played,
        "totals": stored.totals,
        "winners": stored.winners,
        "html": render_template("scoreboard.html", game=stored),
    }


@routes.post("/api/games/<id:game>/resume")
def resume(game: int) -> ResponseReturnValue:
    switching.resume(game_host(), game)
    return {}


@routes.delete("/api/games/<id:game>")
def delete(game: int) -> ResponseReturnValue:
    switching.delete(game_host(), game)
    return {}


class _Added(Entry, kw_only=True):
    key: Key
    after: int | None = None


@routes.post("/api/games/<id:game>/rounds")
def add_round(game: int) -> ResponseReturnValue:
    asked = read(_Added)
    switching.score_by_hand(game_host(), game, AddScore(asked, asked.key, asked.after))
    return show(game)


class _Edited(Entry, kw_only=True):
    was: dict[str, Any] | None = None


@routes.put("/api/games/<id:game>/rounds/<id:number>")
def edit_round(game: int, number: int) -> ResponseReturnValue:
    asked = read(_Edited)
    switching.score_by_hand(game_host(), game, EditScore(number, asked, asked.was))
    return show(game)


@routes.delete("/api/games/<id:game>/rounds/<id:number>")
def undo_round(game: int, number: int) -> ResponseReturnValue:
    switching.score_by_hand(game_host(), game, EditScore(number, None))
    return show(game)

"""Games and their rounds, for programs, and the CSV."""

from typing import Any

from flask import Blueprint, Response, g, render_template
from flask.typing import ResponseReturnValue

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.rules import without_variations
from rummyscan.solver.play.commands import AddScore, EditScore
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.state import Mode
from rummyscan.webui import clock, switching
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.requests import Key, read, wrong
from rummyscan.webui.screens.round import ANIMALS
from rummyscan.webui.spreadsheet import as_csv, every_game_as_csv
from rummyscan.webui.storage import games
from rummyscan.webui.views.settings import GivenRules

routes = Blueprint("games", __name__)


class _Start(GivenRules):
    key: Key
    players: list[str] | None = None
    target: int | None = None
    animals: list[str] | None = None
    mode: Mode = "hands-free"


@routes.post("/api/games")
def start() -> ResponseReturnValue:
    asked, home = read(_Start), household()
    rules = asked.applied_to(without_variations(home.rules_of(asked.rules)))
    players = [name.strip() for name in asked.players or []]
    if not set(asked.animals or []) <= set(ANIMALS):
        raise wrong("animals")
    new = Game.new(asked.key, players, rules, asked.target or 0, clock.now())
    animals = dict(zip(players, asked.animals or [], strict=False))
    started = switching.start(game_host(), new, asked.mode, animals)
    return {"id": started, "url": f"/scores/{started}"}, 201


@routes.get("/scores/<id:game>.csv")
def export(game: int) -> Response:
    return _download(f"rummyscan-{game}.csv", as_csv(household().stored_game(game), g.language))


@routes.get("/page/every-game.csv")
def export_everything() -> Response:
    in_play = game_host().state.game_id
    with household().store.transaction() as database:
        every_game = games.load_all(database)
    sheet = every_game_as_csv(reversed(every_game), in_play, g.language)
    return _download("rummyscan-games.csv", sheet)


def _download(name: str, sheet: bytes) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(sheet, mimetype="text/csv", headers=headers)


@routes.get("/api/games/<id:game>")
def show(game: int) -> ResponseReturnValue:
    stored = household().stored_game(game)
    return {
        "players": stored.players,
        "rounds": [
            {
                "id": line.id,
                "entry": line.entry,
                "players": stored.names_of(line.places),
                "scores": [points or 0 for points in stored.points_in(line)],
                "key": line.key,
                "deal": line.round_id,
            }
            for line in stored.lines
        ],
        "played": stored.rounds_played,
        "totals": stored.totals,
        "winners": stored.winners,
        "html": render_template("parts/scoreboard.html", game=stored),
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

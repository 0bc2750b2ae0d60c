"""The front page, the rules, and starting a game."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.game.rules import (
    GAME_NAMES,
    PRESETS,
    SETTINGS,
    VARIATIONS,
    Rules,
    preset,
    with_variations,
    without_variations,
)
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.state import Mode
from rummyscan.webui import clock, switching
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.requests import Key, read, wrong
from rummyscan.webui.screens.round import ANIMALS
from rummyscan.webui.storage.settings import Settings

routes = Blueprint("settings", __name__)
_MOST_ANIMALS = 100


@routes.app_context_processor
def game_names() -> dict[str, object]:
    return {"game_names": GAME_NAMES, "presets": PRESETS}


def box_question() -> str | None:
    """The page that asks which box this is, in place of one that depends on it. It asks once."""
    if household().has_chosen:
        return None
    return render_template("game.html", settings=SETTINGS, then=request.path, game=None)


@routes.get("/")
def front() -> str:
    return render_template("front.html", game=game_host().state.game)


@routes.get("/game")
def game() -> str:
    then = request.args.get("then")
    then = then if then in ("/play", "/check", "/calibrate", "/start") else "/"
    return render_template("game.html", settings=SETTINGS, then=then, game=game_host().state.game)


@routes.get("/start")
def start_page() -> str:
    home, last = household(), game_host().state.game
    boxes = {name: without_variations(home.rules_of(name)) for name in PRESETS}
    return render_template(
        "start.html",
        boxes=boxes,
        variations=VARIATIONS,
        last=last,
        mode=game_host().state.mode if last else "hands-free",
        animals=ANIMALS,
        chosen=home.settings.get("animals", {}),
    )


class _Rules(Struct, kw_only=True):
    rules: str
    settings: dict[str, Any] | None = None
    variations: list[str] | None = None

    def applied_to(self, base: Rules) -> Rules:
        return with_variations(base.changed(self.settings or {}), self.variations or [])


class _Choice(_Rules):
    keep: bool | None = None  # that game's house rules


@routes.put("/api/rules")
def choose_rules() -> ResponseReturnValue:
    asked, home = read(_Choice), household()
    base = home.rules_of(asked.rules) if asked.keep else preset(asked.rules)
    switching.use_rules(game_host(), asked.applied_to(base))
    return asdict(home.rules)


class _Start(_Rules):
    key: Key
    players: list[str] | None = None
    target: int | None = None
    animals: list[str] | None = None
    mode: Mode = "hands-free"


@routes.post("/api/games")
def start() -> ResponseReturnValue:
    asked, home = read(_Start), household()
    rules = home.for_this_box(asked.applied_to(without_variations(home.rules_of(asked.rules))))
    players = [name.strip() for name in asked.players or []]
    if not set(asked.animals or []) <= set(ANIMALS):
        raise wrong("animals")
    new = Game.new(asked.key, players, rules, asked.target or 0, clock.now())
    chosen = dict(zip(players, asked.animals or [], strict=False))
    animals = dict([*(home.settings.get("animals", {}) | chosen).items()][-_MOST_ANIMALS:])
    started = switching.start(game_host(), new, asked.mode, Settings(animals=animals))
    return {"id": started, "url": url_for("scores.game_page", game=started)}, 201

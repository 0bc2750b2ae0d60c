"""The front page, the rules, and starting a game."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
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
from rummyscan.webui import guard
from rummyscan.webui.evening import rounds
from rummyscan.webui.evening.holder import evening
from rummyscan.webui.evening.screens import ANIMALS
from rummyscan.webui.household import household
from rummyscan.webui.requests import Key, read, wrong
from rummyscan.webui.storage.games import Games

routes = Blueprint("settings", __name__)
_MOST_ANIMALS = 100


@routes.app_context_processor
def game_names() -> dict[str, object]:
    return {"game_names": GAME_NAMES, "presets": PRESETS}


def ask_for_game() -> ResponseReturnValue | None:
    """Pages that depend on the rules ask for them first, once. A phone waits to be told."""
    if household().has_chosen or guard.device().name:
        return None
    return redirect(url_for("settings.game", then=request.path))


@routes.get("/")
def front() -> str:
    return render_template("front.html", game=evening().game)


@routes.get("/game")
def game() -> str:
    then = request.args.get("then")
    then = then if then in ("/play", "/check", "/calibrate", "/start") else "/"
    return render_template("game.html", settings=SETTINGS, then=then, game=evening().game)


@routes.get("/start")
def start_page() -> str:
    home, last = household(), evening().game
    boxes = {name: without_variations(home.rules_of(name)) for name in PRESETS}
    return render_template(
        "start.html",
        boxes=boxes,
        variations=VARIATIONS,
        last=last,
        animals=ANIMALS,
        chosen=home.recall("animals") or {},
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
    rounds.use_rules(evening(), asked.applied_to(base))
    return asdict(home.rules)


class _Start(_Rules):
    key: Key
    players: list[str] | None = None
    target: int | None = None
    animals: list[str] | None = None


@routes.post("/api/games")
def start() -> ResponseReturnValue:
    asked, home, host = read(_Start), household(), evening()
    rules = home.for_this_box(asked.applied_to(without_variations(home.rules_of(asked.rules))))
    players = [name.strip() for name in asked.players or []]
    if not set(asked.animals or []) <= set(ANIMALS):
        raise wrong("animals")
    with host.lock:
        started = Games(home.store).start(asked.key, players, rules, asked.target or 0)
        if asked.animals:
            animals = (home.recall("animals") or {}) | dict(
                zip(players, asked.animals, strict=False)
            )
            home.remember("animals", dict([*animals.items()][-_MOST_ANIMALS:]))
        rounds.play_game(host, started)
    return {"id": started, "url": url_for("scores.game_page", game=started)}, 201

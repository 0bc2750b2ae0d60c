"""The household's settings, for programs: the rules, the box's profile, and phones."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.calibration import profile_file
from rummyscan.solver.game.palette import COLOURS, FACE, MARKS
from rummyscan.solver.game.rules import Rules, preset, with_variations
from rummyscan.solver.game.scoring import check_name
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui import guard, switching
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.phones import phones
from rummyscan.webui.requests import read

routes = Blueprint("settings", __name__)


class GivenRules(Struct, kw_only=True):
    """A game by name, and the changes to it."""

    rules: str
    settings: dict[str, Any] | None = None
    variations: list[str] | None = None

    def applied_to(self, base: Rules) -> Rules:
        return with_variations(base.changed(self.settings or {}), self.variations or [])


class _Choice(GivenRules):
    keep: bool | None = None  # that game's house rules


@routes.put("/api/rules")
def choose_rules() -> ResponseReturnValue:
    asked, home = read(_Choice), household()
    base = home.rules_of(asked.rules) if asked.keep else preset(asked.rules)
    if not asked.keep and (profile := home.boxes.last_calibration) and profile.suits(base):
        base = profile.fit(base)
    switching.use_rules(game_host(), asked.applied_to(base))
    return asdict(home.rules)


class _Chosen(Struct):
    profile: dict[str, Any] | None = None


@routes.put("/api/profile")
def use_profile() -> ResponseReturnValue:
    """Keep a calibration, or with none forget every box that has one."""
    boxes = household().boxes
    if (stored := read(_Chosen).profile) is None:
        boxes.forget(*(box.number for box in boxes.shelf.boxes if box.calibration))
        game_host().announce()
    else:
        switching.use_calibration(game_host(), stored, g.language)
    return {}


@routes.get("/profile.toml")
def download_profile() -> Response:
    if (profile := household().boxes.to_download(request.args.get("box", type=int))) is None:
        raise InputError(say("There is no profile yet; calibrate first."))
    headers = {"Content-Disposition": "attachment"}
    return Response(profile_file.as_toml(profile), mimetype="application/toml", headers=headers)


@routes.get("/inks.css")
def ink_styles() -> Response:
    profile = household().profile
    colours = COLOURS | {ink: own.colour for ink, own in (profile.inks if profile else {}).items()}
    lines = [f":root {{ --face: {FACE}; }}"] + [
        f'.ink-{ink or "J"} {{ --ink: {colour}; --mark: "{MARKS[ink]}\ufe0e"; }}'
        for ink, colour in colours.items()
    ]
    if not profile:
        # A true yellow is too pale for the tile's face, so it gets a dark edge.
        lines.append(".tile.ink-y { --ink: #f5a200; --edge: .11em #6b3d00; }")
    return Response("\n".join(lines), mimetype="text/css")


class _Switch(Struct):
    on: bool


@routes.put("/api/phones")
def use_phones() -> ResponseReturnValue:
    guard.laptop_only()
    phones().switch_for_the_evening(read(_Switch).on)
    guard.keep_the_laptop_in()
    return {}


class _Joining(Struct):
    name: str


@routes.post("/api/seats")
def take_seat() -> ResponseReturnValue:
    check_name(name := read(_Joining).name.strip())
    phones().join(guard.device().token, name)
    return {}

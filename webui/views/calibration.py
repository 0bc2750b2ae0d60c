"""Calibration, and the colours that tiles are drawn in."""

from typing import Any

from flask import Blueprint, Response, g, render_template
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.calibration import learning, profile_file
from rummyscan.solver.game.palette import COLOURS, FACE, MARKS
from rummyscan.solver.play.commands import ChangeRules
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.vision.profile import Profile
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.requests import read
from rummyscan.webui.views.scans import uploaded_photo, with_preview
from rummyscan.webui.views.settings import box_question

routes = Blueprint("calibration", __name__)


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


@routes.get("/calibrate")
def calibration_page() -> ResponseReturnValue:
    return box_question() or render_template("calibrate.html")


@routes.post("/api/calibrate")
def calibrate() -> ResponseReturnValue:
    with uploaded_photo() as photo:
        result = learning.calibrate([photo], household().rules)
        answer = {
            "profile": profile_file.to_dict(result.profile.made_for(household().rules)),
            "size": photo.size,
            "report": [str(line) for line in result.report],
        }
        return with_preview(answer, photo)


class _Chosen(Struct):
    profile: dict[str, Any] | None = None


@routes.put("/api/profile")
def use_profile() -> ResponseReturnValue:
    stored, rules = read(_Chosen).profile, household().rules
    profile = None if stored is None else profile_file.from_dict(stored)
    if profile:
        profile_file.check_names(profile, g.language)
    _keep(profile.made_for(rules) if profile and not profile.games else profile)
    return {}


@routes.post("/page/profile/use")
def use_for_this_game() -> ResponseReturnValue:
    _keep(_saved().also_for(household().rules))
    return {}


def _keep(profile: Profile | None) -> None:
    """A game that is being played takes the box's inks from now on."""
    host, home = game_host(), household()
    with host.lock:
        home.save({"profile": profile_file.to_dict(profile) if profile else None})
        if profile and home.rules.name in profile.games and not home.profile:
            home.save(home.choosing(profile.fit(home.rules)))  # other inks had been chosen for it
        host.apply(ChangeRules(home.rules))
        host.announce()


def _saved() -> Profile:
    if (profile := household().profiles.saved) is None:
        raise InputError(say("There is no profile yet; calibrate first."))
    return profile


@routes.get("/profile.toml")
def download_profile() -> Response:
    headers = {"Content-Disposition": "attachment"}
    return Response(profile_file.as_toml(_saved()), mimetype="application/toml", headers=headers)

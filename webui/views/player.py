"""The player's screen, and taking a seat."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.phones import phones
from rummyscan.webui.requests import read
from rummyscan.webui.screens.round import screen
from rummyscan.webui.seats import sit_at_laptop
from rummyscan.webui.views.quick import quick_page

routes = Blueprint("player", __name__)


@routes.get("/play")
def page() -> str:
    if request.args.get("sample") or not game_host().state.follows_turns:
        return quick_page("play")
    return render_template("play.html")


@routes.get("/join")
def join_page() -> str:
    return render_template("join.html")


class _Seat(Struct):
    seat: int


@routes.post("/page/seat")
def sit() -> ResponseReturnValue:
    host, device, round_ = game_host(), guard.device(), game_host().state.round
    name = round_.players[round_.check_seat(read(_Seat).seat)]
    if guard.from_this_machine():
        sit_at_laptop(host, device, name)
    else:
        phones().join(device.token, name)
    return screen(host, guard.device())

"""Let phones in as players or as the camera, and let the laptop shut them out."""

import hashlib

import segno
from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.game.scoring import check_name
from rummyscan.solver.text import words
from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.phones import phones
from rummyscan.webui.requests import read

routes = Blueprint("phones", __name__)


class _Switch(Struct):
    on: bool


class _Joining(Struct):
    name: str


def _codes_version() -> str:
    """Changes when the codes on an open page have stopped working."""
    return hashlib.sha256(f"{phones().on} {phones().join_links}".encode()).hexdigest()[:16]


def _keeping_the_laptop_in() -> ResponseReturnValue:
    guard.remember(guard.SECRET_COOKIE, phones().secret)
    return {}


@routes.get("/phones")
def phones_page() -> str:
    camera = "camera" in request.args and guard.from_this_machine()
    links = phones().camera_links if camera else phones().join_links
    then = request.args.get("then")
    return render_template(
        "phones.html",
        on=phones().on,
        camera=camera,
        codes={link: segno.make(link).svg_data_uri(scale=6, light="#fff") for link in links},
        codes_version=_codes_version(),
        hosts=[address.host for address in phones().addresses],
        then=then if then in ("/start", "/check") else None,
    )


@routes.get("/camera")
def camera_page() -> str:
    return guard.page_for_outsiders("camera.html", words=words.sentences(g.language))


@routes.get("/page/phones")
def who_is_in() -> ResponseReturnValue:
    if guard.from_this_machine():
        phones().follow_network()
    return {
        "codes": _codes_version(),
        "joined": [{"id": phone.id, "name": phone.name} for phone in phones().joined],
        "watched": game_host().is_watched,
    }


@routes.put("/api/phones")
def use_phones() -> ResponseReturnValue:
    guard.laptop_only()
    phones().switch_for_the_evening(read(_Switch).on)
    return _keeping_the_laptop_in()


@routes.delete("/page/phones/<phone>")
def remove_phone(phone: str) -> ResponseReturnValue:
    guard.laptop_only()
    phones().remove(phone)
    return _keeping_the_laptop_in()


@routes.delete("/page/secret")
def change_secret() -> ResponseReturnValue:
    guard.laptop_only()
    phones().change_secret()
    return _keeping_the_laptop_in()


@routes.post("/api/seats")
def take_seat() -> ResponseReturnValue:
    name = read(_Joining).name.strip()
    check_name(name)
    phones().join(guard.device().token, name)
    return {}

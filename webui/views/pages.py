"""The pages, and the one route by which an open page is drawn again and sends its taps."""

import time
from typing import Annotated, Any

import msgspec
from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from rummyscan.solver.text import words
from rummyscan.solver.text.errors import InputError
from rummyscan.webui import clock, guard
from rummyscan.webui.host import game_host
from rummyscan.webui.requests import Key, decoded, status_of
from rummyscan.webui.screens.drawing import SCREENS, draw, draw_problem
from rummyscan.webui.tab import Tab
from rummyscan.webui.taps.dispatch import carry_out
from rummyscan.webui.visit import Visit

routes = Blueprint("pages", __name__)
_LONGEST_WAIT = 8  # seconds; a screen that hears nothing for longer says that it is not connected
_HEAD_START = 0.02  # seconds
_LARGEST_TAB = 2 * 1024 * 1024


def page(game: int | None = None) -> str:
    return draw(Visit(request.full_path.rstrip("?"), Tab()))


for name, (path, _) in SCREENS.items():
    routes.add_url_rule(path, name, page)
routes.add_url_rule("/scores/<id:game>", "scores", page)


@routes.get("/camera")
def camera_page() -> str:
    return guard.page_for_outsiders("camera.html", sentences=words.sentences(g.language))


class _Request(Struct):
    address: Annotated[str, Meta(pattern=r"\A/(?!/)")]
    tab: Tab
    photos: list[str] = []  # those that the browser holds
    since: str | None = None  # the version on show; the answer waits for another
    tap: dict[str, Any] | None = None
    key: Key = "none"
    fields: dict[str, str] = {}


@routes.post("/page/screen")
def screen() -> ResponseReturnValue:
    """Draw a tab's screen, after its tap or after news. An upload follows the line of JSON."""
    line, _, upload = request.get_data().partition(b"\n")
    asked = decoded(line[:_LARGEST_TAB], _Request)
    if asked.since:
        _wait_for_news(asked.since)
    visit, refusal = Visit(asked.address, asked.tab, asked.photos), None
    if asked.tap:
        visit.key, visit.fields, visit.upload = asked.key, asked.fields, upload
        try:
            carry_out(visit, asked.tap)
        except InputError as error:
            refusal = error
        visit.look()
    try:
        html = draw(visit)
    except InputError as error:
        html = draw_problem(visit, error.text)
    answer = {
        "html": html,
        "tab": visit.tab,
        "address": visit.address,
        "preview": visit.preview,
        "error": refusal and str(refusal.text),
    }
    status = status_of(refusal) if refusal else 200
    return Response(msgspec.json.encode(answer), status, mimetype="application/json")


def _wait_for_news(since: str) -> None:
    """Time running out is news too."""
    host = game_host()
    left = (host.state.round.state.deadline or 0) - clock.now()
    host.wait_for_news(since, min(_LONGEST_WAIT, left + 0.05) if left > 0 else _LONGEST_WAIT)
    time.sleep(_HEAD_START)  # or whoever tapped would wait for every other screen to be drawn

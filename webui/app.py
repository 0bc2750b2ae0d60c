"""The Flask application."""

import mimetypes
from pathlib import Path

from flask import Flask, Response, g, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter, Map

from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.webui import guard, templating, wording
from rummyscan.webui.host import GameHost
from rummyscan.webui.household import Household
from rummyscan.webui.live.camera import LiveCamera
from rummyscan.webui.phones import Listen, Phones
from rummyscan.webui.requests import status_of
from rummyscan.webui.screens.drawing import draw_problem
from rummyscan.webui.storage.store import Store
from rummyscan.webui.tab import Tab
from rummyscan.webui.views import answers, frames, games, legacy, pages, round, scans, settings
from rummyscan.webui.visit import Visit

LARGEST_REQUEST = 64 * 1024 * 1024

# Windows can register .js as plain text, and browsers then refuse to run modules.
mimetypes.add_type("text/javascript", ".js")


class _RowId(IntegerConverter):
    def __init__(self, routes: Map) -> None:
        super().__init__(routes, max=2**63 - 1)  # SQLite's largest


def create_app(data_folder: Path, listen: Listen = lambda on: []) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.extensions["household"] = home = Household(Store(data_folder))
    app.extensions["host"] = host = GameHost(home)
    app.extensions["camera"] = host.camera = LiveCamera(host)
    app.extensions["phones"] = house_phones = Phones(home, listen)
    house_phones.on_change = host.announce
    app.url_map.converters["id"] = _RowId
    templating.set_up_templates(app.jinja_env)
    app.before_request(wording.choose_language)
    app.before_request(guard.admit)
    app.after_request(guard.finish)
    app.teardown_request(wording.stop_wording)
    app.register_error_handler(InputError, lambda error: _problem(error.text, status_of(error)))
    app.register_error_handler(HTTPException, _refusal)
    for part in (answers, frames, games, legacy, pages, round, scans, settings):
        app.register_blueprint(part.routes)
    return app


def _problem(text: Text, status: int) -> ResponseReturnValue:
    if guard.wants_json():
        return jsonify(error=str(text)), status
    if not g.get("admitted"):
        return Response(f"{text}\n", status, mimetype="text/plain")
    return draw_problem(Visit(request.path, Tab()), text), status


def _refusal(error: HTTPException) -> ResponseReturnValue:
    status, reason = error.code or 500, error.description
    if isinstance(reason, Text):
        return _problem(reason, status)
    if status == 413:
        text = say("That is too large to send; use a smaller photo, or less text.")
    elif status >= 500:
        text = say("rummyscan failed, so there is no answer; its terminal says why. Try again.")
    else:
        text = say("There is no such page; go back to the start.")
    return _problem(text, status)

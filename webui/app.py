"""The Flask application."""

import mimetypes
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter, Map

from rummyscan.solver.game import explain
from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.play.refusals import ConflictError, GoneError
from rummyscan.solver.text import words
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import LANGUAGES, Text, say
from rummyscan.webui import guard
from rummyscan.webui.host import GameHost
from rummyscan.webui.household import Household, household
from rummyscan.webui.phones import Listen, Phones, phones
from rummyscan.webui.screens.round import rule_facts
from rummyscan.webui.storage.store import StorageError, Store
from rummyscan.webui.views import (
    advice,
    answers,
    calibration,
    frames,
    legacy,
    player,
    quick,
    review,
    scans,
    scores,
    settings,
    table,
    tally,
)
from rummyscan.webui.views import phones as phone_views
from rummyscan.webui.views import round as round_views

LARGEST_REQUEST = 64 * 1024 * 1024
LANGUAGE_COOKIE = "rummyscan-language"
_VIEWS = [
    advice,
    answers,
    calibration,
    phone_views,
    player,
    review,
    round_views,
    scans,
    frames,
    scores,
    settings,
    legacy,
    quick,
    table,
    tally,
]
_STATUS = {GoneError: 404, ConflictError: 409, StorageError: 507}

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
    app.extensions["phones"] = house_phones = Phones(home, listen)
    house_phones.on_change = host.announce
    app.url_map.converters["id"] = _RowId
    app.jinja_env.globals.update(say=say, explain=explain, rule_facts=rule_facts)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.before_request(_choose_language)
    app.before_request(guard.admit)
    app.after_request(guard.finish)
    app.teardown_request(lambda _: g.pop("wording", ExitStack()).close())
    app.context_processor(_for_every_page)
    app.register_error_handler(InputError, lambda e: _problem(e.text, _STATUS.get(type(e), 422)))
    app.register_error_handler(HTTPException, _refusal)
    for part in _VIEWS:
        app.register_blueprint(part.routes)
    return app


def _choose_language() -> None:
    if (chosen := request.args.get("language")) in LANGUAGES and chosen:
        guard.remember(LANGUAGE_COOKIE, chosen)
    browsers = (tag[:2].lower() for tag in request.accept_languages.values())
    wishes = [chosen, request.cookies.get(LANGUAGE_COOKIE), *browsers, "en"]
    g.language = next(language for language in wishes if language in LANGUAGES)
    profile = household().profile
    g.wording = ExitStack()
    inks = profile.names_in(g.language) if profile else None
    g.wording.enter_context(words.speaking(g.language, inks, codes=False))


def _for_every_page() -> dict[str, Any]:
    home = household()
    seat = guard.device().name
    return {
        "home": home,
        "languages": LANGUAGES,
        "seat": seat,
        "for_scripts": {
            "words": words.sentences(g.language),
            "inks": {ink: words.spoken(ink) for ink in Ink},
            "phones": phones().on,
            "laptop": guard.from_this_machine(),
        },
    }


def _problem(text: Text, status: int) -> ResponseReturnValue:
    if guard.wants_json():
        return jsonify(error=str(text)), status
    if not g.get("admitted"):
        return Response(f"{text}\n", status, mimetype="text/plain")
    return render_template("problem.html", problem=text), status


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

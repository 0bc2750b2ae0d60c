"""Read photos. Pictures stay in memory, and only for their request."""

import base64
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from PIL import Image

from rummyscan.solver.game.rules import Rules, preset
from rummyscan.solver.play.game import Game
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.text.words import say
from rummyscan.vision.drawing import as_jpeg
from rummyscan.vision.input.photos import Photo, open_photo
from rummyscan.vision.result import Scan
from rummyscan.vision.scanner import scan_photo
from rummyscan.webui.household import household
from rummyscan.webui.storage import games

routes = Blueprint("scans", __name__)

# A large photo takes hundreds of megabytes to decode, so few are open at once.
_AT_ONCE = threading.Semaphore(2)


def stored_game(game_id: int) -> Game:
    with household().store.transaction() as database:
        return games.load(database, game_id)


def rules_in_force() -> Rules:
    """The household's rules, unless the request is for a sample or for a stored game."""
    home = household()
    if sample := request.args.get("sample"):
        return preset(sample)
    if game := request.args.get("game", type=int):
        return home.for_this_box(stored_game(min(abs(game), 2**62)).rules)
    return home.rules


@contextmanager
def uploaded_photo() -> Iterator[Photo]:
    body = request.get_data()
    with _AT_ONCE:
        yield open_photo(body)


def with_preview(answer: dict[str, Any], photo: Photo) -> dict[str, Any]:
    """Add a picture to show, for a browser that could not open the file itself."""
    if "preview" in request.args:
        jpeg = base64.b64encode(as_jpeg(Image.fromarray(photo.picture))).decode()
        answer["preview"] = f"data:image/jpeg;base64,{jpeg}"
    return answer


def for_page(scan: Scan) -> dict[str, Any]:
    answer, racked = scan.to_json(), set(scan.as_rack())
    for seen, entry in zip(scan.tiles, answer["tiles"], strict=True):
        entry["in_rack_photo"] = seen in racked
        entry["others"] = [tile and str(tile) for tile in seen.other_readings]
    return answer | {"looks_like_rack": scan.looks_like_rack}


def read_upload() -> tuple[Scan, dict[str, Any]]:
    """The scan of the request's photo, and the answer that tells its sender about it."""
    profile = None if "sample" in request.args else household().profiles.for_game(rules_in_force())
    with uploaded_photo() as photo:
        every_rack = "every_rack" in request.args
        result = scan_photo(photo, rules_in_force(), profile, every_rack=every_rack)
        result.require_tiles(say("that photo"))
        return result, with_preview(for_page(result), photo)


def read_table_upload() -> tuple[Scan, tuple[UnsureTile, ...], dict[str, Any]]:
    """The same for a photo of the table, with the doubts that could change a verdict on it."""
    scan, answer = read_upload()
    unsure = tuple(map(UnsureTile.of, scan.doubts_in(scan.rows_at("table"), "after")))
    return scan, unsure, answer | {"unsure": msgspec.to_builtins(unsure)}


@routes.post("/api/scan")
def scan() -> ResponseReturnValue:
    return read_upload()[1]


@routes.get("/samples/<name>.jpg")
def sample(name: str) -> Response:
    for file in files("rummyscan.samples").iterdir():
        if file.name == f"{name}.jpg":
            return Response(file.read_bytes(), mimetype="image/jpeg")
    abort(404)

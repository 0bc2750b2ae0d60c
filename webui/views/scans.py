"""Read photos, for programs."""

from importlib.resources import files
from typing import Any

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from rummyscan.calibration import learning, profile_file
from rummyscan.solver.game.rules import Rules, preset
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.result import Scan
from rummyscan.webui import photos
from rummyscan.webui.household import household

routes = Blueprint("scans", __name__)


def rules_in_force() -> Rules:
    """The household's rules, unless the request is for a sample or for a stored game."""
    home = household()
    if sample := request.args.get("sample"):
        return preset(sample)
    if game := request.args.get("game", type=int):
        return home.stored_game(min(abs(game), 2**62)).rules
    return home.rules


def _with_preview(answer: dict[str, Any], photo: Photo) -> dict[str, Any]:
    return answer | ({"preview": photos.preview_of(photo)} if "preview" in request.args else {})


def answer_for(scan: Scan) -> dict[str, Any]:
    answer, racked = scan.to_json(), set(scan.as_rack())
    for seen, entry in zip(scan.tiles, answer["tiles"], strict=True):
        entry["in_rack_photo"] = seen in racked
        entry["others"] = [tile and str(tile) for tile in seen.other_readings]
    return answer | {"looks_like_rack": scan.looks_like_rack}


@routes.post("/api/scan")
def scan() -> ResponseReturnValue:
    rules = rules_in_force()
    profiles = [] if "sample" in request.args else household().boxes.profiles
    with photos.opened(request.get_data()) as photo:
        result = photos.scanned(photo, rules, profiles, every_rack="every_rack" in request.args)
        return _with_preview(answer_for(result), photo)


@routes.post("/api/calibrate")
def calibrate() -> ResponseReturnValue:
    with photos.opened(request.get_data()) as photo:
        result = learning.calibrate([photo], household().rules)
        answer = {
            "profile": profile_file.to_dict(result.profile.made_for(household().rules)),
            "size": photo.size,
            "report": [str(line) for line in result.report],
        }
        return _with_preview(answer, photo)


@routes.get("/samples/<name>.jpg")
def sample(name: str) -> Response:
    for file in files("rummyscan.samples").iterdir():
        if file.name == f"{name}.jpg":
            return Response(file.read_bytes(), mimetype="image/jpeg")
    abort(404)

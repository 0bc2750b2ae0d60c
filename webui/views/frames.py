"""A live camera's frames, its picture, and the few taps that hands-free play may need."""

from typing import Annotated

from flask import Blueprint, Response, abort, current_app, request
from flask.sansio.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct
from PIL import Image

from rummyscan.solver.referee.following.observations import HOURS
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.vision.drawing import as_jpeg
from rummyscan.vision.live.framing import wanted_width
from rummyscan.vision.live.overlay import is_a_play_area
from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.household import household
from rummyscan.webui.live.camera import LiveCamera
from rummyscan.webui.requests import read
from rummyscan.webui.screens.round import screen
from rummyscan.webui.views.round import AtRevision
from rummyscan.webui.views.scans import uploaded_photo

routes = Blueprint("frames", __name__)

LARGEST_FRAME = 8 * 1024 * 1024
_BUSY_WAIT, _CALM_WAIT = 60, 110  # milliseconds between frames
_ABOUT_FRAMING = {
    *("too-dark", "too-far", "too-low", "too-slow", "blurred", "glare", "cut-off", "no-colour")
}
_Share = Annotated[float, Meta(ge=0, le=1)]
_Corner = tuple[_Share, _Share]


@routes.record_once
def _set_up(state: BlueprintSetupState) -> None:
    host = state.app.extensions["host"]
    host.camera = state.app.extensions["camera"] = LiveCamera(host)


def live_camera() -> LiveCamera:
    camera: LiveCamera = current_app.extensions["camera"]
    return camera


@routes.post("/page/frames")
def live_frame() -> ResponseReturnValue:
    """Take a frame. A camera's link may do nothing else, so it is told nothing of the game."""
    request.max_content_length = LARGEST_FRAME
    camera = live_camera()
    with uploaded_photo() as photo, camera.lock:
        camera.see(request.args.get("camera", "")[:64], photo.picture, _angle())
        watcher = camera.watcher
        return {
            "state": watcher.state,
            "advice": [tip.to_json() for tip in watcher.advice if tip.code in _ABOUT_FRAMING],
            "width": wanted_width(watcher.scan, photo.size),
            "wait": _CALM_WAIT if watcher.state in ("steady", "dark") else _BUSY_WAIT,
        }


def _angle() -> int | None:
    angle = request.args.get("angle", type=int)
    return angle if angle in (0, 90, 180, 270) else None


@routes.get("/page/picture.jpg")
def live_picture() -> Response:
    if (picture := live_camera().public_picture()) is None:
        abort(404, say("No camera is watching the table; start one."))
    return Response(as_jpeg(Image.fromarray(picture)), mimetype="image/jpeg")


@routes.get("/page/picture.json")
def live_rows() -> ResponseReturnValue:
    return live_camera().public_rows()


def _news() -> ResponseReturnValue:
    game_host().announce()
    return screen(game_host(), guard.device())


class _Remarks(Struct):
    quiet: bool


@routes.post("/page/hands-free/remarks")
def switch_remarks() -> ResponseReturnValue:
    household().save({"quiet": read(_Remarks).quiet})
    return _news()


class _Seat(AtRevision):
    seat: int


@routes.post("/page/hands-free/played")
def who_played() -> ResponseReturnValue:
    host, asked = game_host(), read(_Seat)
    with host.lock:
        asked.check()
        live_camera().hands_free.answer(host.state.round.check_seat(asked.seat))
    return _news()


class _Side(Struct):
    seat: int
    hour: Annotated[float, Meta(ge=0, le=HOURS)]


@routes.post("/page/hands-free/side")
def take_side() -> ResponseReturnValue:
    host, asked = game_host(), read(_Side)
    with host.lock:
        round_, seating = host.state.round, live_camera().hands_free.seating
        if not seating.seat(round_.players, round_.check_seat(asked.seat), asked.hour):
            raise InputError(say("Somebody sits there already; tap a little further round."))
    return _news()


@routes.post("/page/hands-free/sides")
def set_sides_again() -> ResponseReturnValue:
    with game_host().lock:
        live_camera().hands_free.seating.start_again(game_host().state.round.players)
    return _news()


class _Area(Struct):
    corners: tuple[_Corner, _Corner, _Corner, _Corner] | None


@routes.post("/page/hands-free/area")
def mark_play_area() -> ResponseReturnValue:
    """Set the play area's corners. With none, it is learnt again."""
    corners = read(_Area).corners
    if corners and not is_a_play_area(corners):
        raise InputError(say("That area has no room for tiles; drag its corners further apart."))
    with game_host().lock:
        live_camera().hands_free.seating.mark_play_area(corners)
    return _news()

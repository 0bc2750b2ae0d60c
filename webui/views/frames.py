"""A live camera's frames, its picture, and the few taps that hands-free play may need."""

from typing import Annotated, Any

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
from rummyscan.webui.evening import screens
from rummyscan.webui.evening.holder import GameHost, evening
from rummyscan.webui.household import household
from rummyscan.webui.live.camera import LiveCamera
from rummyscan.webui.live.named import NamedCameras, at_size, released_state
from rummyscan.webui.phones import Device
from rummyscan.webui.requests import read
from rummyscan.webui.views.round import Command, SeatCommand, command
from rummyscan.webui.views.scans import for_page, rules_in_force, uploaded_photo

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
    host = state.app.extensions["evening"]
    host.camera = LiveCamera(host)
    state.app.extensions |= {"camera": host.camera, "named cameras": NamedCameras()}


def live_camera() -> LiveCamera:
    camera: LiveCamera = current_app.extensions["camera"]
    return camera


def named_cameras() -> NamedCameras:
    cameras: NamedCameras = current_app.extensions["named cameras"]
    return cameras


@screens.part("camera")
def _for_screens(host: GameHost, device: Device) -> dict[str, Any] | None:
    return live_camera().for_screens()


@routes.post("/page/frames")
def live_frame() -> ResponseReturnValue:
    """A camera's link may do nothing else, so the answer says nothing of the game."""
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


class _Switch(Command):
    on: bool | None = None
    quiet: bool | None = None


@routes.post("/page/hands-free")
@command(_Switch)
def switch(host: GameHost, asked: _Switch) -> None:
    live_camera().hands_free.switch(on=asked.on, quiet=asked.quiet)
    host.announce()


@routes.post("/page/hands-free/played")
@command(SeatCommand)
def who_played(host: GameHost, asked: SeatCommand) -> None:
    live_camera().hands_free.answer(host.round.check_seat(asked.seat))
    host.announce()


class _Side(SeatCommand):
    hour: Annotated[float, Meta(ge=0, le=HOURS)]


@routes.post("/page/hands-free/side")
@command(_Side)
def take_side(host: GameHost, asked: _Side) -> None:
    seat = host.round.check_seat(asked.seat)
    if not live_camera().hands_free.seating.seat(host.round.players, seat, asked.hour):
        raise InputError(say("Somebody sits there already; tap a little further round."))
    host.announce()


@routes.post("/page/hands-free/sides")
@command(Command)
def set_sides_again(host: GameHost, _: Command) -> None:
    live_camera().hands_free.seating.start_again(host.round.players)
    host.announce()


class _Area(Struct):
    corners: tuple[_Corner, _Corner, _Corner, _Corner] | None


@routes.post("/page/hands-free/area")
def mark_play_area() -> ResponseReturnValue:
    """It is no part of a turn, so it needs no revision. With no corners, it is learnt again."""
    corners, host = read(_Area).corners, evening()
    if corners and not is_a_play_area(corners):
        raise InputError(say("That area has no room for tiles; drag its corners further apart."))
    with host.lock:
        live_camera().hands_free.seating.mark_play_area(corners)
        host.announce()
        return screens.screen(host, guard.device())


@routes.post("/api/frames/<camera>")
def named_frame(camera: str) -> ResponseReturnValue:
    cameras = named_cameras()
    with uploaded_photo() as photo, cameras.lock:
        watcher = cameras.see(camera[:64], photo, rules_in_force(), household().profile)
        state = released_state(watcher)
        scan = watcher.scan if state == "steady" else None
        return {
            "state": state,
            "version": watcher.version,
            "scan": scan and for_page(at_size(scan, photo.size)),
            "advice": [tip.to_json() for tip in watcher.advice],
        }

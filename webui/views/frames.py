"""A live camera's frames, and its picture."""

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from PIL import Image

from rummyscan.solver.text.words import say
from rummyscan.vision.drawing import as_jpeg
from rummyscan.vision.live.framing import wanted_width
from rummyscan.webui import photos
from rummyscan.webui.live.camera import live_camera

routes = Blueprint("frames", __name__)

LARGEST_FRAME = 8 * 1024 * 1024
_BUSY_WAIT, _CALM_WAIT = 60, 110  # milliseconds between frames
_ABOUT_FRAMING = {
    *("too-dark", "too-far", "too-low", "too-slow", "blurred", "glare", "cut-off", "no-colour")
}


@routes.post("/page/frames")
def live_frame() -> ResponseReturnValue:
    """Take a frame. A camera's link may do nothing else, so it is told nothing of the game.

    A frame that names a `hint` is only searched for that hint's rack.
    """
    request.max_content_length = LARGEST_FRAME
    camera = live_camera()
    with photos.opened(request.get_data()) as photo, camera.lock:
        if "hint" in request.args:
            camera.see_rack(request.args["hint"], photo.picture)
            return {"advice": [], "width": photo.size[0], "wait": _CALM_WAIT}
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

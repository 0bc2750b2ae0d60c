"""Frames from a webcam or a video file, through OpenCV."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2

from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.files import cannot_read
from rummyscan.solver.text.words import say, together
from rummyscan.vision.arrays import Picture

FRAMES_A_SECOND = 10  # at most, of a video's own time
_WHOLE = 0.9  # of its stated length, which some formats only estimate
_SILENT = 0  # OpenCV's log level
Frame = tuple[float, Picture]  # the seconds since the start, and the picture


class CameraStoppedError(InputError):
    """A camera that was working gives no more frames."""


def _open(source: int | str) -> cv2.VideoCapture:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # quiet
    logging: Any = getattr(cv2.utils, "logging", cv2)  # older releases have it at the top
    logging.setLogLevel(_SILENT)
    return cv2.VideoCapture(source)


def video_frames(path: Path) -> Iterator[Frame]:
    try:
        path.open("rb").close()
    except OSError as error:
        raise cannot_read(path, error) from None
    capture = _open(str(path.resolve()))
    rate, stated = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
    step = 1 / rate if 0 < rate <= 240 else 1 / 30
    number, at, given = 0, -step, -1.0
    try:
        while capture.grab():
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            number, at = number + 1, stamp if stamp > at else at + step
            if at - given > 0.9 / FRAMES_A_SECOND and (frame := capture.retrieve()[1]) is not None:
                given = at
                yield at, cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
    finally:
        capture.release()
    if not number:
        raise InputError(say("{path} cannot be played as a video; try an MP4 file.", path=path))
    if rate > 0 and max(number, at * rate) + 2 < _WHOLE * stated:
        raise InputError(
            say(
                "{path} is cut short: it stops after {seconds} of its {whole} seconds; "
                "copy it again.",
                path=path,
                seconds=round(at + step, 1),
                whole=round(stated / rate, 1),
            )
        )


def _cannot_open(number: int) -> InputError:
    problem = say(
        "Camera {number} cannot be opened; plug it in, allow access to it and close other "
        "programs that use it, or try another number.",
        number=number,
    )
    on_a_mac = say(
        "The first try always fails while macOS asks for permission; allow it, and run this again."
    )
    return InputError(together(problem, on_a_mac) if sys.platform == "darwin" else problem)


def camera_frames(number: int, began: float) -> Iterator[Frame]:
    """Yield a webcam's newest frame; those that arrive while the last is being read are dropped.

    `began` is the time, on the monotonic clock, from which seconds are counted.
    """
    capture = _open(number)
    if not capture.isOpened():
        raise _cannot_open(number)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    newest: list[Picture] = []
    arrived, stopped = threading.Condition(), threading.Event()

    def keep_reading() -> None:
        while not stopped.is_set():
            frame = capture.read()[1]
            with arrived:
                if frame is None:
                    stopped.set()
                else:
                    newest[:] = [frame]
                arrived.notify()
        capture.release()

    reading = threading.Thread(target=keep_reading, daemon=True)
    reading.start()
    try:
        while True:
            with arrived:
                arrived.wait_for(lambda: newest or stopped.is_set(), timeout=10)
                if not newest:
                    problem = say("The camera stopped; plug it back in and start again.")
                    raise CameraStoppedError(problem)
                frame = newest.pop()
            yield time.monotonic() - began, cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
            time.sleep(1 / FRAMES_A_SECOND / 2)
    finally:
        stopped.set()
        reading.join(timeout=1)

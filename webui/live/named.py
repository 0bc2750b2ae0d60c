"""Cameras that a script names itself. They are read, and have no part in the round."""

import threading
import time
from dataclasses import replace

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.live.watcher import Watcher
from rummyscan.vision.result import Scan, SeenTile
from rummyscan.webui.known_boxes import KnownBoxes

MOST_CAMERAS = 8
_SILENCE = 4  # seconds
_A_FRAME = 0.1  # seconds; a script sends its frames as fast as it likes


class NamedCameras:
    """A watcher for each of the cameras that were last used."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._cameras: dict[str, tuple[Watcher, float]] = {}
        self._last: tuple[str | None, float] = None, 0

    @property
    def state(self) -> str | None:
        """That of the last frame from any of them, if it has just come."""
        state, when = self._last
        return state if time.monotonic() - when < _SILENCE else None

    def see(self, name: str, photo: Photo, rules: Rules, boxes: KnownBoxes) -> Watcher:
        watcher, at = self._cameras.pop(name, (Watcher(rules), 0))
        self._cameras[name] = watcher, at + _A_FRAME  # the most recently used comes last
        if len(self._cameras) > MOST_CAMERAS:
            del self._cameras[next(iter(self._cameras))]
        watcher.use(rules, boxes.profiles, boxes.edition)
        watcher.see(photo.picture, at)
        self._last = released_state(watcher), time.monotonic()
        return watcher


def released_state(watcher: Watcher) -> str:
    return "changing" if watcher.state == "dark" else watcher.state


def at_size(scan: Scan, size: tuple[int, int]) -> Scan:
    """A very large frame is watched at a smaller size than it was sent."""
    scale = np.divide(size, scan.size)

    def scaled(seen: SeenTile) -> SeenTile:
        return replace(seen, corners=tuple(map(tuple, (np.array(seen.corners) * scale).tolist())))

    return replace(scan, rows=tuple(tuple(map(scaled, row)) for row in scan.rows), size=size)

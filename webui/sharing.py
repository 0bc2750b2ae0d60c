"""What phones see alike: the table now, and the referee's record of the round."""

import secrets
import threading
import time
from typing import Any

_CAMERA_SILENCE = 4  # seconds


class Shared:
    """Each part has a version, by which a page knows whether it has seen it."""

    def __init__(self) -> None:
        self._parts: dict[str, dict[str, Any]] = {}
        self._round: object = None
        self._lock = threading.Lock()
        self._camera: tuple[str | None, float] = None, 0

    @property
    def camera(self) -> str | None:
        """The state of the live camera's last frame, while one is running."""
        state, when = self._camera
        return state if time.monotonic() - when < _CAMERA_SILENCE else None

    def saw_frame(self, state: str) -> None:
        self._camera = state, time.monotonic()

    def during(self, this_round: object) -> dict[str, dict[str, Any]]:
        """Every part. A new round starts from a bare table."""
        with self._lock:
            if self._round not in (None, this_round):
                self._parts = {"table": _versioned({"table": "", "doubts": []})}
            self._round = this_round
            return dict(self._parts)

    def put(self, this_round: object, part: str, value: dict[str, Any]) -> dict[str, Any]:
        self.during(this_round)
        with self._lock:
            self._parts[part] = _versioned(value)
            return self._parts[part]


def _versioned(value: dict[str, Any]) -> dict[str, Any]:
    return {**value, "version": secrets.token_hex(8)}

"""The time of day, and the breaks in it: the laptop slept, or its clock was set."""

import threading
import time

AN_EVENING = 6 * 3600  # seconds
_BEAT, _LONGEST_SILENCE = 0.5, 4


def now() -> float:
    """The time that commands and frames are stamped with."""
    return time.time()


def is_tonight(at: float) -> bool:
    return time.time() - at < AN_EVENING


class Heartbeat:
    """Reads the clock twice a second. Time that passes between two readings is nobody's turn.

    A monotonic clock would not do, since on Windows it runs on while the laptop sleeps.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: float | None = None
        self._breaks = 0

    def breaks(self) -> int:
        """How many there have been. The first call starts the beat."""
        with self._lock:
            last, self._last = self._last, time.time()
            if last is None:
                threading.Thread(target=self._beat, daemon=True).start()
            elif not -_BEAT < self._last - last < _LONGEST_SILENCE:
                self._breaks += 1
            return self._breaks

    def _beat(self) -> None:
        while True:
            time.sleep(_BEAT)
            self.breaks()


heartbeat = Heartbeat()

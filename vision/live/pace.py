"""Notice when frames stop, or come too slowly for an arm to be seen."""

from collections import deque

from rummyscan.solver.text.words import say
from rummyscan.vision.result import Tip

TOO_SLOW = Tip("too-slow", say("The picture is too slow to count tiles. Move nearer to the Wi-Fi."))
_SLOWEST, _QUICK_ENOUGH = 2.5, 2.8  # frames a second; between the two, the verdict stays
_STOPPED, _JUDGED_OVER = 4, 6  # seconds


class Pace:
    """The times of a camera's recent frames."""

    def __init__(self) -> None:
        self.is_slow = False
        self.has_resumed = False  # the last frame came after a stop
        self._times: deque[float] = deque()

    def see(self, at: float) -> None:
        times = self._times
        self.has_resumed = bool(times) and at - times[-1] > _STOPPED
        if self.has_resumed:
            times.clear()
        times.append(at)
        while len(times) > 1 and at - times[1] >= _JUDGED_OVER:
            times.popleft()
        if at - times[0] >= _JUDGED_OVER:
            rate = (len(times) - 1) / (at - times[0])
            self.is_slow = rate < (_QUICK_ENOUGH if self.is_slow else _SLOWEST)

"""The search for a rack that is held up to a camera, for one hint. No screen is shown it."""

from collections import Counter
from collections.abc import Callable

from rummyscan.solver.game.tiles import Row, Tile, in_order
from rummyscan.vision.arrays import Picture
from rummyscan.vision.live.held_up import held_up
from rummyscan.vision.result import Scan
from rummyscan.webui import clock

_LONGEST_SEARCH, _PUTTING_DOWN = 40, 10  # seconds
_BETWEEN_READINGS = 0.3  # seconds, or the referee would get too few frames to count by
_WHOLE, _IN_PART = 2, 5  # how often a rack must be read alike, if it has the right count or not
_PUT_DOWN = 2  # readings in a row without it


class RackSearch:
    """Reads frames until one rack has been seen the same way several times.

    `key` names the press of the bulb. `counts` are the sizes that the rack may have, if known.
    """

    def __init__(
        self, key: str, read: Callable[[Picture], Scan], counts: range | None, table: Counter[Tile]
    ) -> None:
        self.key = key
        self.rack: Row | None = None
        self.is_unsure = False
        self._read, self._counts, self._table = read, counts, table
        self._readings = Counter[Row]()
        self._before: Scan | None = None
        self._ends = clock.now() + _LONGEST_SEARCH
        # For the table's camera and any other: when it was last read, and whether it saw the rack.
        self._last: dict[bool, tuple[float, bool]] = {}
        self._times_gone = 0

    @property
    def is_over(self) -> bool:
        """Once the rack has been put down, the same tiles on the table are a play."""
        return clock.now() > self._ends or self._times_gone >= _PUT_DOWN

    def see(self, picture: Picture, before: Picture | None = None) -> bool:
        """Take a frame, and say if the rack is in it. `before` is the table, without the rack."""
        at, shows_it = self._last.get(before is None, (0, False))
        if not self.is_over and clock.now() - at >= _BETWEEN_READINGS:
            shows_it = self._shows_it(picture, before)
            self._last[before is None] = clock.now(), shows_it
            if self.rack and before is not None:
                self._times_gone = 0 if shows_it else self._times_gone + 1
        return shows_it and not self.is_over

    def _shows_it(self, picture: Picture, before: Picture | None) -> bool:
        if before is not None and self._before is None:
            self._before = self._read(before)
        seen = held_up(self._read(picture), None if before is None else self._before)
        rack = in_order(each.tile for each in seen)
        is_whole = bool(self._counts and len(rack) in self._counts)
        is_on_a_rack = any(each.place == "rack" for each in seen)
        if not (is_on_a_rack or (is_whole and Counter(rack) - self._table)):
            return False
        self._readings[rack] += 1
        is_sure = (is_whole or not self._counts) and not any(each.unsure for each in seen)
        if self.rack is None and self._readings[rack] >= (_WHOLE if is_sure else _IN_PART):
            self.rack, self.is_unsure = rack, not is_sure
            self._ends = clock.now() + _PUTTING_DOWN
        return True

"""Which side of the picture each player sits on, and where they have marked the play area."""

import time
from collections.abc import Sequence

from rummyscan.solver.referee.following.observations import HOURS
from rummyscan.solver.referee.following.seats import is_free
from rummyscan.webui.clock import is_tonight
from rummyscan.webui.household import Household

Corners = Sequence[tuple[float, float]]  # in shares of the picture's width and height


class Seating:
    """The players' sides. They are kept by name, so they outlast a rematch and a restart.

    By the next evening they are forgotten, since the camera then stands somewhere else.
    """

    def __init__(self, home: Household) -> None:
        self._home = home
        self.asked_for = False  # to be set again, though the round has begun

    def hours(self, players: Sequence[str]) -> list[float | None]:
        kept = self._home.settings.get("sides")
        hours = kept["hours"] if kept and is_tonight(kept["at"]) else {}
        return [hours.get(name) for name in players]

    @property
    def play_area(self) -> Corners | None:
        kept = self._home.settings.get("play_area")
        return kept["corners"] if kept and is_tonight(kept["at"]) else None

    def mark_play_area(self, corners: Corners | None) -> None:
        marked = None if corners is None else list(corners)
        self._home.save({"play_area": {"version": 1, "at": time.time(), "corners": marked}})

    def turn(self, players: Sequence[str], by: float) -> None:
        """Turn the seats with the picture, by so many hours."""
        self.keep(players, [None if h is None else (h + by) % HOURS for h in self.hours(players)])
        self.mark_play_area(None)

    def keep(self, players: Sequence[str], hours: Sequence[float | None]) -> None:
        named = dict(zip(players, hours, strict=True))
        self._home.save({"sides": {"version": 1, "at": time.time(), "hours": named}})
        self.asked_for &= None in hours

    def seat(self, players: Sequence[str], seat: int, hour: float) -> bool:
        """Give a player that side, and say whether it was free."""
        hours = self.hours(players)
        if not is_free(hour, [own for other, own in enumerate(hours) if other != seat]):
            return False
        hours[seat] = hour % HOURS
        self.keep(players, hours)
        return True

    def start_again(self, players: Sequence[str]) -> None:
        self.asked_for = True
        self.keep(players, [None] * len(players))

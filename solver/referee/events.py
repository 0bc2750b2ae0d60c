"""What can happen in a round. These are stored, so tiles are in the notation and names are fixed.

`at` is in seconds, on whichever clock the caller keeps.
"""

from typing import Any, Literal

from msgspec import Struct


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="event"):
    at: float = 0


class Played(_Event, frozen=True, tag="played"):
    """A legal play. In every event that closes a turn, seats that were skipped have drawn."""

    seat: int
    table: str


class Drew(_Event, frozen=True, tag="drew"):
    """The turn passed with nothing laid."""

    seat: int
    took_discard: bool = False  # in gin


class Mistake(_Event, frozen=True, tag="mistake"):
    """The turn was closed on `table`, which is not legal and goes back."""

    seat: int
    table: str


class RanOutOfTime(_Event, frozen=True, tag="late"):
    seat: int


class Corrected(_Event, frozen=True, tag="corrected"):
    """The players say how things really stand. Whatever is None stays as it was."""

    table: str | None = None
    current: int | None = None
    opened: tuple[bool, ...] | None = None
    tiles: tuple[int, ...] | None = None
    exact: bool | None = None  # False when draws go unseen, so that a count may be wrong


class Ended(_Event, frozen=True, tag="ended"):
    """The players say that the round is over, with somebody out or not."""

    out: int | None = None


class Undone(_Event, frozen=True, tag="undone"):
    """Takes back the last of the events above."""


class RackSeen(_Event, frozen=True, tag="rack"):
    seat: int
    tiles: str | None  # None forgets the rack


class RackChanged(_Event, frozen=True, tag="rack-changed"):
    """A player names a tile that they drew, or one that they gave back."""

    seat: int
    drew: str | None = None
    gave: str | None = None


class Counted(_Event, frozen=True, tag="counted"):
    """The value of a leftover rack, given in place of its tiles."""

    seat: int
    total: int | None


class Declared(_Event, frozen=True, tag="declared"):
    """What the players vouch for at the tally, where the round did not see it."""

    melded: int | None = None
    one_go: bool | None = None
    laid: int | None = None
    agreed: tuple[int, ...] = ()  # seats whose count of tiles was confirmed


class Trusted(_Event, frozen=True, tag="trusted"):
    """The seats whose counts the camera can vouch for, and one that it asks about being out."""

    seats: tuple[int, ...]
    maybe_out: int | None = None


class RulesChanged(_Event, frozen=True, tag="rules"):
    rules: dict[str, Any]


class Clock(_Event, frozen=True, tag="clock"):
    action: Literal["start", "pause", "restart"]


Closing = Played | Drew | Mistake | RanOutOfTime
Undoable = Closing | Corrected | Ended
Event = (
    Undoable | Undone | RackSeen | RackChanged | Counted | Declared | Trusted | RulesChanged | Clock
)

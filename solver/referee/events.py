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
    ask_if_out: bool = False  # a count of zero raises a question, and names no winner


class Drew(_Event, frozen=True, tag="drew"):
    """The turn passed with nothing laid."""

    seat: int
    took_discard: bool = False  # in gin
    assumed: bool = False  # nobody announced the turn, so tiles may have been laid in it


class Mistake(_Event, frozen=True, tag="mistake"):
    """The turn was closed on `table`, which is not legal and goes back."""

    seat: int
    table: str


class RanOutOfTime(_Event, frozen=True, tag="late"):
    """The turn passed with nothing laid, after its deadline."""

    seat: int
    assumed: bool = False


class Corrected(_Event, frozen=True, tag="corrected"):
    """The players say how things really stand. Whatever is None stays as it was."""

    table: str | None = None
    current: int | None = None
    opened: tuple[bool, ...] | None = None
    tiles: tuple[int, ...] | None = None
    exact: bool | None = None  # False when draws go unseen, so that a count may be wrong


class CountsGiven(_Event, frozen=True, tag="counts"):
    """The players count some seats' tiles. None is unknown, and 0 asks whether that seat is out."""

    counts: dict[int, int | None]


class NotOut(_Event, frozen=True, tag="not-out"):
    """The player who was asked about still holds tiles, so their count is wrong."""


class Ended(_Event, frozen=True, tag="ended"):
    """The players say that the round is over, with somebody out or not."""

    out: int | None = None


Closing = Played | Drew | Mistake | RanOutOfTime
# An entry of the list of turns: a turn, or a correction that was made between two.
Undoable = Closing | Corrected | CountsGiven | NotOut | Ended


class Repaired(_Event, frozen=True, tag="repaired"):
    """An edit of the list of turns, after which the round is replayed.

    Each key is a position in `RoundState.log`, whose entry gives way to these. The position
    just past its end adds entries.
    """

    changes: dict[int, tuple[Undoable, ...]]


class Undone(_Event, frozen=True, tag="undone"):
    """Takes back the last entry, or the last repair."""


class RackSeen(_Event, frozen=True, tag="rack"):
    """A player shows their whole rack."""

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
    """New house rules, which apply from now on."""

    rules: dict[str, Any]


class Clock(_Event, frozen=True, tag="clock"):
    """The turn's clock is worked. Where no turns are followed, a pass hands it on."""

    action: Literal["start", "pause", "restart", "pass"]


Event = (
    Undoable
    | Repaired
    | Undone
    | RackSeen
    | RackChanged
    | Counted
    | Declared
    | Trusted
    | RulesChanged
    | Clock
)

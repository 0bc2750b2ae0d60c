"""What a camera tells the referee. Observations are stored, so their names are fixed.

An hour is a side of the picture, on a clock face laid over it. `at` is in seconds.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.doubts import Doubt, UnsureTile

HOURS = 12

# The hour of each arm that may have done something, with its chance. The rest is anybody's.
Arms = tuple[tuple[float, float], ...]


class _Observation(Struct, frozen=True, omit_defaults=True, tag_field="saw"):
    at: float


class TableChanged(_Observation, frozen=True, tag="table"):
    """The table as one reach left it. A lone tile is a row too."""

    table: str
    arms: Arms = ()
    unsure: tuple[UnsureTile, ...] = ()
    partly_unread: bool = False  # beside a row that is no set lies something that cannot be read
    pool_in_view: bool = False

    @classmethod
    def of(cls, table: Table, doubts: Sequence[Doubt], at: float) -> "TableChanged":
        """A table that is known to lie there, with no word of who left it so."""
        unsure = tuple(UnsureTile.of(doubt) for doubt in doubts if doubt.others)
        return cls(at, str(table), (), unsure, any(not doubt.others for doubt in doubts))


class PoolTouched(_Observation, frozen=True, tag="pool"):
    """A hand went to the pool. `lost` is the odds, from its look, that it gave up a tile."""

    arms: Arms
    lost: float
    handful: bool = False


class Lapse(_Observation, frozen=True, tag="lapse"):
    """For so long after `at`, whole turns may have gone unseen."""

    seconds: float


class TimeUp(_Observation, frozen=True, tag="time"):
    """The clock ran out on this seat."""

    seat: int
    pool_in_view: bool = False


Observation = TableChanged | PoolTouched | Lapse | TimeUp


@dataclass(frozen=True)
class CameraReport:
    """What the camera knows at one moment.

    A tile may be read late, or better, so each report tells the `recent` observations afresh.
    Once they can no longer change they are told one last time, as `settled`.
    """

    at: float
    table: Table = field(default_factory=Table)
    doubts: tuple[Doubt, ...] = ()
    settled: tuple[Observation, ...] = ()
    recent: tuple[Observation, ...] = ()
    clear: bool = True  # no change is waiting to be read, or may lie under a hand
    hands: tuple[float, ...] = ()  # the hours of the arms that are at work now
    pool_in_view: bool = False
    too_slow: bool = False  # frames come so seldom that arms may be missed
    turned: float = 0  # hours by which the picture has just turned, clockwise


def is_a_move(observation: Observation) -> bool:
    """A hand that only strays over the pool does not show that the game is going on."""
    return not isinstance(observation, PoolTouched) or observation.lost >= 1


def hours_apart(one: float, other: float) -> float:
    return min((one - other) % HOURS, (other - one) % HOURS)

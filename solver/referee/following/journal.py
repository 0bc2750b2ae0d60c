"""The observations since the last tap, in order, and the notes in which they are stored."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct, structs

from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.following.observations import (
    HOURS,
    CameraReport,
    Lapse,
    Observation,
    PoolTouched,
    TableChanged,
    is_a_move,
)

_CAMERA_GONE, _SLOW_FOR = 4, 30  # seconds without a report, and those that slow frames count as
_CLOCK_SLACK = 1  # seconds


class Notes(Struct, frozen=True, omit_defaults=True):
    """What the referee keeps beside the round, so that a restart changes nothing.

    These are stored, so their names are fixed.
    """

    events: int  # how many the round had at the last tap
    revision: int  # the round's, as the referee last left it
    since: float  # the time of that tap
    at: float  # and of the last report
    observations: tuple[Observation, ...] = ()
    written: tuple[ev.Undoable, ...] = ()  # what the referee has put in the round since the tap
    said: tuple[str, ...] = ()  # remarks and questions, each of which is made once


class Journal:
    """`at` is the time of the last report, and `changed_at` when the last observation changed."""

    def __init__(self, since: float, at: float, observations: Sequence[Observation]) -> None:
        self.since, self.at, self.changed_at = since, at, at
        self.observations: list[Observation] = []
        self._settled, self._recent = list(observations), list[Observation]()
        self._slow_at = float("-inf")
        self._put_in_order()

    def see(self, report: CameraReport) -> bool:
        """Gives whether the camera had been gone."""
        if (back := self.at - report.at) > _CLOCK_SLACK:  # the clock was put back
            self._settled = [structs.replace(o, at=o.at - back) for o in self.observations]
            self.since, self.at = self.since - back, report.at
        self._settled += report.settled
        if report.turned:
            self._settled = [_turned(each, report.turned) for each in self._settled]
        if was_gone := report.at - self.at > _CAMERA_GONE:
            self._settled.append(Lapse(self.at, report.at - self.at))
        if report.too_slow and report.at - self._slow_at > _SLOW_FOR:
            self._settled.append(Lapse(report.at, _SLOW_FOR))
            self._slow_at = report.at
        self._recent, self.at = list(report.recent), report.at
        self._put_in_order()
        return was_gone

    def add(self, observation: Observation) -> None:
        self._settled.append(observation)
        self._put_in_order()

    def _put_in_order(self) -> None:
        """A tap has dealt with all that came before it, but for the table that is lying there."""
        timely = sorted([*self._settled, *self._recent], key=lambda each: each.at)
        tables = [o for o in timely if o.at <= self.since and isinstance(o, TableChanged)]
        lying = [structs.replace(table, at=self.since, arms=()) for table in tables[-1:]]
        # A lapse is timed from its start, which may be the time of that tap.
        later = (
            o for o in timely if o.at > self.since or (isinstance(o, Lapse) and o.at == self.since)
        )
        observations = [*lying, *later]
        if observations[-1:] != self.observations[-1:]:
            self.changed_at = self.at
        self.observations = observations

    @property
    def idle(self) -> float:
        """The seconds since anybody made a move."""
        moves = (each.at for each in reversed(self.observations) if is_a_move(each))
        return self.at - next(moves, self.since)

    def pauses_after(self, times: Sequence[float]) -> list[float]:
        """The seconds from each of the moves at these times to the next one."""
        moves = [each.at for each in self.observations if is_a_move(each)]
        return [later - at for at, later in pairwise(moves) if at in times]


def _turned(observation: Observation, hours: float) -> Observation:
    """As it would have been observed in a picture that has turned by so many hours."""
    if not isinstance(observation, TableChanged | PoolTouched):
        return observation
    arms = tuple(((hour + hours) % HOURS, odds) for hour, odds in observation.arms)
    return structs.replace(observation, arms=arms)

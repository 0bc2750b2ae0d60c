"""Tell what has lately happened as observations: one for each reach to the table or the pool."""

from collections.abc import Callable, Iterable

from rummyscan.solver.referee.following.observations import (
    Arms,
    Observation,
    PoolTouched,
    TableChanged,
    hours_apart,
)
from rummyscan.vision.live.pool import PoolChange, odds_of_a_draw
from rummyscan.vision.live.tracks import Moment

_SAME_REACH, _SAME_ARM = 1.1, 1.2  # seconds between its changes, and hours
_NO_ARM_SEEN = 0.05  # the odds that the arm was missed, on the scale of `ArmLog.over`
OPEN_TO_REVISION = 30  # seconds

# The table as it lay at a time, with the arms that left it so.
TableAt = Callable[[float, Arms], TableChanged]


def _grouped(moments: Iterable[Moment]) -> list[list[Moment]]:
    """Group moments into reaches: those that one arm made in quick succession are one."""
    reaches: list[list[Moment]] = []
    for moment in sorted(moments, key=lambda moment: moment.at):
        same = (reach for reach in reversed(reaches[-3:]) if _are_one_reach(reach[-1], moment))
        if reach := next(same, None):
            reach.append(moment)
        else:
            reaches.append([moment])
    return sorted(reaches, key=lambda reach: reach[-1].at)


def _are_one_reach(one: Moment, other: Moment) -> bool:
    first, second = _likeliest(one.arms), _likeliest(other.arms)
    same_arm = (
        first == second
        if first is None or second is None
        else hours_apart(first, second) < _SAME_ARM
    )
    return same_arm and abs(one.at - other.at) < _SAME_REACH


def _likeliest(arms: Arms) -> float | None:
    return max(arms, key=lambda arm: arm[1])[0] if arms else None


def _together(moments: list[Moment]) -> Arms:
    """The odds for several changes that were made at once. What is left over is anybody's."""
    odds: dict[float, float] = {}
    for hour, share in sorted((a for m in moments for a in m.arms), key=lambda arm: -arm[1]):
        near = next((h for h in odds if hours_apart(h, hour) < _SAME_ARM / 2), hour)
        odds[near] = odds.get(near, 0) + share
    # An arm that was merely nearby gathers odds from every frame, which overrates it.
    total = sum(share**2 for share in odds.values()) + _NO_ARM_SEEN**2
    shares = ((round(hour, 1), round(share**2 / total, 3)) for hour, share in odds.items())
    return tuple(arm for arm in shares if arm[1])


class Reaches:
    """Turns the moments when the table or the pool changed into observations.

    Tiles are often read some time after they were laid, so reaches are worked out afresh.
    """

    def __init__(self) -> None:
        self.settled_at = float("-inf")
        self._pool: dict[Moment, list[PoolChange]] = {}
        self._settled_table: TableChanged | None = None

    def at_the_pool(self, moment: Moment, *changes: PoolChange) -> None:
        self._pool.setdefault(moment, []).extend(changes)

    def observations(
        self, at_the_table: list[Moment], table_at: TableAt, settle_until: float
    ) -> tuple[list[Observation], list[Observation]]:
        """The observations that are now settled, and the recent ones."""
        moments = [moment for moment in at_the_table if moment.at > self.settled_at]
        observations: list[Observation] = []
        last = self._settled_table
        for reach in _grouped(moments):
            table = table_at(reach[-1].at, _together(reach))
            if not last or (table.table, table.unsure) != (last.table, last.unsure):
                observations.append(last := table)
            if table.at < settle_until:
                self.settled_at, self._settled_table = table.at, last
        for reach in _grouped(self._pool):
            changes = [change for moment in reach for change in self._pool[moment]]
            telling = [moment for moment in reach if self._pool[moment]] or reach
            # A hand at work on tiles beside the pool is not at the pool.
            if changes or not any(_are_one_reach(reach[-1], moment) for moment in moments):
                observations.append(
                    PoolTouched(telling[-1].at, _together(telling), *odds_of_a_draw(changes))
                )
            if telling[-1].at < settle_until:
                self._pool = {m: some for m, some in self._pool.items() if m not in reach}
        observations.sort(key=lambda each: each.at)
        settled = [each for each in observations if each.at < settle_until]
        return settled, observations[len(settled) :]

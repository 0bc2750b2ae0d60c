"""The likeliest histories of a round, and what they agree on."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

from rummyscan.solver.referee.events import Played
from rummyscan.solver.referee.following import counts, rates
from rummyscan.solver.referee.following.counts import Count
from rummyscan.solver.referee.following.history import History, Step
from rummyscan.solver.referee.following.observations import (
    Observation,
    PoolTouched,
    TableChanged,
    is_a_move,
)

HOPELESS = 3e-4  # of the likeliest history's weight
_MOST_HISTORIES = 24
_ONE_VISIT = 1.5  # seconds
_SURPRISING = 0.02  # the chance of a move, over all histories
_MOVES_OF_CREDIT = 10  # with which a camera starts, as if it had erred no more than usual in them


@dataclass(frozen=True)
class Beliefs:
    """The histories that explain some observations, the likeliest first. Weights add up to 1."""

    histories: tuple[History, ...]
    seen: TableChanged | None = None  # the table, as it was last observed
    at: float = 0  # the time of the last observation
    blind_for: float = 0  # seconds of a lapse since then
    moves: int = 0
    surprises: int = 0  # moves that only an error of the camera's could explain

    @property
    def best(self) -> History:
        return self.histories[0]

    def chance(self, holds: Callable[[History], object]) -> float:
        return sum(history.weight for history in self.histories if holds(history))

    def agreement(self, step: Step) -> float:
        """The chance that this seat did this kind of thing then, whatever came before."""

        def gist(step: Step) -> object:
            return type(step.event), getattr(step.event, "seat", None)

        # One visit to the pool may be observed as two.
        slack = 0 if isinstance(step.event, Played) else _ONE_VISIT

        def has_it(history: History) -> bool:
            later = takewhile(lambda each: each.at >= step.at - slack, reversed(history.steps))
            return any(gist(each) == gist(step) and each.at <= step.at + slack for each in later)

        return self.chance(has_it)

    def count(self, seat: int) -> Count:
        return counts.mixed((history.weight, history.counts[seat]) for history in self.histories)

    def doubt_about(self, seat: int, tiles: int) -> float:
        """The odds that this count is wrong. They are greater where the camera has often erred."""
        expected = rates.SURPRISES * (self.moves + _MOVES_OF_CREDIT)
        erring = (self.surprises + rates.SURPRISES * _MOVES_OF_CREDIT) / expected
        chance = self.count(seat).get(tiles, 0)
        return (1 - chance) / chance * max(1, erring) if chance else math.inf

    def followed_by(self, new: Observation, extended: Iterable[History]) -> "Beliefs":
        """From every way of explaining one more observation."""
        alike: dict[Hashable, list[History]] = {}
        for history in sorted(extended, key=_weight, reverse=True):
            alike.setdefault(history.key, []).append(history)
        merged = sorted(map(_merged, alike.values()), key=_weight, reverse=True)
        kept = [h for h in merged[:_MOST_HISTORIES] if h.weight > HOPELESS * merged[0].weight]
        total = sum(map(_weight, kept))
        looked_like_it = new.lost if isinstance(new, PoolTouched) else 1
        return Beliefs(
            tuple(history.times(1 / total) for history in kept),
            new if isinstance(new, TableChanged) else self.seen,
            new.at,
            moves=self.moves + is_a_move(new),
            surprises=self.surprises + (is_a_move(new) and total / looked_like_it < _SURPRISING),
        )


def _weight(history: History) -> float:
    return history.weight


def _merged(alike: list[History]) -> History:
    """Those that go on alike become one, with the likeliest past and all of their counts."""
    if len(alike) == 1:
        return alike[0]
    seats = range(len(alike[0].counts))
    held = tuple(counts.mixed((h.weight, h.counts[seat]) for h in alike) for seat in seats)
    return replace(alike[0], weight=sum(map(_weight, alike)), counts=held)

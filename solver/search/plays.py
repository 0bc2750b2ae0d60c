"""The best play, the simplest one, and the choices between them."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import (
    LARGEST_GROUP,
    SHORTEST_SET,
    SetReading,
    is_run,
    is_set,
    joker_faces,
    readings,
    run,
    tidied,
)
from rummyscan.solver.game.tiles import JOKER, Row, Table, Tile, Tiles, names, written
from rummyscan.solver.search.arrange import TIME_LIMIT, arrange, newly_laid
from rummyscan.solver.search.model import Column, Model, Problem
from rummyscan.solver.search.stages import Plan, staged
from rummyscan.solver.search.steps import Step, aligned, plan, tiles_moved
from rummyscan.solver.text.errors import SolverError

# Gains for a set left whole, and for one that only has its joker swapped.
_WHOLE, _SWAPPED = 3, 1
# Even with no time left, a play must be looked for: silence would read as "no play".
_LAST_RESORT_SECONDS = 20.0


@dataclass(frozen=True)
class Position:
    """What a player sees. Rows that are not sets are left alone."""

    table: Table
    rack: Row
    rules: Rules
    opening: bool = False

    def __post_init__(self) -> None:
        self.rules.check_box([*self.table.tiles.elements(), *self.rack])

    @cached_property
    def skipped_rows(self) -> Table:
        return Table(row for row in self.table if not is_set(row, self.rules))

    @cached_property
    def problem(self) -> Problem:
        sets = Table(row for row in self.table if row not in self.skipped_rows)
        return Problem(sets, self.rack, self.rules, self.opening)


@dataclass(frozen=True)
class Play:
    """The tiles that a turn lays, the table that it leaves, and the steps to it.

    `placed` is empty when there is no play. `optimal` is false if time ran out.
    """

    placed: Tiles
    optimal: bool
    _position: Position = field(repr=False)
    _sets: tuple[Row, ...] = field(repr=False)

    @cached_property
    def _goal(self) -> list[Row]:
        position = self._position
        return aligned(position.table, [*self._sets, *self.skipped_rows], position.rules)

    @cached_property
    def table(self) -> Table:
        """The sets after the play, without the skipped rows."""
        return Table(row for row in self._goal if row and row not in self.skipped_rows)

    @property
    def skipped_rows(self) -> Table:
        return self._position.skipped_rows

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return plan(self._position.table, self._goal, self._position.rules)

    @cached_property
    def plan(self) -> Plan:
        return staged(self._position.table, self.steps, self._position.rules)

    @property
    def moved(self) -> int:
        """How many table tiles are picked up."""
        swaps = sum(step.kind == "swap-joker" for step in self.steps)
        return max(swaps, tiles_moved(self.steps))

    def to_json(self) -> dict[str, Any]:
        return {
            "placed": names(self.placed),
            "table": str(self.table),
            "optimal": self.optimal,
            "moved": self.moved,
            "skipped_rows": [written(row) for row in self.skipped_rows],
            "steps": [step.to_json() for step in self.steps],
        }


def no_play(position: Position) -> Play:
    sets = tuple(tidied(row, position.rules) for row in position.problem.table)
    return Play(Tiles(), True, position, sets)


def _grown(faces: SetReading, rules: Rules) -> Iterator[SetReading]:
    """The set as it is, and with each addition too short to be a set of its own."""
    low, high = min(faces), max(faces)
    if is_run(faces):
        reach = SHORTEST_SET - 1
        for first in range(low.number, max(1, low.number - reach) - 1, -1):
            for last in range(high.number, min(rules.highest, high.number + reach) + 1):
                yield frozenset(run(low.ink, first, last))
    else:
        yield faces
        if len(faces) < LARGEST_GROUP:
            yield frozenset(Tile(ink, low.number) for ink in rules.inks)


def _homes(problem: Problem) -> list[Column]:
    homes = []
    for i, row in enumerate(problem.table if problem.may_use_table else ()):
        real = frozenset(row) - {JOKER}
        for reading in readings(row, problem.rules):
            hidden = joker_faces(row, reading)
            for faces in _grown(reading, problem.rules):
                homes.append(Column(faces, real, hidden, i, _WHOLE))
                if hidden:
                    homes.append(Column(faces, real, home=i, gain=_SWAPPED))
    return homes


def search(position: Position, aim: Callable[[Model], None], time_limit: float) -> Play:
    """The play that best serves `aim`, leaving sets whole where that costs nothing."""
    problem = position.problem
    found = arrange(problem, _homes(problem), aim, time_limit)
    optimal = found.proven
    if not optimal and not newly_laid(problem, found.sets or []):

        def any_play(model: Model) -> None:
            aim(model)
            model.program.gains = [0] * len(model.program.gains)
            model.program.require(model.played(), low=1)

        found = arrange(problem, _homes(problem), any_play, _LAST_RESORT_SECONDS)
        if found.sets is None and not found.proven:
            raise SolverError("the search ran out of time before it found any play")
    placed = newly_laid(problem, found.sets or [])
    return Play(placed, optimal, position, tuple(found.sets or ())) if placed else no_play(position)


def _above_tidiness(model: Model) -> int:
    """A gain that outweighs leaving every set whole."""
    return _WHOLE * len(model.problem.table) + 1


def most_tiles(model: Model) -> None:
    """Aim for the most tiles, then the most value off the rack."""
    rules, rack, point = model.problem.rules, model.problem.rack, _above_tidiness(model)
    least = min((rules.value([tile]) for tile in rack), default=0)
    tile_gain = rules.value(rack) - least * len(rack) + 1
    for stock in model.stocks:
        for tile, played in stock.played.items():
            model.reward({played: 1}, point * (tile_gain + rules.value([tile]) - least))


def most_value(model: Model) -> None:
    """Aim for the most value off the rack, then the most tiles."""
    rules, rack, point = model.problem.rules, model.problem.rack, _above_tidiness(model)
    for tile in Counter(rack):
        model.reward(model.played(tile), point * (rules.value([tile]) * (len(rack) + 1) + 1))


def best_play(position: Position, time_limit: float = TIME_LIMIT) -> Play:
    """The play with the most tiles, then most value off the rack, then fewest sets disturbed."""
    return search(position, most_tiles, time_limit)


def simplest_play(position: Position, time_limit: float = TIME_LIMIT) -> Play:
    """The play that is easiest to see: fewest sets disturbed, then fewest tiles."""

    def aim(model: Model) -> None:
        model.program.require(model.played(), low=1)
        model.reward(model.kept(), 3 * len(position.rack) * _above_tidiness(model))
        model.reward(model.played(), -2 * _WHOLE)
        model.reward(model.played(JOKER), -_WHOLE)

    return search(position, aim, time_limit)


def choices(position: Position, best: Play, time_limit: float = TIME_LIMIT) -> list[Play]:
    """Plays from the least work to `best`. Each lays more than the last, and moves more."""
    deadline = time.monotonic() + time_limit
    plays = [best]
    for disturbed in range(min(best.moved, 4)):

        def aim(model: Model, disturbed: int = disturbed) -> None:
            most_tiles(model)
            model.program.require(model.kept(), low=len(model.problem.table) - disturbed)

        problem = position.problem
        found = arrange(problem, _homes(problem), aim, deadline - time.monotonic())
        if placed := newly_laid(problem, found.sets or []):
            plays.append(Play(placed, found.proven, position, tuple(found.sets or ())))
        if len(placed) == len(best.placed):
            break
    offered: list[Play] = []
    for play in sorted(plays, key=lambda play: (play.moved, -len(play.placed))):
        if play is best or (
            len(offered[-1].placed if offered else ()) < len(play.placed) < len(best.placed)
        ):
            offered.append(play)
        if play is best:
            break
    return offered if best.placed else []

"""The nearest legal table to a messy one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import every_set, is_set, joker_faces, readings
from rummyscan.solver.game.tiles import JOKER, Row, Table, Tiles, in_order, names
from rummyscan.solver.search.arrange import TIME_LIMIT, arrange
from rummyscan.solver.search.model import Column, Model, Problem
from rummyscan.solver.search.steps import Step, way_to
from rummyscan.solver.text.errors import SolverError
from rummyscan.solver.text.words import say, worded

# A tile that stays is worth this much; a set left whole is worth one more.
_STAY = 2


@dataclass(frozen=True)
class Restored:
    """A table made into sets again, and the steps that lead there."""

    table: Table
    left_over: Tiles
    steps: tuple[Step, ...]
    optimal: bool

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [] if self.steps else [say("Every row is a set.")]
        if self.left_over:
            notes.append(say("These fit nowhere: {tiles}.", tiles=self.left_over))
        if not self.optimal:
            notes.append(say("Time ran out, so there may be a better way."))
        return worded(notes)

    def to_json(self) -> dict[str, Any]:
        return {
            "table": str(self.table),
            "left_over": names(self.left_over),
            "steps": [step.to_json() for step in self.steps],
            "optimal": self.optimal,
            "notes": list(self.notes),
        }


def _homes(rows: Sequence[Row], rules: Rules, stock: Row) -> list[Column]:
    """Each set that a row could become, worth the tiles that would not have to move."""
    present, spare = frozenset(stock), stock.count(JOKER)
    sets = [
        faces
        for faces in every_set(rules.inks, rules.highest, rules.highest)
        if len(faces - present) <= spare
    ]
    homes = []
    for i, row in enumerate(rows):
        ways = readings(row, rules)
        for faces in sets:
            real = faces.intersection(row)
            if not real:
                continue
            # In a set, a joker stays only by standing for the same tile as before.
            open_to_jokers = faces - real
            if ways:
                open_to_jokers &= {face for way in ways for face in joker_faces(row, way)}
            for count in range(min(row.count(JOKER), 2) + 1):
                for hidden in combinations(in_order(open_to_jokers), count):
                    stay = len(real) + count
                    gain = _STAY * stay + (stay == len(row) and bool(ways))
                    homes.append(Column(faces, real, frozenset(hidden), i, gain))
    return homes


def restore(table: Table, rules: Rules, time_limit: float = TIME_LIMIT) -> Restored:
    """Put as many tiles as possible into sets, moving the fewest."""
    tiles = tuple(table.tiles.elements())
    rules.check_box(tiles)
    if all(is_set(row, rules) for row in table):
        return Restored(table, Tiles(), (), True)

    def aim(model: Model) -> None:
        model.reward(model.played(), (_STAY + 1) * len(tiles))

    found = arrange(Problem(Table(), tiles, rules), _homes(table, rules, tiles), aim, time_limit)
    if found.sets is None and found.proven:
        raise SolverError("even an empty table was refused")
    sound = [row for row in table if is_set(row, rules)]
    sets = max(found.sets or [], sound, key=lambda rows: sum(map(len, rows)))
    mended, steps = way_to(table, sets, rules, spares_to="aside")
    return Restored(mended, in_order((table.tiles - mended.tiles).elements()), steps, found.proven)


def nearest_play(problem: Problem, attempt: Table, time_limit: float) -> list[Row] | None:
    """The legal play that is the fewest tile moves away from a failed attempt."""
    laid = attempt.tiles - problem.table.tiles

    def aim(model: Model) -> None:
        model.program.require(model.played(), low=1)
        for tile in Counter(problem.rack):
            fetched = model.program.variable(problem.rack.count(tile), -_STAY)
            model.program.require(model.played(tile) | {fetched: -1}, high=laid[tile])
        # Among equal fixes, lay more.
        model.program.gains = [gain * (len(problem.rack) + 1) for gain in model.program.gains]
        model.reward(model.played(), 1)

    rows = list(attempt)
    if not problem.may_use_table:
        for old in problem.table:
            if grown := next((row for row in rows if not Counter(old) - Counter(row)), None):
                rows.remove(grown)
    homes = _homes(rows, problem.rules, (*problem.table.tiles.elements(), *problem.rack))
    return arrange(problem, homes, aim, time_limit).sets

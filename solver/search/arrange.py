"""Solve a turn's program, and lay its answer out as a table."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, permutations, product

from rummyscan.solver.game.jokers import joker_fault
from rummyscan.solver.game.sets import is_run, is_set, laid_out, points, readings, tidied
from rummyscan.solver.game.tiles import Row, Tile, Tiles, in_order
from rummyscan.solver.search.model import Column, Model, Problem, Stock
from rummyscan.solver.text.errors import SolverError

TIME_LIMIT = 10.0


@dataclass(frozen=True)
class Arrangement:
    """The sets found, or None. With `proven` they are the best, or there are none."""

    sets: list[Row] | None
    proven: bool


@dataclass(frozen=True)
class _LaidSet:
    """A set in the answer, whether it carries on an old row, and which `Stock` it is from."""

    row: Row
    carried_on: bool
    stock: int


def arrange(
    problem: Problem, homes: Sequence[Column], aim: Callable[[Model], None], time_limit: float
) -> Arrangement:
    """The legal table that best serves `aim`, which adds its gains and its conditions."""
    deadline = time.monotonic() + time_limit
    untouched = (
        [] if problem.may_use_table else [tidied(row, problem.rules) for row in problem.table]
    )
    for exact_new_sets in (False, True):
        model = Model(problem, homes, exact_new_sets=exact_new_sets)
        aim(model)
        outcome = model.program.solve(deadline)
        if outcome.values is None:
            return Arrangement(None, outcome.proven)
        ways = [_layouts(stock, i, outcome.values) for i, stock in enumerate(model.stocks)]
        for parts in product(*ways):
            sets = list(chain(*parts))
            if _keeps_joker_rule(problem, sets):
                return Arrangement(untouched + _rejoined(problem, sets), outcome.proven)
    raise SolverError("the program's answer breaks the joker rule")


def _keeps_joker_rule(problem: Problem, sets: list[_LaidSet]) -> bool:
    rows = [laid.row for laid in sets]
    return not (problem.may_use_table and joker_fault(problem.table, rows, problem.rules))


def _layouts(stock: Stock, number: int, values: list[int]) -> Iterator[list[_LaidSet]]:
    """Every way to share the wildcard jokers out among the chosen sets."""
    columns = [column for x, column in stock.columns.items() for _ in range(values[x])]
    wild = {face: values[j] for face, j in stock.wild.items() if values[j]}

    def places(face: Tile) -> list[int]:
        return [i for i, c in enumerate(columns) if face in c.faces - c.real - c.by_joker]

    # New sets come last among the columns, and are the first choice for a joker.
    for shares in product(*(combinations(places(f)[::-1], count) for f, count in wild.items())):
        hidden = [set(column.by_joker) for column in columns]
        for face, share in zip(wild, shares, strict=True):
            for i in share:
                hidden[i].add(face)
        if all(len(faces) < len(c.faces) for c, faces in zip(columns, hidden, strict=True)):
            yield [
                _LaidSet(laid_out(column.faces, faces), column.home is not None, number)
                for column, faces in zip(columns, hidden, strict=True)
            ]


def _rejoined(problem: Problem, sets: list[_LaidSet]) -> list[Row]:
    """Join runs that meet end to end, unless both were on the table already."""
    rules = problem.rules

    def ends(row: Row) -> tuple[Tile, Tile] | None:
        faces = readings(row, rules)[0]
        return (min(faces), max(faces)) if is_run(faces) else None

    spans = {i: span for i, laid in enumerate(sets) if (span := ends(laid.row))}
    for (i, (_, last)), (j, (first, _)) in permutations(spans.items(), 2):
        low, high = sets[i], sets[j]
        if first != Tile(last.ink, last.number + 1) or low.stock != high.stock:
            continue
        joined = _LaidSet(low.row + high.row, low.carried_on or high.carried_on, low.stock)
        after = [joined, *(laid for k, laid in enumerate(sets) if k not in (i, j))]
        if (
            not (low.carried_on and high.carried_on)
            and is_set(joined.row, rules)
            and points(joined.row, rules) >= points(low.row, rules) + points(high.row, rules)
            and _keeps_joker_rule(problem, after)
        ):
            return _rejoined(problem, after)
    return [laid.row for laid in sets]


def newly_laid(problem: Problem, sets: Sequence[Row]) -> Tiles:
    return in_order((Counter(chain(*sets)) - problem.table.tiles).elements())

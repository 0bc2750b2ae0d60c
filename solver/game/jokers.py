"""The joker rules: when a joker may leave its place, and where it may go."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SetReading, joker_faces, readings
from rummyscan.solver.game.tiles import JOKER, Row, Tile

TableReading = tuple[SetReading, ...]  # one reading of each set on a table


class JokerFault(NamedTuple):
    """How a turn breaks the joker rule."""

    code: str
    faces: frozenset[Tile]  # the tiles not supplied, or those that a freed joker now stands for


def lengthens(face: Tile, new: SetReading, old: SetReading) -> bool:
    return old < new and face not in old


def joker_fault(before: Sequence[Row], after: Sequence[Row], rules: Rules) -> JokerFault | None:
    """How a turn breaks the joker rule, if it does.

    Each set is read as suits the player. Jokers lie in valid sets.
    """
    if rules.joker_rule == "free" or not any(JOKER in row for row in before):
        return None
    from_rack = sum(row.count(JOKER) for row in after) - sum(row.count(JOKER) for row in before)
    unsupplied: list[Counter[Tile]] = []
    misplaced = None
    nows = [(now, _shown(now)) for now in _ways(after, rules)]
    for was in _ways(before, rules):
        shown_before = _shown(was)
        for now, shown in nows:
            if lost := shown_before - shown:
                unsupplied.append(lost)
                continue
            if rules.joker_rule == "swap":
                return None
            misplaced = _lengthening(after, now, was) - _shown(map(joker_faces, before, was))
            if misplaced.total() <= from_rack:
                return None
    if misplaced:
        return JokerFault("joker-needs-new-set", frozenset(misplaced))
    return JokerFault(
        "joker-not-swapped", frozenset(min(unsupplied, key=lambda lost: lost.total()))
    )


def _ways(table: Sequence[Row], rules: Rules) -> Iterator[TableReading]:
    return product(*(readings(row, rules) or [frozenset(row)] for row in table))


def _shown(way: Iterable[SetReading]) -> Counter[Tile]:
    return Counter(chain.from_iterable(way))


def _lengthening(after: Sequence[Row], now: TableReading, was: TableReading) -> Counter[Tile]:
    """What jokers stand for where they only make an old set longer."""
    # An old set that now shows more often than before was copied from the rack.
    olds = [old for old in was if sum(old <= new for new in now) <= was.count(old)]
    return Counter(
        face
        for row, new in zip(after, now, strict=True)
        for face in joker_faces(row, new)
        if any(lengthens(face, new, old) for old in olds)
    )

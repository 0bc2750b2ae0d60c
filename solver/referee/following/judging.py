"""What a table amounts to for one seat, read as kindly as the picture allows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, islice, product
from typing import Literal, NamedTuple

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import Row, Table, Tile
from rummyscan.solver.referee.faults import Fault
from rummyscan.solver.referee.following.observations import TableChanged
from rummyscan.solver.referee.turn_faults import turn_faults
from rummyscan.solver.text.errors import InputError

_MOST_REREADINGS = 100
_MOST_TAKEN_BACK = 4  # tiles; with more gone, and half the table, the camera has lost sight of it


class LeftLying(NamedTuple):
    """A turn closed on the table `wrong`, and nobody has yet put it back as it was `before`."""

    before: Table
    wrong: Table

    def still_lies_in(self, table: Table) -> bool:
        wrong = rows(self.wrong) - rows(self.before)
        return bool(wrong & rows(table) if wrong else self.before.tiles - table.tiles)

    def put_back(self, table: Table) -> Table:
        if not self.still_lies_in(table):
            return table
        wrong = rows(self.wrong) - rows(self.before)
        lying = wrong & rows(table)
        others = list((rows(table) - lying).elements())
        if lying == wrong:
            return Table([*others, *(rows(self.before) - rows(self.wrong)).elements()])
        laid = self.wrong.tiles - self.before.tiles
        return Table([*others, *filter(None, (_less(row, laid) for row in lying.elements()))])


@dataclass(frozen=True)
class Judgement:
    """An `unclear` table is not legal as it is read, and nobody is to be blamed for that."""

    kind: Literal["untouched", "legal", "illegal", "unclear"]
    table: Table
    faults: tuple[Fault, ...] = ()

    @property
    def breaks_a_rule(self) -> bool:
        """Whether every row is a set, and yet this is no opening."""
        codes = {fault.code for fault in self.faults}
        return bool(codes) and codes <= {"low-opening", "opening-touches-table"}

    @property
    def is_plainly_wrong(self) -> bool:
        """A tile that seems to have left the table may only be out of sight, and explain all."""
        return self.kind == "illegal" and all(fault.code != "taken-back" for fault in self.faults)


def rows(table: Iterable[Row]) -> Counter[Row]:
    """Whichever way round each row was read."""
    return Counter(map(_either_way, table))


@lru_cache(maxsize=1024)
def _either_way(row: Row) -> Row:
    return min(row, row[::-1], key=str)


def _less(row: Row, tiles: Counter[Tile]) -> Row:
    return tuple(tile for tile in row if tile not in tiles)


def _rereadings(seen: TableChanged, legal: Table) -> Iterator[Table]:
    """The table as read, then with unsure tiles read otherwise. Plain tiles never change."""
    table = parse_table(seen.table)
    lost = tuple(legal.tiles - table.tiles)
    choices = {(t.row, t.index): dict.fromkeys([*lost, *t.readings]) for t in seen.unsure}
    for size in range(len(choices) + 1):
        for some in combinations(choices, size):
            for tiles in product(*(choices[spot] for spot in some)):
                new = dict(zip(some, tiles, strict=True))
                yield Table(
                    kept
                    for i, row in enumerate(table)
                    if (
                        kept := tuple(filter(None, (new.get((i, k), t) for k, t in enumerate(row))))
                    )
                )


def _without_strays(table: Table, before: Table) -> Table:
    """A lone tile that did not come off the table has not been played yet."""
    missing = before.tiles - Table(row for row in table if row[1:]).tiles
    lone = missing & Counter(row[0] for row in table if not row[1:])
    return Table([*(row for row in table if row[1:]), *zip(lone.elements())])


def _judged(before: Table, table: Table, rules: Rules, opening: bool) -> Judgement:
    if table.tiles == before.tiles and all(is_set(r, rules) or r in before for r in table):
        return Judgement("untouched", table)
    try:
        rules.check_box(table.tiles.elements())
    except InputError as error:  # the box has no such tiles, so one is misread
        return Judgement("unclear", table, (Fault("not-a-set", error.text),))
    if not (faults := turn_faults(before, table, None, rules, opening)):
        return Judgement("legal", table)
    gone = (before.tiles - table.tiles).total()
    if gone > max(_MOST_TAKEN_BACK, before.tiles.total() / 2) or (gone and not table):
        return Judgement("unclear", table)
    return Judgement("illegal", table, tuple(f for f in faults if f.code != "nothing-played"))


@lru_cache(maxsize=512)
def judge(
    seen: TableChanged, before: Table, left: tuple[LeftLying, ...], rules: Rules, opening: bool
) -> Judgement:
    """`before` is the table as the turn began, and `opening` whether its player has yet to open."""
    found = []
    for table in islice(_rereadings(seen, before), _MOST_REREADINGS):
        for mistake in left:
            table = mistake.put_back(table)
        found.append(_judged(before, _without_strays(table, before), rules, opening))
        if found[-1].kind in ("untouched", "legal"):
            return found[-1]
    if seen.partly_unread or len(found) == _MOST_REREADINGS:
        return Judgement("unclear", found[0].table)
    return found[0]

"""The best play by trying everything, with no integer program."""

from collections import Counter
from itertools import chain, combinations

from rummyscan.solver.game.sets import every_set, laid_out
from rummyscan.solver.game.tiles import JOKER, Table, in_order
from rummyscan.solver.referee.turn_faults import turn_faults


def tables_of(tiles, rules):
    """Every way to put all of `tiles` into sets."""
    first = next((tile for tile in in_order(tiles) if tile != JOKER), None)
    if first is None:
        if not tiles:
            yield []
        return
    for faces in every_set(rules.inks, rules.highest, rules.highest):
        absent = faces - tiles.keys()
        if first not in faces or len(absent) > tiles[JOKER]:
            continue
        for more in range(tiles[JOKER] - len(absent) + 1):
            for hidden in combinations(faces - absent - {first}, more):
                row = laid_out(faces, [*absent, *hidden])
                yield from ([row, *rest] for rest in tables_of(tiles - Counter(row), rules))


def legal_plays(position):
    """Each handful of rack tiles that can go down."""
    table, rack, rules = position.table, in_order(position.rack), position.rules
    handfuls = {*chain.from_iterable(combinations(rack, n) for n in range(1, len(rack) + 1))}
    for placed in handfuls:
        afters = map(Table, tables_of(table.tiles + Counter(placed), rules))
        if any(not turn_faults(table, after, rack, rules, position.opening) for after in afters):
            yield placed

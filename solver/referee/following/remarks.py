"""The one thing to say about a table that is wrong, in a few words and about one tile if it can."""

from collections.abc import Sequence

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, is_set
from rummyscan.solver.game.tiles import JOKER, Row, Table
from rummyscan.solver.referee.faults import Fault, Spot, row_faults, spots
from rummyscan.solver.text.words import say


def is_past_mending(row: Row, rules: Rules) -> bool:
    """Whether no tiles added to its ends could make it a set. Anything less is only unfinished."""
    return len(row) >= SHORTEST_SET and set(row) != {JOKER} and not is_set(row, rules)


def remark_on(before: Table, table: Table, rules: Rules) -> Fault | None:
    """None while the table is only unfinished."""
    wrong = (i for i, row in enumerate(table) if is_past_mending(row, rules) and row not in before)
    if (number := next(wrong, None)) is None:
        return None
    row, laid = table[number], table.tiles - before.tiles
    fault = row_faults(row, number, rules)[0]
    odd = [at for at in range(len(row)) if is_set(row[:at] + row[at + 1 :], rules)]
    if fault.only_needs_a_space:
        return fault
    if odd:
        at = max(odd, key=lambda at: (row[at] in laid, at))
        text = say("Take {tile:the} out of that row.", tile=row[at])
        return Fault(fault.code, text, (Spot(row[at], number, at),))
    if fault.code == "gap" and len(fault.marks) == 1:
        return fault
    if len(row) > SHORTEST_SET:
        text = say("The row with {tile:the} is not a set.", tile=row[0])
    else:
        text = say("A set cannot be made of {tiles}.", tiles=row)
    return Fault(fault.code, text, spots(row, number, row))


def one_fault(before: Table, table: Table, faults: Sequence[Fault], rules: Rules) -> Fault:
    """What to say when a turn is closed on this table."""
    return remark_on(before, table, rules) or faults[0]

"""Where a turn's new tiles lie on a table, and what the table was like without them."""

from collections import Counter

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, Table, Tile
from rummyscan.solver.search.plays import Position, best_play
from rummyscan.solver.text.errors import SolverError
from rummyscan.solver.text.words import say


def spots_of(tiles: Counter[Tile], table: Table, before: Table) -> list[tuple[int, int]]:
    """The row and place of each of these new tiles. Of twins, the one in the newer row is taken."""
    left, spots = tiles.copy(), []
    holding = [(i, row) for i, row in enumerate(table) if not tiles.keys().isdisjoint(row)]
    for i, row in sorted(holding, key=lambda each: _age(each[1], tiles, before)):
        for k, tile in enumerate(row):
            if left[tile] > 0:
                left[tile] -= 1
                spots.append((i, k))
    return spots


def _age(row: Row, new: Counter[Tile], before: Table) -> tuple[bool, float]:
    overlap = max((len(set(row) & set(old)) for old in before), default=0) / len(row)
    return bool(Counter(row) - new), overlap


def new_spots(before: Table, table: Table) -> list[tuple[int, int]]:
    """The row and place of each tile that has come from a rack."""
    return spots_of(table.tiles - before.tiles, table, before)


def table_before(table: Table, kept: Counter[Tile], earlier: Table) -> Table:
    """A table with all but the `kept` tiles lifted off, and nothing else moved."""
    gone = set(spots_of(table.tiles - kept, table, earlier))
    rows = ([t for k, t in enumerate(row) if (i, k) not in gone] for i, row in enumerate(table))
    return Table(filter(None, rows))


def table_with(table: Table, tiles: Row, rules: Rules) -> Table | None:
    """The tidiest table of sets that holds these tiles too, or None if there is none."""
    play = best_play(Position(table, tiles, rules))
    if len(play.placed) == len(tiles):
        return Table([*play.table, *play.skipped_rows])
    if not play.optimal:
        raise SolverError(say("That took too long to work out; correct the counts instead."))
    return None

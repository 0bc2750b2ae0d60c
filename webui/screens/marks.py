"""What to draw on a board, for a verdict or a hint."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from rummyscan.solver.game.tiles import Row, Table, Tile
from rummyscan.solver.referee.faults import Fault

Place = tuple[int | None, int | None]  # a row, and an index in it


@dataclass
class Marks:
    """A class for some tiles and some rows, and the tiles that are missing just before a place."""

    tiles: dict[Place, str] = field(default_factory=dict)
    rows: dict[int | None, str] = field(default_factory=dict)
    ghosts: dict[Place, list[Tile | None]] = field(default_factory=dict)


def of_faults(faults: Iterable[Fault]) -> Marks:
    marks = Marks()
    for fault in faults:
        marks.rows |= {spot.row: "faulty" for spot in fault.tiles}
        for kind, row, position, tile in fault.marks:
            if kind == "ghost":
                marks.ghosts.setdefault((row, position), []).append(tile)
            else:
                marks.tiles[row, position] = "odd" if kind == "odd" else "spaced"
    return marks


def glowing_sets(sets: Iterable[Row], shown: Table) -> Marks:
    wanted = set(sets)
    return Marks(rows={i: "glowing" for i, row in enumerate(shown) if row in wanted})


def on_rack(tiles: Iterable[Tile], rack: Row, mark: str) -> Marks:
    marks, left = Marks(), Counter(tiles)
    for index, tile in enumerate(rack):
        if left[tile] > 0:
            left[tile] -= 1
            marks.tiles[0, index] = mark
    return marks

"""Tiles that may have been misread."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.tiles import Row, Table, Tile
from rummyscan.solver.referee.faults import Spot
from rummyscan.solver.text.words import Text, say

Part = Literal["table", "after", "rack"]
Count = Annotated[int, Meta(ge=0, le=10_000)]
_MOST_DOUBTS, _MOST_READINGS = 200, 5


@dataclass(frozen=True)
class Doubt:
    """A tile that may have been misread. None among `others` means no tile at all."""

    part: Part
    spot: Spot
    others: tuple[Tile | None, ...]
    row: Row = ()  # the tiles that it lies among
    photo: str | None = None

    @property
    def question(self) -> Text:
        tile = self.spot.tile
        if not self.others:
            return say("Is there a tile beside {tile:the}? I cannot see it.", tile=tile)
        if self.others[0]:
            return say("Is that {tile:a}, or {other:a}?", tile=tile, other=self.others[0])
        return say("Is that really {tile:a}?", tile=tile)

    def to_json(self) -> dict[str, Any]:
        others = [str(tile) for tile in self.others if tile]
        return {"in": self.part, **self.spot.to_json(), "alternatives": others, "photo": self.photo}


class UnsureTile(Struct, frozen=True):
    """A doubt as it is sent and stored: in the notation, and apart from its rows.

    On a table it is found by `row` and `index`. A rack is shuffled, so there it is found by `tile`.
    """

    row: Count = 0
    index: Count = 0
    others: tuple[str | None, ...] = ()
    tile: str | None = None

    @classmethod
    def of(cls, doubt: Doubt) -> "UnsureTile":
        tile, row, position = doubt.spot
        return cls(row or 0, position or 0, tuple(t and str(t) for t in doubt.others), str(tile))

    @property
    def readings(self) -> tuple[Tile | None, ...]:
        return tuple(parse_tile(t) if t else None for t in self.others[:_MOST_READINGS])


def doubts_in(table: Table, unsure: Sequence[UnsureTile], part: Part) -> list[Doubt]:
    """The doubts about a table. One whose place is not on it is dropped."""
    return [
        Doubt(part, Spot(table[t.row][t.index], t.row, t.index), t.readings, table[t.row])
        for t in unsure[:_MOST_DOUBTS]
        if t.row < len(table) and t.index < len(table[t.row])
    ]


def reread(rows: Iterable[Row], readings: Iterable[tuple[Doubt, Tile | None]]) -> Table:
    """The rows, with each doubted tile read another way. None takes it out."""
    new = {(doubt.spot.row, doubt.spot.position): tile for doubt, tile in readings}
    changed = (
        tuple(filter(None, (new.get((i, k), tile) for k, tile in enumerate(row))))
        for i, row in enumerate(rows)
    )
    return Table(filter(None, changed))


def misread_before(before: Table, doubts: Iterable[Doubt], after: Table) -> Table:
    """`before`, with each unsure tile that has since vanished read as the later table has it."""
    gone, new = before.tiles - after.tiles, after.tiles - before.tiles
    readings = []
    for doubt in doubts:
        tile, row, position = doubt.spot
        others = [other for other in doubt.others if other is None or new[other] > 0]
        if gone[tile] > 0 and others and row is not None and position is not None:
            readings.append((doubt, others[0]))
            gone.subtract([tile])
            new.subtract(filter(None, others[:1]))
    return reread(before, readings)

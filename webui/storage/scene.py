"""What lies around a round without being part of it: the table now, and who may see which rack."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.doubts import Doubt, Part
from rummyscan.solver.referee.faults import Spot
from rummyscan.solver.referee.following.journal import Notes

Count = Annotated[int, Meta(ge=0, le=10_000)]


class Unsure(Struct, frozen=True):
    """A tile that may have been misread. None among `others` means no tile at all."""

    row: Count
    index: Count
    others: tuple[str | None, ...]

    @classmethod
    def of(cls, doubt: Doubt) -> "Unsure":
        others = tuple(tile and str(tile) for tile in doubt.others)
        return cls(doubt.spot.row or 0, doubt.spot.position or 0, others)


def doubts_in(table: Table, unsure: tuple[Unsure, ...], part: Part) -> list[Doubt]:
    return [
        Doubt(
            part,
            Spot(table[each.row][each.index], each.row, each.index),
            tuple(parse_tile(other) if other else None for other in each.others[:5]),
            table[each.row],
        )
        for each in unsure[:200]
        if each.row < len(table) and each.index < len(table[each.row])
    ]


class OpenVerdict(Struct, frozen=True):
    """A verdict that did not close the turn. With no seat, it is on the table alone."""

    kind: Literal["faults", "remark", "unsure", "untouched", "sound", "retry", "missing", "crowded"]
    seat: int | None
    table: str
    number: int = 0  # tells it from the same verdict given before, so that it is spoken again
    asking: tuple[Unsure, ...] = ()


class RackAccess(Struct, frozen=True):
    """The device that may see a seat's rack, and its unsure tiles with their other readings."""

    device: str
    unsure: tuple[tuple[str, tuple[str | None, ...]], ...] = ()
    # The devices that kept it before, in order, each with the number of the event that ended that.
    former: tuple[tuple[str, int], ...] = ()


class Scene(Struct, frozen=True, omit_defaults=True):
    table: str | None = None  # as it lies, where that may differ from the last legal one
    unsure: tuple[Unsure, ...] = ()
    accepted: tuple[Unsure, ...] = ()  # in the last legal table
    said: OpenVerdict | None = None
    photographed: bool = False  # so it may have lost a tile
    racks: dict[int, RackAccess] = {}
    discard: str | None = None  # on offer, in gin
    took_discard: bool = False
    notes: Notes | None = None  # the hands-free referee's
    midway: bool = False  # the real round may have begun before this one did

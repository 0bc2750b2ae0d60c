"""What was read from one picture."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from rummyscan.solver.game.tiles import Table, Tile, Tiles
from rummyscan.solver.referee.doubts import Doubt, Part
from rummyscan.solver.referee.faults import Spot
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, together
from rummyscan.vision import counting
from rummyscan.vision.arrays import Array
from rummyscan.vision.counting import RackCount
from rummyscan.vision.plane import Plane, Point

SURE = 0.9
GUESS = 0.6  # below this, any alternative is worth asking about
_WORTH_ASKING = 0.02

Outline = tuple[Point, ...]
Place = Literal["table", "rack", "loose"]


@dataclass(frozen=True)
class Tip:
    """A piece of advice about the picture, with its code."""

    code: str
    text: Text

    @property
    def message(self) -> str:
        return str(self.text)

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


@dataclass(frozen=True)
class SeenTile:
    """One tile of a scan: what it is, where it lies, and how sure that is."""

    tile: Tile
    corners: tuple[Point, ...]  # in the upright, full-size photo, clockwise from its top left
    confidence: float
    alternatives: tuple[tuple[Tile, float], ...]  # the runners-up, likeliest first
    place: Place
    presence: float = 1.0  # how likely it is to be a tile at all
    inferred: bool = False  # the rules settled it, not the picture alone
    rack: int | None = None
    by_a_gap: bool = False  # its row is no set, and may go on where nothing can be read
    in_a_set: bool = field(default=False, compare=False)
    rack_odds: float | None = field(default=None, compare=False)  # its row's, in logs, if judged

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE

    @property
    def centre(self) -> Point:
        return sum(x for x, _ in self.corners) / 4, sum(y for _, y in self.corners) / 4

    @property
    def down(self) -> Array:
        return np.asarray(np.subtract(self.corners[3], self.corners[0]))

    @property
    def width(self) -> float:
        return math.dist(*self.corners[:2])

    @property
    def other_readings(self) -> tuple[Tile | None, ...]:
        """What else it may well be. None is no tile at all."""
        least = 0 if self.confidence < GUESS else _WORTH_ASKING
        likely = [tile for tile, chance in self.alternatives if chance >= least]
        absent = [None] if 1 - self.presence >= _WORTH_ASKING else []
        return (*likely, *absent) or tuple(tile for tile, _ in self.alternatives)

    def to_json(self) -> dict[str, Any]:
        return {
            "tile": str(self.tile),
            "corners": _rounded(self.corners),
            "confidence": round(self.confidence, 4),
            "unsure": self.unsure,
            "inferred": self.inferred,
            "place": self.place,
            "rack": self.rack,
            "alternatives": [
                {"tile": str(tile), "confidence": round(chance, 4)}
                for tile, chance in self.alternatives
            ],
        }


SeenRow = tuple[SeenTile, ...]


@dataclass(frozen=True)
class Scan:
    """The rows of tiles in one picture, what could not be read, and advice about the picture."""

    rows: tuple[SeenRow, ...]  # each in its own reading order; a lone tile is a row too
    size: tuple[int, int]
    advice: tuple[Tip, ...] = ()
    colours: str | None = None  # the inks seen, when they are not those of the rules
    photo: str | None = None  # the file, if it was one
    unreadable: tuple[Outline, ...] = ()  # what looks like a tile, but cannot be read
    plane: Plane | None = field(default=None, compare=False)  # for a fixed camera's next frame
    left_out: tuple[Outline, ...] = field(default=(), compare=False)  # other people's tiles
    cut_at: tuple[Outline, ...] = field(default=(), compare=False)  # where tiles may run out

    @property
    def name(self) -> str:
        return self.photo or str(say("that photo"))

    @property
    def tiles(self) -> SeenRow:
        return tuple(tile for row in self.rows for tile in row)

    @property
    def sets(self) -> list[list[int]]:
        indexes = iter(range(len(self.tiles)))
        return [[next(indexes) for _ in row] for row in self.rows]

    @property
    def table(self) -> Table:
        return Table([seen.tile for seen in row] for row in self.rows_at("table"))

    @property
    def rack(self) -> Tiles:
        return Tiles(seen.tile for row in self.rows_at("rack") for seen in row)

    @property
    def looks_like_rack(self) -> bool:
        """Whether it shows a rack that its owner may not want the others to see."""
        return counting.looks_like_rack(self)

    def rows_at(self, place: Place) -> list[SeenRow]:
        return [row for row in self.rows if row[0].place == place]

    def require_tiles(self, name: object) -> None:
        """Refuse a photo in which nothing was seen: an answer must never rest on one."""
        if not self.rows:
            problem = say("No tiles were found in {name}; retake it closer, from above.", name=name)
            if any(tip.code == "other-game" for tip in self.advice):
                problem = say("No tiles were found in {name}.", name=name)
            raise InputError(together(problem, *(tip.text for tip in self.advice)))

    def count_rack(self, expected: int | None = None) -> RackCount:
        """The tiles of a photo taken to show one player's: a rack's, or with no rack, all of them.

        `expected` is how many tiles that player is known to hold.
        """
        return counting.count_rack(self, expected)

    def as_rack(self) -> SeenRow:
        """The tiles that `count_rack` counts."""
        return self.count_rack().tiles

    def doubts_in(self, rows: Iterable[SeenRow], part: Part) -> list[Doubt]:
        """The questions to ask about these rows.

        A doubt with no other readings asks what lies beside its tile.
        """
        return [
            Doubt(
                part,
                Spot(seen.tile, i, k),
                () if seen.by_a_gap and part != "rack" else seen.other_readings,
                tuple(s.tile for s in row),
                self.photo,
            )
            for i, row in enumerate(rows)
            for k, seen in enumerate(row)
            if seen.unsure or (seen.by_a_gap and part != "rack")
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "tiles": [tile.to_json() for tile in self.tiles],
            "sets": self.sets,
            "unreadable": [{"corners": _rounded(corners)} for corners in self.unreadable],
            "size": list(self.size),
            "advice": [tip.to_json() for tip in self.advice],
            "colours": self.colours,
        }


def _rounded(corners: Outline) -> list[list[float]]:
    return [[round(x, 1), round(y, 1)] for x, y in corners]

"""The parts of a scan: its tiles, their outlines, and advice about the picture."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.text.words import Text
from rummyscan.vision.arrays import Array
from rummyscan.vision.plane import Point
from rummyscan.vision.profile import Look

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
    look: Look | None = field(default=None, compare=False, repr=False)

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
            "corners": rounded(self.corners),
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


def rounded(corners: Outline) -> list[list[float]]:
    return [[round(x, 1), round(y, 1)] for x, y in corners]

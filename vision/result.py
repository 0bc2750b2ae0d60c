"""What was read from one picture."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rummyscan.solver.game.tiles import Table, Tiles
from rummyscan.solver.referee.doubts import Doubt, Part
from rummyscan.solver.referee.faults import Spot
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say, together
from rummyscan.vision import counting
from rummyscan.vision.counting import RackCount
from rummyscan.vision.plane import Plane
from rummyscan.vision.profile import Look, Profile
from rummyscan.vision.seen import GUESS, SURE, Outline, Place, SeenRow, SeenTile, Tip, rounded

__all__ = ["GUESS", "SURE", "Outline", "Place", "Scan", "SeenRow", "SeenTile", "Tip"]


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
    profile: Profile | None = field(default=None, compare=False, repr=False)  # the box it matched
    unreadable_looks: tuple[Look, ...] = field(default=(), compare=False, repr=False)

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
            "unreadable": [{"corners": rounded(corners)} for corners in self.unreadable],
            "size": list(self.size),
            "advice": [tip.to_json() for tip in self.advice],
            "colours": self.colours,
        }

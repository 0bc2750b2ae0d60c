"""Each tile from one reading to the next: its votes, and when and by whose arm it came and went."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.referee.following.observations import Arms
from rummyscan.vision.arrays import Array
from rummyscan.vision.result import SeenTile

_FORGETTING = 0.8  # the share of its votes that a tile keeps from one reading to the next
_SAME_PLACE = 0.55  # of a tile's width, and of its height


@dataclass(frozen=True)
class Moment:
    """When something changed, and the arms that may have changed it."""

    at: float
    arms: Arms = ()


@dataclass(eq=False)
class Track:
    """One tile in one place. A tile that is moved ends its track and begins another."""

    seen: SeenTile  # as its readings have voted
    came: Moment
    went: Moment | None = None
    votes: dict[Tile, float] = field(default_factory=dict)
    weight: float = 0
    readings: int = 0
    on_a_rack: int = 0  # how many of its readings said so
    misses: int = 0  # readings in a row that did not find it
    correction: Tile | None = None

    @property
    def outline(self) -> Array:
        return np.array(self.seen.corners)

    @property
    def centre(self) -> complex:
        return complex(*self.seen.centre)

    @property
    def shown(self) -> SeenTile:
        if self.correction is None:
            return self.seen
        return replace(self.seen, tile=self.correction, confidence=1, alternatives=(), presence=1)

    def lay_there_at(self, at: float) -> bool:
        return self.came.at <= at and not (self.went and self.went.at <= at)

    def end(self, moment: Moment) -> None:
        self.went = Moment(max(moment.at, self.came.at), moment.arms)

    def vote(self, seen: SeenTile) -> None:
        """Count one more reading of this tile. An unsure one has little say beside a sure one."""
        strength = seen.confidence**2
        self.votes = {tile: votes * _FORGETTING for tile, votes in self.votes.items()}
        for tile, chance in [(seen.tile, seen.confidence), *seen.alternatives]:
            self.votes[tile] = self.votes.get(tile, 0) + chance * strength
        self.weight = self.weight * _FORGETTING + strength
        self.readings, self.misses = self.readings + 1, 0
        self.on_a_rack += seen.place == "rack"
        ranked = sorted(self.votes.items(), key=lambda item: -item[1])
        (tile, share), *others = ((tile, votes / self.weight) for tile, votes in ranked[:4])
        self.seen = replace(seen, tile=tile, confidence=share, alternatives=tuple(others))

    def could_be(self, seen: SeenTile) -> bool:
        """Whether a reading of its place may be of this tile, though that place looks different."""
        known = seen.tile == self.correction or self.votes.get(seen.tile, 0) > 0.05 * self.weight
        return known or dict(seen.alternatives).get(self.seen.tile, 0) > 0.05

    def distance_to(self, seen: SeenTile) -> float:
        """How far away a tile was seen.

        It is in this tile's own width and height, so that a low view makes no difference.
        """
        (x, y), (a, c), _, (b, d) = self.seen.corners
        (a, b, c, d), step = (a - x, b - x, c - y, d - y), complex(*seen.centre) - self.centre
        along, down = d * step.real - b * step.imag, a * step.imag - c * step.real
        return max(abs(along), abs(down)) / (abs(a * d - b * c) + 1e-9)


def in_place_of(seen: SeenTile, tracks: Iterable[Track]) -> Track | None:
    nearest = min(tracks, key=lambda track: track.distance_to(seen), default=None)
    return nearest if nearest and nearest.distance_to(seen) < _SAME_PLACE else None


def size_of(seen: SeenTile) -> float:
    """A tile's rough width, from its area, as a low view shortens one side or the other."""
    return float(np.sqrt(cv2.contourArea(np.array(seen.corners, np.float32)) / 1.25))

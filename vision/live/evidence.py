"""What the present frame says of the place where a tile lies, whatever was read there."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.live.arms import ArmLog
from rummyscan.vision.live.background import Background
from rummyscan.vision.live.foreground import Foreground
from rummyscan.vision.live.tracks import Moment, size_of
from rummyscan.vision.result import SeenTile

_A_FINGERTIP, _CHANGED, _COVERED, _BARE = 0.05, 0.15, 0.3, 0.7  # shares of a tile's face
_LIKE_THE_TABLETOP = 0.06  # of a pixel's level
_HELD_UP = 1.5  # times the size of the tiles on the table
_NEARLY_ALIKE = 0.85  # a correlation
_STEPS = np.linspace(0.15, 0.85, 7)


@dataclass
class FrameEvidence:
    """Answers questions about a tile's place from the present frame's pixels.

    `blind_until` is when the camera last came on, and `earliest` when history is settled.
    """

    background: Background
    foreground: Foreground
    arms: ArmLog
    tile_width: float
    knows_the_size: bool
    blind_until: float
    earliest: float

    def _pixels(self, seen: SeenTile) -> tuple[Array, Array]:
        """The rows and columns of a grid over a tile's face."""
        origin, right, _, below = np.array(seen.corners)
        points = (
            origin + _STEPS[:, None, None] * (right - origin) + _STEPS[:, None] * (below - origin)
        )
        height, width = self.background.shape
        x, y = points.reshape(-1, 2).round().clip(0, (width - 1, height - 1)).astype(int).T
        return y, x

    def _share(self, seen: SeenTile, mask: Array) -> float:
        return float(mask[self._pixels(seen)].mean())

    @cached_property
    def moving(self) -> Array:
        return np.asarray(self.background.moving & self.foreground.stirring)

    @cached_property
    def bare(self) -> Array:
        """Where the tabletop shows, and something else did before."""
        bare, now, reference = self.background.bare, self.background.now, self.background.reference
        was_covered = bare.differs_from(reference, _LIKE_THE_TABLETOP)
        return np.asarray(was_covered & ~bare.differs_from(now, _LIKE_THE_TABLETOP) & ~self.moving)

    def can_be_believed(self, seen: SeenTile, *, is_known: bool) -> bool:
        """Whether a tile was read in clear enough view to count.

        A tile against a hand may be half under a finger, or held up to the camera.
        """
        foreground = self.foreground
        if self._share(seen, self.moving) > _COVERED:
            return False
        if is_known and self._share(seen, foreground.solid & foreground.at_the_edge) > _A_FINGERTIP:
            return False  # it is as it was, until the hand has gone
        looms = self.knows_the_size and size_of(seen) > _HELD_UP * self.tile_width
        is_free = self._share(seen, foreground.solid) < _COVERED
        return is_free or not (seen.unsure or looms or seen.place == "rack")

    def looks_changed(self, seen: SeenTile) -> bool:
        return self._share(seen, self.background.changed) > _CHANGED

    def was_handled(self, seen: SeenTile) -> bool:
        return self._share(seen, self.arms.handled) > _CHANGED

    def is_bare(self, seen: SeenTile) -> bool:
        return not self.is_out_of_view(seen) and self._share(seen, self.bare) > _BARE

    def is_out_of_view(self, seen: SeenTile) -> bool:
        return self._share(seen, ~self.background.now.known) > 0

    def is_hidden(self, seen: SeenTile) -> bool:
        in_front = self._share(seen, self.foreground.limbs | self.foreground.stirring)
        return in_front > _CHANGED or self.is_out_of_view(seen)

    def was_only_nudged(self, seen: SeenTile) -> bool:
        """Whether the tile's picture is still to be found within a third of its width."""
        x, y, width, height = cv2.boundingRect(np.array(seen.corners, np.float32))
        play = round(self.tile_width / 3)
        was = self.background.reference.pixels[y : y + height, x : x + width]
        if min(x, y) < play or not was.size:
            return False
        now = self.background.now.pixels[y - play : y + height + play, x - play : x + width + play]
        return bool(cv2.matchTemplate(now, was, cv2.TM_CCOEFF_NORMED).max() > _NEARLY_ALIKE)

    def moment_of(self, seen: SeenTile) -> Moment:
        return self.moment_at(*self._pixels(seen))

    def moment_at(self, rows: Array, columns: Array) -> Moment:
        """When these pixels changed, and whose hands were over them then."""
        start, end = self.background.when_changed(rows, columns)
        if start < self.blind_until or end <= self.blind_until:
            return Moment(max(self.blind_until, self.earliest))
        point = complex(columns.mean(), rows.mean())
        at, arms = self.arms.over(point, start, end, self.tile_width)
        return Moment(max(at if arms else end, self.earliest), arms)

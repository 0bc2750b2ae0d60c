"""What lies in front of the table in one frame, and what has changed on the table itself."""

from functools import cached_property

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.live.background import Background, Patch
from rummyscan.vision.live.thumbnails import closed, grown, opened

_THE_VIEW = 0.45  # of the picture
_A_LIMB = 2.5  # square tile widths
_THICKER_THAN_A_ROW, _A_WRIST, _FINGERS, _A_SLIVER = 2.1, 1.4, 1.0, 0.9  # tile widths
# Seconds for which a still thing stays in front of the table, before it is part of the scene.
_BESIDE_A_HAND, _HAND_STAYS, _ARM_STAYS, _COVER_STAYS = 1.0, 2.5, 60, 120


class Foreground:
    """Masks of what has changed in one frame. `tiles` marks those known to lie on the table."""

    def __init__(self, background: Background, tiles: Array, tile_width: float, at: float) -> None:
        self._background, self._tiles, self._width, self._at = background, tiles, tile_width, at
        self._patches = background.patches()

    def _union(self, patches: list[Patch]) -> Array:
        mask: Array = np.zeros(self._background.shape, bool)
        for patch in patches:
            mask |= patch.mask
        return mask

    @cached_property
    def _filled(self) -> Array:
        """The changes with their gaps closed, as a hand of the table's colour shows in pieces."""
        return closed(self._background.changed, 0.4 * self._width)

    @cached_property
    def _thick(self) -> Array:
        return opened(self._filled, _THICKER_THAN_A_ROW * self._width / 2)

    def _is_in_front(self, patch: Patch) -> bool:
        if patch.area < _A_LIMB * self._width**2:
            return False
        if not patch.is_an_arm and not patch.touches(self._thick):
            return False
        if not patch.still:
            return True
        if self._background.has_left(patch):
            return False
        waited = self._at - patch.moved_at
        if patch.touches(self._tiles & self._thick) and not patch.is_an_arm:
            return waited < _COVER_STAYS
        return patch.is_an_arm or (waited < _HAND_STAYS and not patch.came_at_once)

    @cached_property
    def limbs(self) -> Array:
        """Arms and other things in front of the table, with any change that touches them."""
        return self._union([patch for patch in self._patches if self._is_in_front(patch)])

    @cached_property
    def solid(self) -> Array:
        """The part of `limbs` that is as thick as an arm."""
        thick = opened(self._filled & self.limbs, _A_WRIST * self._width / 2)
        return np.asarray(grown(thick, 0.3 * self._width) & self.limbs)

    @cached_property
    def stirring(self) -> Array:
        return self._union([patch for patch in self._patches if not patch.still])

    @cached_property
    def arms(self) -> Array:
        """All that may be part of an arm."""
        return np.asarray(self._filled & grown(self.limbs | self.stirring, 0.4 * self._width))

    @cached_property
    def at_the_edge(self) -> Array:
        return self._union([patch for patch in self._patches if patch.at_the_edge])

    @cached_property
    def settled_changes(self) -> Array:
        """Changes that have come to rest, with no hand against them."""
        return np.asarray(self._union(self._patches) & ~self.limbs & ~self.stirring)

    @cached_property
    def _unrest(self) -> Array:
        """When each pixel last moved or began to differ.

        A shadow may creep over a place too slowly to count as moving.
        """
        return np.asarray(np.maximum(self._background.moved_at, self._background.changed_at))

    def _rested(self, seconds: float) -> Array:
        """The parts of `limbs` in which nothing has moved for so long."""
        stirred = (self._unrest > self._at - seconds) & self.limbs
        return np.asarray(self.limbs & ~grown(stirred, 0.3 * self._width))

    @cached_property
    def at_rest(self) -> Array:
        """Parts of `limbs` that may be tiles, or the place where tiles were."""
        sudden = self._union([p for p in self._patches if p.still and not p.is_an_arm])
        return np.asarray(self._rested(_BESIDE_A_HAND) | (sudden & self.limbs))

    @cached_property
    def lasting(self) -> Array:
        """All the changes that are now part of the scene, once they have been read.

        One change may join a rack, a hand and some tiles, so this goes by the pixel.
        """
        broad = opened(self.limbs, _A_SLIVER * self._width / 2)
        beside = self._rested(_BESIDE_A_HAND) & ~grown(broad | self.solid, _FINGERS * self._width)
        inside = self._rested(_ARM_STAYS) | beside
        return np.asarray(self.settled_changes | (inside & ~grown(self._tiles, 0.3 * self._width)))

    @property
    def fills_the_view(self) -> bool:
        return sum(patch.area for patch in self._patches) > _THE_VIEW * self._tiles.size

    @property
    def is_a_cut(self) -> bool:
        sudden = sum(patch.area for patch in self._patches if patch.still and patch.came_at_once)
        return sudden > _THE_VIEW * self._tiles.size

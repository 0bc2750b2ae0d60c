"""The pool: the place where face-down tiles lie, and whether a change there was a draw."""

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.live.thumbnails import Thumbnail, as_bytes, closed, grown, opened, shrunk

_PALER = 1.17  # a tile's weakest channel, over that of the tabletop around it
_TABLETOP = 31  # pixels of a quarter-size picture over which the tabletop's colour is taken
_DARKER_THAN_A_SHADOW = 0.55  # of the tabletop's level: something was put on a tile
_MORE_THAN_A_SHADE = 0.1  # of a pixel's level
_SEAM = 0.06  # the least contrast between two tiles, as a share of their level
# In square tile widths: the least that is taken for a pool, and the least that stays one.
_A_POOL, _LAST_TILE = 3.5, 0.4
_A_CHANGE, _A_SLIVER, _A_CORNER, _MOST_OF_A_TILE, _A_HANDFUL = (
    0.04,
    0.05,
    0.17,
    0.8,
    4.0,
)  # the same
_STAYS = 8  # seconds
_SCATTER = 1.0  # tile widths
_THICKER_THAN_A_RIM, _WIDER_THAN_A_TILE = 0.25, 1.1  # tile widths from the middle of a thing
_STRIP = 4.5  # length over breadth: tiles in one straight line stand on a rack
_MOST_OF_THE_PICTURE, _HOLLOW = 0.3, 0.35  # the second is the share of a ring that is hole
# The odds that a tile was taken: by how the pool looks after a hand has been there.
ONE_GONE, UNCHANGED, UNCLEAR, STIRRED = 20.0, 0.03, 1.0, 0.03


def pale(picture: Thumbnail) -> Array:
    """Where it is paler than the tabletop around, as tiles are."""
    red, green, blue = cv2.split(picture.pixels)
    weakest = cv2.min(cv2.min(red, green), blue)
    tabletop = cv2.medianBlur(np.ascontiguousarray(weakest[::4, ::4]), _TABLETOP)
    tabletop = np.minimum(tabletop, 1.2 * np.median(tabletop)).astype(np.uint8)
    least = cv2.convertScaleAbs(cv2.resize(tabletop, weakest.shape[::-1]), alpha=_PALER, beta=6)
    return np.asarray(weakest > least)


class Pool:
    """Where the pool seems to be, and since when. `mask` is empty while none is to be seen."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.mask: Array = np.zeros(shape, bool)
        self._since, self._until = -np.inf, np.inf
        self._has_looked = False

    def is_in_view(self, at: float) -> bool:
        """Whether the pool could be seen at this time.

        What turns up later than the first picture must stay a while, to count as the pool.
        """
        return bool(self._since <= at <= self._until and self._until > self._since)

    def learn(self, reference: Thumbnail, not_here: Array, tile_width: float, at: float) -> None:
        """Find the largest clump of blank things that are no bigger than tiles."""
        blank = pale(reference) & ~not_here & (reference.grey > np.median(reference.grey[::4, ::4]))
        things = cv2.connectedComponents(as_bytes(blank))[1]
        rim = np.concatenate([things[0], things[-1], things[:, 0], things[:, -1]])
        blank &= ~np.isin(things, rim)  # the floor, a sleeve or the table's edge
        blank &= ~_rings(blank)
        seamless = blank & (reference.contrast < cv2.convertScaleAbs(reference.grey, alpha=_SEAM))
        big = grown(opened(seamless, _WIDER_THAN_A_TILE * tile_width), tile_width)
        blank = opened(blank & ~big, max(1, 0.12 * tile_width))
        clumps = closed(blank, _SCATTER * tile_width)
        labels = cv2.connectedComponents(as_bytes(clumps))[1].astype(int)
        areas = np.bincount(labels[blank], minlength=1) / tile_width**2
        solid = np.unique(labels[shrunk(blank, _THICKER_THAN_A_RIM * tile_width)])
        known = np.unique(labels[blank & self.mask])
        areas[known] *= 2  # so that two clumps of a size do not take turns
        mask = np.zeros_like(blank)
        for label in np.argsort(-areas)[:3]:
            clump = labels == label
            if areas[label] > _A_POOL and label in solid and _could_be_a_pool(clump):
                mask = clump
                break
        # As it is drawn from, a pool falls apart.
        if (blank & self.mask).sum() > _LAST_TILE * tile_width**2 and (
            not mask.any() or (mask & self.mask).any()
        ):
            mask |= np.isin(labels, known)
        self.mask = grown(mask, 0.7 * tile_width)
        if not mask.any():
            self._until = min(self._until, at if self._has_looked else -np.inf)
        elif self._until < np.inf:
            is_back = self._since < self._until > at - _STAYS
            self._since, self._until = self._since if is_back else at + _STAYS, np.inf
        self._has_looked = True

    def holds(self, point: complex) -> bool:
        height, width = self.mask.shape
        return bool(self.mask[min(int(point.imag), height - 1), min(int(point.real), width - 1)])


def _rings(mask: Array) -> Array:
    """The rims of mugs and bowls."""
    outlines, family = cv2.findContours(as_bytes(mask), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    rings = np.zeros_like(mask)
    for hole, (*_, rim) in zip(outlines, family[0] if outlines else (), strict=True):
        if rim >= 0 and cv2.contourArea(hole) > _HOLLOW * cv2.contourArea(outlines[rim]):
            cv2.drawContours(as_bytes(rings), outlines, rim, (1,), cv2.FILLED)
    return rings


def _could_be_a_pool(clump: Array) -> bool:
    points = np.argwhere(clump).astype(np.float32)
    breadth, length = np.linalg.eigvalsh(np.cov(points.T, bias=True) + np.eye(2))
    spread = cv2.contourArea(cv2.convexHull(points)) / clump.size
    return bool(length < _STRIP**2 * breadth and spread < _MOST_OF_THE_PICTURE)


class PoolChange:
    """How part of the pool looks different, in square tile widths."""

    def __init__(self, before: Thumbnail, after: Thumbnail, where: Array, tile_width: float):
        was, now = pale(before) & where, pale(after) & where
        differs = before.differs_from(after, _MORE_THAN_A_SHADE) & where
        self.area = float((before.differs_from(after, 0.03) & where).sum() / tile_width**2)
        covered = after.grey < _DARKER_THAN_A_SHADOW * np.median(after.grey[::4, ::4])
        self.lost = float((was & ~now & differs & ~covered).sum() / tile_width**2)
        self.gained = float((now & ~was & differs).sum() / tile_width**2)

    def __bool__(self) -> bool:
        return self.area > _A_CHANGE


def odds_of_a_draw(changes: list[PoolChange]) -> tuple[float, bool]:
    """The odds that a reach drew a tile, from all it changed; and whether it took a handful."""
    if not changes:
        return UNCHANGED, False
    lost, gained = sum(c.lost for c in changes), sum(c.gained for c in changes)
    if sum(change.area for change in changes) > 1 + 2 * lost:  # a mug, say, was put on it
        return STIRRED, False
    if lost - gained > _A_HANDFUL:
        return ONE_GONE, True
    if gained < _A_SLIVER + 0.1 * lost:
        return ONE_GONE if lost > _A_CORNER else UNCLEAR if lost > _A_SLIVER else UNCHANGED, False
    return UNCLEAR if lost - gained > _MOST_OF_A_TILE else STIRRED, False

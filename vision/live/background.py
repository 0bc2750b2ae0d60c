"""The table with no hands over it, and the patches of the present frame that differ from that."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.live.thumbnails import UNMOVED, Thumbnail, as_bytes, closed, grown, opened

SETTLING_FRAMES = 3
_SPECK, _FROM_AN_EDGE = 6, 16  # pixels of a thumbnail
_FAINT, _PLAIN, _STIRRING = 0.03, 0.45, 0.08  # shares of a pixel's level
_WORTH_ALIGNING, _A_BUMP = 0.15, 2.5  # pixels
_MOVED_AWAY = 0.1  # of the picture's length
_TREMOR = 0.03  # the share of a patch that may stir while it counts as still
_FRAMES_KEPT = 60
_ALIKE = 0.33  # of the difference between two looks of one place
_FAR_MORE = 5  # times as many pixels
_LONG_AGO = -np.inf


@dataclass(eq=False)
class Patch:
    """One connected change."""

    mask: Array
    area: int
    at_the_edge: bool
    moved_at: float
    came_at_once: bool  # from one frame to the next, as a cut or a lamp does, and no arm
    still: bool

    @property
    def is_an_arm(self) -> bool:
        return self.at_the_edge and not (self.still and self.came_at_once)

    def touches(self, mask: Array) -> bool:
        return bool((self.mask & mask).any())


class Background:
    """The table with no hands over it (`reference`), and how the present frame differs from it.

    Frames are moved back onto it and put in its light, so bumps and shadows are no change. Every
    place in `vision.live` is in its pixels, unless it says otherwise.
    """

    def __init__(self, first: Thumbnail, at: float) -> None:
        self.reference = self.now = first
        self.bare = first  # with no tiles on it, as far as that has been seen
        self.shape: tuple[int, ...] = first.grey.shape
        self.shift = UNMOVED  # from here to the present frame's thumbnail
        self.changed: Array = np.zeros(self.shape, bool)
        self.redrawn = self.changed  # only the edges of that
        self.changed_at = np.full(self.shape, at)  # when each pixel last began to differ
        self.moved_at = np.full(self.shape, at)
        self.moving: Array = np.ones(self.shape, bool)
        self._hidden = Thumbnail(first.pixels, np.zeros(self.shape, bool))
        self._past: deque[tuple[float, Picture]] = deque(maxlen=_FRAMES_KEPT)
        self._times = deque[float](maxlen=SETTLING_FRAMES)

    @property
    def settled_at(self) -> float:
        """The time since which a thing must not have moved, to count as still."""
        return self._times[0] if len(self._times) == SETTLING_FRAMES else _LONG_AGO

    @property
    def provisional(self) -> Array:
        """Where the background holds something that may be a resting hand."""
        return self._hidden.known

    @property
    def is_out_of_view(self) -> bool:
        return self._apart(self.shift, UNMOVED) > _MOVED_AWAY * max(self.shape)

    def see(self, thumbnail: Thumbnail, at: float) -> None:
        aligned, self.redrawn = self._aligned(thumbnail)
        now = aligned.lit_like(self.reference, self.redrawn)
        faint = self.reference.differs_from(now, _FAINT)
        changed = faint & grown(self.redrawn & faint, _FROM_AN_EDGE)
        changed |= self.reference.differs_from(now, _PLAIN)
        stirred = self.now.differs_from(now, _STIRRING) & (changed | self.changed)
        self.changed_at[changed & ~self.changed] = at
        self.moved_at[stirred] = at
        self._times.append(at)
        self._past.append((at, now.pixels))
        self.now, self.changed = now, changed
        self.moving = self.moved_at > self.settled_at
        self._uncover()

    def _aligned(self, thumbnail: Thumbnail) -> tuple[Thumbnail, Array]:
        shift = self.reference.shift_to(thumbnail, self.shift)
        if shift is None or self._apart(shift, self.shift) < _WORTH_ALIGNING:
            shift = self.shift
        aligned = thumbnail.moved_back(shift)
        redrawn = self.reference.redrawn_in(aligned)
        # On a bare table, the landmarks may all be on something that has been slid along.
        if self._apart(shift, self.shift) > _A_BUMP:
            unmoved = thumbnail.moved_back(self.shift)
            if (other := self.reference.redrawn_in(unmoved)).sum() < redrawn.sum():
                return unmoved, other
        self.shift = shift
        return aligned, redrawn

    def _apart(self, one: Array, other: Array) -> float:
        """How far two shifts take any corner of the picture from each other."""
        height, width = self.shape
        corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
        return float(np.abs((one - other) @ corners).max())

    def patches(self) -> list[Patch]:
        if np.count_nonzero(self.changed) < _SPECK:
            return []
        joined = closed(self.changed, 2)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(joined))
        rim = grown(np.pad(~self.now.known, 1, constant_values=True), 3)[1:-1, 1:-1]
        at_the_edge = set(labels[rim].tolist())
        patches = []
        for label, (x, y, width, height, area) in enumerate(stats.tolist()[1:count], 1):
            if area >= _SPECK:
                window, mask = np.s_[y : y + height, x : x + width], np.zeros(self.shape, bool)
                mask[window] = labels[window] == label
                inside = mask[window] & self.changed[window]
                moves, began = (
                    np.sort(self.moved_at[window][inside]),
                    self.changed_at[window][inside],
                )
                if len(moves):
                    moved_at = float(moves[-1 - int(_TREMOR * len(moves))])
                    at_once = bool((began < moved_at).mean() < 0.1)
                    still = max(moved_at, np.median(began)) <= self.settled_at
                    patches.append(
                        Patch(mask, area, label in at_the_edge, moved_at, at_once, still)
                    )
        return patches

    def when_changed(self, rows: Array, columns: Array) -> tuple[float, float]:
        """When these pixels last looked as they did, and when they first looked as they do."""
        old, new = (
            each.pixels[rows, columns].astype(np.int16) for each in (self.reference, self.now)
        )
        alike = _ALIKE * np.abs(new - old).mean()
        start = float(np.median(self.changed_at[rows, columns]))
        end = max(start, float(np.percentile(self.moved_at[rows, columns], 75)))
        for at, pixels in reversed(self._past):
            if np.abs((then := pixels[rows, columns]) - new).mean() < alike:
                end = at
            elif np.abs(then - old).mean() < alike and at < end:
                return at, end
        return min(start, end), end

    def has_left(self, patch: Patch) -> bool:
        """Whether the patch is the place where something was, and now shows the tabletop."""
        ring = grown(patch.mask, 6) & ~self.changed & self.now.known
        if not ring.any():
            return False
        tabletop = np.median(self.now.pixels[ring], axis=0)
        then, now = (
            np.abs(each.pixels[patch.mask][::3] - tabletop).max(axis=1)
            for each in (self.reference, self.now)
        )
        return bool((then > 2 * now).sum() > _FAR_MORE * (now > 2 * then).sum() + 0.1 * len(now))

    def absorb(self, mask: Array, *, tiles: Array, provisional: Array) -> None:
        """Make what the present frame shows in the mask part of the background.

        The part `provisional` may be a resting hand, so what it hides is kept for when it goes.
        """
        hidden = self._hidden
        pixels = _with(hidden, self.reference, provisional & mask & ~hidden.known).pixels
        self._hidden = Thumbnail(pixels, np.where(mask, provisional, hidden.known))
        self.bare = _with(self.bare, self.now, mask & ~tiles & ~provisional)
        self._accept(mask)

    def _accept(self, mask: Array) -> None:
        self.reference, self.changed = _with(self.reference, self.now, mask), self.changed & ~mask

    def _uncover(self) -> None:
        """Restore the background where something provisional has gone, so that it is no change."""
        hidden = self._hidden
        if (suspect := hidden.known & self.changed).any():
            back = opened(suspect & ~hidden.differs_from(self.now, _STIRRING), 2)
            if back.any():
                self._accept(back := grown(back, 2) & suspect)
                hidden.known &= ~back


def _with(picture: Thumbnail, other: Thumbnail, where: Array) -> Thumbnail:
    return Thumbnail(cv2.copyTo(other.pixels, as_bytes(where), picture.pixels.copy()))

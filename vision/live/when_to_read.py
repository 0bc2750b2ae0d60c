"""Decide when the table is worth reading, and which part of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.live.layout import Layout
from rummyscan.vision.live.tabletop import Tabletop
from rummyscan.vision.live.thumbnails import as_bytes, grown, mask_of, opened
from rummyscan.vision.live.tracks import Track
from rummyscan.vision.profile import Region

_NOTICEABLE = 0.12  # square tile widths
_MARGIN = 1.6  # tile widths around a change that are read with it
# Seconds between readings: at the least, of doubtful tiles, of a covered view, and of everything.
_AT_MOST_EVERY, _LOOK_AGAIN, _RECHECK, _WHOLE_EVERY = 0.3, 0.9, 2, 20
_FIRST_BY = 1.0  # seconds, even if the picture is never calm
_CALM, _MOSTLY_ALL = 0.01, 0.45  # shares of the picture
_MORE_LOOKS = 4  # at tiles that stay doubtful


@dataclass(frozen=True)
class Wanted:
    """A reading of this region, or with none of the whole picture."""

    region: Region | None = None


class ReadingPlan:
    """The readings of one tabletop. `waiting` is whether a change on it has yet to be read."""

    def __init__(self, top: Tabletop, at: float) -> None:
        self._top, self._began = top, at
        self.waiting = False
        self._read_at = self._whole_at = -np.inf
        self._looks_left = _MORE_LOOKS

    def wanted(self, at: float) -> Wanted | None:
        top, front, background = self._top, self._top.front, self._top.background
        if not top.first_read:
            is_time = background.moving.mean() < _CALM or at - self._began > _FIRST_BY
            return Wanted() if is_time else None
        least = _NOTICEABLE * top.tile_width**2
        news = front.apart & ~top.shaded_pool if front.apart.any() else front.apart
        self.waiting = bool(np.count_nonzero(news | (front.stirring & ~front.limbs)) > least)
        if at - self._read_at < _AT_MOST_EVERY and not front.is_a_cut:
            return None
        if front.fills_the_view and at - self._whole_at > _RECHECK:
            return Wanted() if background.moving.mean() < 10 * _CALM else None
        if np.count_nonzero(news) <= least:
            unread = front.at_rest & (background.moved_at > top.read_at) & ~top.pool.place
            news = (
                opened(unread & top.may_be_news, 0.2 * top.tile_width) if unread.any() else unread
            )
        if np.count_nonzero(news) > least:
            self._looks_left = _MORE_LOOKS
            return self._around(news | self._handled(), at)
        return self._second_look(at) if at - self._read_at > _LOOK_AGAIN else None

    def _second_look(self, at: float) -> Wanted | None:
        layout, again = self._top.layout, self._handled()
        if self._looks_left:
            doubtful = (track for row in layout.rows if _is_doubtful(row, layout) for track in row)
            again |= mask_of([track.outline for track in doubtful], again.shape)
        if not (again := again & ~self._top.front.solid).any():
            return None
        self._looks_left = max(0, self._looks_left - 1)
        return self._around(again, at)

    def _handled(self) -> Array:
        """A hand may have swapped a tile for one that looks much the same."""
        top, front = self._top, self._top.front
        handled = top.layout.mask & top.arms.handled
        return np.asarray(handled & ~grown(front.limbs | front.stirring, top.tile_width))

    def _around(self, mask: Array, at: float) -> Wanted:
        """In whole rows, since a row helps to settle its doubtful tiles."""
        top = self._top
        on_a_rack = np.count_nonzero(mask & top.places.racks) > top.tile_width**2
        if at - self._whole_at > (_RECHECK if on_a_rack else _WHOLE_EVERY):
            return Wanted()
        margin = _MARGIN * top.tile_width
        x, y, width, height = cv2.boundingRect(as_bytes(mask))
        low, high = np.array([x, y]) - margin, np.array([x + width, y + height]) + margin
        near = grown(mask, margin)
        for row in top.layout.rows:
            outlines = [track.outline for track in row]
            if (mask_of(outlines, mask.shape) & near).any():
                low = np.minimum(low, np.vstack(outlines).min(axis=0) - margin / 2)
                high = np.maximum(high, np.vstack(outlines).max(axis=0) + margin / 2)
        if (high - low).prod() > _MOSTLY_ALL * mask.size:
            return Wanted()
        return Wanted((low[0], low[1], high[0], high[1]))

    def was_read(self, region: Region | None, at: float) -> None:
        self._read_at, self.waiting = at, False
        if region is None:
            self._whole_at = at


def _is_doubtful(row: list[Track], layout: Layout) -> bool:
    # A bare table has too few edges to show that the focus was lost, so a first set is read twice.
    read_once = len(layout.rows) == 1 and any(track.readings < 2 for track in row)
    return read_once or not layout.is_a_set(row) or any(t.shown.unsure or t.misses for t in row)

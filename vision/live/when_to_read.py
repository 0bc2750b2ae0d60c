"""Decide when the table is worth reading, and which part of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.live.layout import TableLayout
from rummyscan.vision.live.tabletop import Tabletop
from rummyscan.vision.live.thumbnails import as_bytes, grown, mask_of, opened
from rummyscan.vision.live.tracks import Track
from rummyscan.vision.plane import Rectangle

_NOTICEABLE = 0.12  # square tile widths
_MARGIN = 1.6  # tile widths around a change that are read with it
# Seconds between readings: at the least, of doubtful tiles, of a covered view, and of everything.
_AT_MOST_EVERY, _REREAD_AFTER, _RECHECK, _WHOLE_EVERY = 0.3, 0.9, 2, 20
_FIRST_BY = 1.0  # seconds, even if the picture is never calm
_CALM, _MOSTLY_ALL = 0.01, 0.45  # shares of the picture
_MOST_REREADS = 4  # at tiles that stay doubtful


@dataclass(frozen=True)
class ReadRequest:
    """A request to read this region, or with none the whole picture."""

    region: Rectangle | None = None


class ReadingPlan:
    """Decides when and where to read one tabletop.

    `waiting` is whether a change on it has yet to be read.
    """

    def __init__(self, tabletop: Tabletop, at: float) -> None:
        self._tabletop, self._began = tabletop, at
        self.waiting = False
        self._read_at = self._whole_at = -np.inf
        self._rereads_left = _MOST_REREADS

    def wanted(self, at: float) -> ReadRequest | None:
        tabletop, foreground, background = (
            self._tabletop,
            self._tabletop.foreground,
            self._tabletop.background,
        )
        if not tabletop.first_read:
            is_time = background.moving.mean() < _CALM or at - self._began > _FIRST_BY
            return ReadRequest() if is_time else None
        least = _NOTICEABLE * tabletop.tile_width**2
        changes = (
            foreground.settled_changes & ~tabletop.shaded_pool
            if foreground.settled_changes.any()
            else foreground.settled_changes
        )
        self.waiting = bool(
            np.count_nonzero(changes | (foreground.stirring & ~foreground.limbs)) > least
        )
        if at - self._read_at < _AT_MOST_EVERY and not foreground.is_a_cut:
            return None
        if foreground.fills_the_view and at - self._whole_at > _RECHECK:
            return ReadRequest() if background.moving.mean() < 10 * _CALM else None
        if np.count_nonzero(changes) <= least:
            unread = (
                foreground.at_rest & (background.moved_at > tabletop.read_at) & ~tabletop.pool.mask
            )
            changes = (
                opened(unread & tabletop.may_be_tiles, 0.2 * tabletop.tile_width)
                if unread.any()
                else unread
            )
        if np.count_nonzero(changes) > least:
            self._rereads_left = _MOST_REREADS
            return self._around(changes | self._handled(), at)
        return self._reread(at) if at - self._read_at > _REREAD_AFTER else None

    def _reread(self, at: float) -> ReadRequest | None:
        layout, again = self._tabletop.layout, self._handled()
        if self._rereads_left:
            doubtful = (track for row in layout.rows if _is_doubtful(row, layout) for track in row)
            again |= mask_of([track.outline for track in doubtful], again.shape)
        if not (again := again & ~self._tabletop.foreground.solid).any():
            return None
        self._rereads_left = max(0, self._rereads_left - 1)
        return self._around(again, at)

    def _handled(self) -> Array:
        """Where tiles have been under a hand that has since left.

        A hand may have swapped a tile for one that looks much the same.
        """
        tabletop, foreground = self._tabletop, self._tabletop.foreground
        handled = tabletop.layout.mask & tabletop.arms.handled
        return np.asarray(
            handled & ~grown(foreground.limbs | foreground.stirring, tabletop.tile_width)
        )

    def _around(self, mask: Array, at: float) -> ReadRequest:
        """A request to read around the mask, in whole rows, which help settle doubtful tiles."""
        tabletop = self._tabletop
        on_a_rack = np.count_nonzero(mask & tabletop.zones.racks) > tabletop.tile_width**2
        if at - self._whole_at > (_RECHECK if on_a_rack else _WHOLE_EVERY):
            return ReadRequest()
        margin = _MARGIN * tabletop.tile_width
        x, y, width, height = cv2.boundingRect(as_bytes(mask))
        low, high = np.array([x, y]) - margin, np.array([x + width, y + height]) + margin
        near = grown(mask, margin)
        for row in tabletop.layout.rows:
            outlines = [track.outline for track in row]
            if (mask_of(outlines, mask.shape) & near).any():
                low = np.minimum(low, np.vstack(outlines).min(axis=0) - margin / 2)
                high = np.maximum(high, np.vstack(outlines).max(axis=0) + margin / 2)
        if (high - low).prod() > _MOSTLY_ALL * mask.size:
            return ReadRequest()
        return ReadRequest((low[0], low[1], high[0], high[1]))

    def was_read(self, region: Rectangle | None, at: float) -> None:
        self._read_at, self.waiting = at, False
        if region is None:
            self._whole_at = at


def _is_doubtful(row: list[Track], layout: TableLayout) -> bool:
    # A bare table has too few edges to show that the focus was lost, so a first set is read twice.
    read_once = len(layout.rows) == 1 and any(track.readings < 2 for track in row)
    return read_once or not layout.is_a_set(row) or any(t.shown.unsure or t.misses for t in row)

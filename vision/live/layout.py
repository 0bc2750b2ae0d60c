"""The tracked tiles as rows on the table or off it, now and at any time in the recent past."""

from dataclasses import replace

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, is_set
from rummyscan.solver.game.tiles import Table, Tile
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.following.observations import Arms, TableChanged
from rummyscan.vision.arrays import Array
from rummyscan.vision.live.places import TableZones, around
from rummyscan.vision.live.rows import rows_of
from rummyscan.vision.live.thumbnails import SIDE, mask_of
from rummyscan.vision.live.tracker import Tracker
from rummyscan.vision.live.tracks import Track, size_of
from rummyscan.vision.result import Place, SeenRow

_USUAL_TILE = SIDE / 36  # its width, until some have been seen
_NEXT_TO_IT, _NEAR_A_ROW = 1.8, 2.6  # tile widths; a lone tile further from every row is loose
_TABLES_KEPT = 60


class TableLayout:
    """The tracked tiles, arranged in rows.

    `rows` are on the table, and `mask` marks their tiles. Call `arrange` after any change.
    """

    def __init__(self, tracker: Tracker, zones: TableZones, rules: Rules) -> None:
        self._tracker, self._zones, self._rules = tracker, zones, rules
        self.rows: list[list[Track]] = []
        self.mask: Array = np.zeros_like(zones.racks)
        self.tile_width = _USUAL_TILE
        self.unreadable: list[Array] = []  # the outlines of what looks like a tile
        self._off_the_table: list[list[Track]] = []
        self._earlier: dict[tuple[tuple[Track, Tile], ...], list[list[Track]]] = {}

    @property
    def tracks(self) -> list[Track]:
        return [track for row in self.rows for track in row]

    def arrange(self) -> None:
        rows = rows_of(self._tracker.lying, self._rules)
        self.rows = self._in_play(rows)
        self._off_the_table = [row for row in rows if row not in self.rows]
        self.mask = mask_of([track.outline for track in self.tracks], self.mask.shape)
        if len(self.tracks) >= SHORTEST_SET:
            self.tile_width = float(np.median([size_of(track.seen) for track in self.tracks]))

    def _in_play(self, rows: list[list[Track]]) -> list[list[Track]]:
        """The rows that are on the table, and not on a rack or outside the play area.

        A set may be misread as standing on a rack. Any other row is believed to.
        """
        return [
            row
            for row in rows
            if self._zones.is_in_play(tuple(track.seen for track in row))
            and (all(2 * t.on_a_rack <= t.readings for t in row) or self.is_a_set(row))
        ]

    def is_a_set(self, row: list[Track]) -> bool:
        return is_set(tuple(track.shown.tile for track in row), self._rules)

    @property
    def shown(self) -> list[SeenRow]:
        """The table's rows and lone tiles, and then the nearest rack's."""
        in_rows = np.array([track.centre for row in self.rows if row[1:] for track in row])

        def placed(row: list[Track], place: Place) -> SeenRow:
            near = (np.abs(in_rows - row[0].centre) < _NEAR_A_ROW * self.tile_width).any()
            place = "loose" if place == "table" and not near else place
            rack = (row[0].seen.rack or 0) if place == "rack" else None
            return tuple(replace(track.shown, place=place, rack=rack) for track in row)

        racked = [row for row in self._off_the_table if any(t.seen.place == "rack" for t in row)]
        return [*(placed(r, "table") for r in self.rows), *(placed(r, "rack") for r in racked)]

    def table_at(self, at: float, arms: Arms, hidden: Array, *, pool_in_view: bool) -> TableChanged:
        """The table as it is now known to have lain at a time.

        `hidden` marks what cannot be seen now.
        """
        there = [track for track in self._tracker.tracks if track.lay_there_at(at)]
        key = tuple((track, track.shown.tile) for track in there)
        if there == self._tracker.lying:
            self._earlier[key] = self.rows + self._off_the_table
        elif key not in self._earlier:
            self._earlier[key] = rows_of(there, self._rules)
        rows = self._in_play(self._earlier[key])
        if len(self._earlier) > _TABLES_KEPT:
            del self._earlier[next(iter(self._earlier))]
        unsure = tuple(
            UnsureTile(i, k, tuple(other and str(other) for other in track.shown.other_readings))
            for i, row in enumerate(rows)
            for k, track in enumerate(row)
            if track.shown.unsure
        )
        table = Table([track.shown.tile for track in row] for row in rows)
        unread = any(self._may_go_on(row, hidden) for row in rows if not self.is_a_set(row))
        return TableChanged(at, str(table), arms, unsure, unread, pool_in_view)

    def _may_go_on(self, row: list[Track], hidden: Array) -> bool:
        """Whether more of the row may lie where nothing can be read."""
        marks = np.array([complex(*outline.mean(axis=0)) for outline in self.unreadable])
        if any(
            (np.abs(marks - track.centre) < _NEXT_TO_IT * self.tile_width).any() for track in row
        ):
            return True
        ends = [around(track.outline, _NEXT_TO_IT, 0.5) for track in (row[0], row[-1])]
        by_a_hand = len(row) < SHORTEST_SET and (mask_of(ends, hidden.shape) & hidden).any()
        return bool(by_a_hand) or any(track.seen.by_a_gap for track in row)

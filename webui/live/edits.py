"""A player's corrections to the table that the camera reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import Row, Table
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.following.observations import CameraReport, Observation, TableChanged
from rummyscan.vision.live.watcher import Watcher


@dataclass(frozen=True)
class Rewrite:
    """Rows that the camera gets wrong in a way that no one tile explains, such as a missed one."""

    read: Counter[Row]
    meant: tuple[Row, ...]
    at: float

    def holds_for(self, report: CameraReport) -> bool:
        return self.read <= Counter(report.table)

    def applied(self, report: CameraReport) -> CameraReport:
        table, doubts = self._rewritten(report.table, report.doubts)
        settled, recent = (
            tuple(map(self._observed, told)) for told in (report.settled, report.recent)
        )
        return replace(report, table=table, doubts=doubts, settled=settled, recent=recent)

    def _observed(self, seen: Observation) -> Observation:
        if not isinstance(seen, TableChanged) or seen.at <= self.at:
            return seen
        table = self._rewritten(parse_table(seen.table), ())[0]
        return msgspec.structs.replace(seen, table=str(table), unsure=(), partly_unread=False)

    def _rewritten(self, table: Table, unsure: Sequence[Doubt]) -> tuple[Table, tuple[Doubt, ...]]:
        wrong, kept = self.read.copy(), []
        for number, row in enumerate(table):
            wrong[row] -= 1
            kept += [number] * (wrong[row] < 0)
        doubts = [
            replace(doubt, spot=doubt.spot._replace(row=kept.index(doubt.spot.row)))
            for doubt in unsure
            if doubt.spot.row in kept
        ]
        # A row that the camera has found since is not there twice.
        rows = [table[number] for number in kept]
        added = [row for row in self.meant if self.read or row not in rows]
        return Table([*rows, *added]), tuple(doubts)


def correct(watcher: Watcher, table: Table, doubts: Sequence[Doubt], at: float) -> Rewrite | None:
    """Misread tiles are put right in the watcher, where they follow the tile. Gives the rest."""
    if not watcher.scan:
        return None
    unsure = {(doubt.spot.row, doubt.spot.position) for doubt in doubts}
    left = dict(enumerate(table))
    seen_rows = watcher.scan.rows_at("table")
    for misread in (0, 1, 2):
        for row in list(seen_rows):
            alike = (
                number
                for number, meant in left.items()
                if len(meant) == len(row)
                and sum(s.tile != tile for s, tile in zip(row, meant, strict=True)) == misread
            )
            if (number := next(alike, None)) is None:
                continue
            seen_rows.remove(row)
            for place, (seen, tile) in enumerate(zip(row, left.pop(number), strict=True)):
                if seen.tile != tile or (seen.unsure and (number, place) not in unsure):
                    watcher.correct(seen, tile)
    read = Counter(tuple(seen.tile for seen in row) for row in seen_rows)
    return Rewrite(read, tuple(left.values()), at) if read or left else None

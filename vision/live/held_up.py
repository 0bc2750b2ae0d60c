"""Find the rack that a player holds up to a camera, among whatever else that camera sees."""

from collections import defaultdict
from dataclasses import replace

from rummyscan.solver.game.tiles import Tile
from rummyscan.vision.result import Scan, SeenRow

_NEARER = 1.2  # times as wide, for a tile that has been lifted towards the lens


def held_up(scan: Scan, before: Scan | None) -> SeenRow:
    """The tiles of a rack that was not there `before`, or was further away.

    So the table, and other players' racks, are never taken for it, even if the camera is bumped.
    """
    widths: dict[Tile, list[float]] = defaultdict(list)
    for seen in before.tiles if before else ():
        widths[seen.tile].append(seen.width)

    def is_new(row: SeenRow) -> bool:
        old = sum(any(1 / _NEARER < s.width / w < _NEARER for w in widths[s.tile]) for s in row)
        return 3 * old < 2 * len(row)

    rows = list(filter(is_new, scan.rows))
    # Racks are numbered from the nearest, and those that were there before no longer count.
    first = min((row[0].rack for row in rows if row[0].rack is not None), default=0)
    renumbered = tuple(
        tuple(seen if seen.rack is None else replace(seen, rack=seen.rack - first) for seen in row)
        for row in rows
    )
    return replace(scan, rows=renumbered).as_rack()

"""Tell the table from the player's rack, and from other people's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.profile import Profile, contains
from rummyscan.vision.reader import Sighting

Place = Literal["table", "rack", "loose"]

_NEAR_A_ROW = 2.6  # tile widths; a lone tile further than this from every row is loose
_SET_SUGGESTS_TABLE = 1.0  # log-odds


@dataclass(eq=False)
class Placed:
    row: list[Sighting]
    is_set: bool
    place: Place = "table"
    rack: int | None = None  # which rack, when it stands on one
    hidden: bool = False

    @property
    def centres(self) -> Array:
        return np.array([sighting.find.centre for sighting in self.row])

    @property
    def width(self) -> float:
        return float(np.mean([sighting.find.width for sighting in self.row]))

    @property
    def down(self) -> Array:
        down = np.sum([sighting.find.down for sighting in self.row], axis=0)
        return np.asarray(down / np.linalg.norm(down))


def place_rows(rows: list[Placed], size: tuple[int, int], profile: Profile | None) -> None:
    """`profile` is given only when its regions hold for this picture."""
    if profile and (profile.table_region or profile.rack_region):
        _by_region(rows, size, profile)
    else:
        _by_looks(rows)
    table = [placed for placed in rows if placed.place == "table" and not placed.hidden]
    longer = [placed.centres for placed in table if len(placed.row) > 1]
    in_rows = np.vstack([np.full(2, np.inf), *longer])
    for placed in table:
        distance = np.linalg.norm(in_rows - placed.centres[0], axis=1).min()
        if len(placed.row) == 1 and distance > _NEAR_A_ROW * placed.width:
            placed.place = "loose"


def _by_region(rows: list[Placed], size: tuple[int, int], profile: Profile) -> None:
    for placed in rows:
        x, y = placed.centres.mean(axis=0) / size
        if profile.rack_region and contains(profile.rack_region, x, y):
            placed.place, placed.rack = "rack", 0
        elif profile.table_region:
            placed.hidden = not contains(profile.table_region, x, y)


def _by_looks(rows: list[Placed]) -> None:
    racks: list[list[Placed]] = []
    for cluster in _clusters(rows):
        racked = _on_a_rack(cluster)
        racks += [racked] if racked else []
    for number, rack in enumerate(sorted(racks, key=lambda rack: -_nearness(rack))):
        for placed in rack:
            placed.place, placed.rack = "rack", number
    table = [placed.centres for placed in rows if placed.place == "table" and placed.is_set]
    for rack in racks:
        down, middle = rack[0].down, np.vstack([placed.centres for placed in rack]).mean(axis=0)
        # Someone sits behind this rack if the game lies beyond it.
        at_a_seat = bool(table) and (np.vstack(table).mean(axis=0) - middle) @ down < 0
        faces_us = down[1] > 0.6
        other_way = any(other[0].down @ down < 0.5 for other in racks)
        if (at_a_seat and not faces_us) or (rack[0].rack != 0 and (other_way or bool(table))):
            for placed in rack:
                placed.hidden = True


def _nearness(rack: list[Placed]) -> float:
    """Greatest for the rack of whoever holds the camera: upright, large and low in the photo."""
    first = rack[0]
    return float(10 * first.down[1] + 3 * np.log(first.width) + np.log1p(abs(first.centres[0, 1])))


def _rack_odds(placed: Placed) -> float:
    looks = np.mean([sighting.find.on_rack for sighting in placed.row])
    return float(looks - _SET_SUGGESTS_TABLE * placed.is_set)


def _on_a_rack(cluster: list[Placed]) -> list[Placed]:
    """Parallel neighbours vote together, but a row that is plainly on the table stays there."""
    odds = np.array([_rack_odds(placed) for placed in cluster])
    shared = np.average(odds, weights=[len(placed.row) for placed in cluster])
    return [placed for placed, own in zip(cluster, odds, strict=True) if own + 1.5 * shared > 0.5]


def _clusters(rows: list[Placed]) -> list[list[Placed]]:
    """Rows that could be the tiers and the parts of one rack."""
    if not rows:
        return []
    downs, widths = np.array([p.down for p in rows]), np.array([p.width for p in rows])
    middles = np.array([placed.centres.mean(axis=0) for placed in rows])
    reach = np.array([len(placed.row) / 2 for placed in rows])
    offsets = (middles - middles[:, None]) / widths[:, None, None]
    tiers = np.abs(np.einsum("abi,ai->ab", offsets, downs))
    along = np.abs(np.einsum("abi,ai->ab", offsets, downs[:, ::-1] * (1, -1)))
    looks = np.array([_rack_odds(placed) for placed in rows])
    linked = (downs @ downs.T > 0.93) & (tiers < 2.3) & (along - reach - reach[:, None] < 9)
    linked &= np.minimum.outer(looks, looks) > -2.5
    clusters: list[set[int]] = []
    for i in range(len(rows)):
        mates = {i, *np.flatnonzero(linked[i]).tolist()}
        joined = mates.union(*(cluster for cluster in clusters if cluster & mates))
        clusters = [cluster for cluster in clusters if not cluster & mates] + [joined]
    return [[rows[i] for i in sorted(cluster)] for cluster in clusters]

"""Tell the table from the player's rack, and from other people's."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import TILE_HEIGHT, centres_of, in_frames_of, widths_of
from rummyscan.vision.layout.parting import gathered, parted, reads_as_set
from rummyscan.vision.layout.racks import lined_up, rack_odds, racks_among
from rummyscan.vision.networks import Weights
from rummyscan.vision.profile import Region, contains
from rummyscan.vision.read.crops import Cropper
from rummyscan.vision.read.reader import TileReading, detections_of
from rummyscan.vision.result import Place

_NEAR_A_ROW = 2.6  # tile widths; a lone tile further than this from every row is loose
_AGAINST_A_RACK = 1.7  # tile widths
_FACES_THE_CAMERA, _FACES_AS_OURS = 0.6, 0.7  # cosines
_LOOMS = 1.3  # times the size of the tiles on the table
_LINE = 1.3  # tile widths between the lines in which rows are listed


@dataclass(frozen=True, eq=False)
class PlacedRow:
    """Tiles lying side by side, and whether they are on the table, on a rack or loose."""

    row: list[TileReading]
    is_set: bool
    place: Place = "table"
    rack: int | None = None  # which rack, when it stands on one
    hidden: bool = False
    rack_odds: float | None = None  # log-odds; None where its place is to be taken as it is

    @cached_property
    def centres(self) -> Array:
        return centres_of(detections_of(self.row))

    @cached_property
    def width(self) -> float:
        return float(widths_of(detections_of(self.row)).mean())

    @cached_property
    def down(self) -> Array:
        down = np.sum([reading.detection.down for reading in self.row], axis=0)
        return np.asarray(down / np.linalg.norm(down))


def placed_rows(
    weights: Weights,
    cropper: Cropper,
    chains: list[list[TileReading]],
    rules: Rules,
    regions: tuple[Region | None, Region | None],
    by_shape: bool,
) -> list[PlacedRow]:
    """The rows, each with its place, in the order of a page.

    `regions` are the table's and the rack's, if they were marked. With `by_shape`, racks are also
    known by their boards and by how rows line up.
    """
    chains = gathered(chains, rules)
    parts = [[PlacedRow(row, reads_as_set(row, rules)) for row in parted(c, rules)] for c in chains]
    in_sets = [sum(len(p.row) * p.is_set for p in part) for part in parts]
    whole = [PlacedRow(chain, bool(count)) for chain, count in zip(chains, in_sets, strict=True)]
    if any(regions):
        whole = [_by_region(placed, cropper.size, *regions) for placed in whole]
    else:
        shares = np.divide(in_sets, [len(chain) for chain in chains])
        odds = rack_odds(weights, cropper, chains, shares, by_shape)
        racks = racks_among(chains, odds, shares)
        if by_shape:
            whole = [replace(p, rack_odds=x) for p, x in zip(whole, odds.tolist(), strict=True)]
            racks = lined_up(racks, chains, odds, cropper.size)
        whole = _on_racks(whole, racks)
    rows = [
        replace(row, hidden=placed.hidden, rack_odds=placed.rack_odds)
        for placed, part in zip(whole, parts, strict=True)
        for row in (part if placed.place == "table" else [placed])
    ]
    return sorted(_with_strays_loose(rows), key=_page_order)


def _by_region(
    placed: PlacedRow, size: tuple[int, int], table: Region | None, rack: Region | None
) -> PlacedRow:
    x, y = placed.centres.mean(axis=0) / size
    if rack and contains(rack, x, y):
        return replace(placed, place="rack", rack=0)
    return replace(placed, hidden=table is not None and not contains(table, x, y))


def _on_racks(rows: list[PlacedRow], racked: list[list[int]]) -> list[PlacedRow]:
    """Number the racks, from that of whoever holds the camera, and hide other people's."""
    racks = sorted(([rows[i] for i in rack] for rack in racked), key=_nearness, reverse=True)
    sets = [p for p in rows if p.is_set and not any(p in rack for rack in racks)]
    changed: dict[PlacedRow, PlacedRow] = {}
    for number, rack in enumerate(racks):
        hidden = _is_anothers(rack, racks[0], sets)
        changed |= {p: replace(p, place="rack", rack=number, hidden=hidden) for p in rack}
    return [changed.get(placed, placed) for placed in rows]


def _is_anothers(rack: list[PlacedRow], nearest: list[PlacedRow], sets: list[PlacedRow]) -> bool:
    down, tiles = rack[0].down, np.vstack([placed.centres for placed in rack])
    game = np.vstack([np.empty((0, 2)), *(placed.centres for placed in sets)])
    # A rack that the photo is plainly of is the photographer's, however the camera was turned.
    looms = all(rack[0].width > _LOOMS * placed.width for placed in sets)
    if rack is nearest and looms and len(tiles) > len(game):
        return False
    # Sets right against a rack may be its own upper tiers, and then there is no game to go by.
    gaps = np.linalg.norm(game[:, None] - tiles, axis=2)
    has_game = bool(sets) and gaps.min() > _AGAINST_A_RACK * rack[0].width
    # Someone sits behind this rack if the game lies beyond it.
    at_a_seat = has_game and (game.mean(axis=0) - tiles.mean(axis=0)) @ down < 0
    faces_as_ours = nearest[0].down @ down > _FACES_AS_OURS
    second = rack is not nearest and (not faces_as_ours or (has_game and not at_a_seat))
    return bool(second or (at_a_seat and down[1] < _FACES_THE_CAMERA))


def _nearness(rack: list[PlacedRow]) -> float:
    """A score that is greatest for the photographer's rack: upright, large, full and low down."""
    first, tiles = max(rack, key=lambda p: len(p.row)), sum(len(p.row) for p in rack)
    lowness = np.log1p(abs(first.centres[0, 1]))
    return float(10 * first.down[1] + 3 * np.log(first.width) + np.log(tiles) + lowness)


def _with_strays_loose(rows: list[PlacedRow]) -> list[PlacedRow]:
    table = [placed for placed in rows if placed.place == "table" and not placed.hidden]
    in_rows = np.vstack([np.empty((0, 2)), *(p.centres for p in table if len(p.row) > 1)])
    lone = [placed for placed in table if len(placed.row) == 1]
    # Measured on the table, which a low camera foreshortens.
    offsets = in_frames_of([p.row[0].detection for p in lone], in_rows) * (1, TILE_HEIGHT)
    near = (np.linalg.norm(offsets, axis=2) < _NEAR_A_ROW).any(axis=1)
    strays = set(compress(lone, ~near))
    return [replace(placed, place="loose") if placed in strays else placed for placed in rows]


def _page_order(placed: PlacedRow) -> tuple[int, int, float]:
    x, y = placed.centres.mean(axis=0)
    return -1 if placed.rack is None else placed.rack, round(y / placed.width / _LINE), x

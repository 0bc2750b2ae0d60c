"""Settle each tile's reading, from the picture and the rules together."""

import math
from collections.abc import Callable, Collection

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import JOKER, Tile
from rummyscan.vision.find.detector import Detection
from rummyscan.vision.layout import beliefs, evidence, rows
from rummyscan.vision.layout.evidence import TileChances, likeliest
from rummyscan.vision.layout.places import PlacedRow
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.result import GUESS, SURE, Outline, SeenRow, SeenTile

_ALTERNATIVES = 3


def reconciled(
    placed_rows: list[PlacedRow],
    rules: Rules,
    outline: Callable[[Detection], Outline],
    open_ends: Collection[tuple[float, float]],
) -> tuple[SeenRow, ...]:
    """The rows of tiles as they are reported.

    `open_ends` are the keys of the tiles past which a row may go on unseen.
    """
    pictured = [beliefs.row_chances(placed.row) for placed in placed_rows]
    weighed = [
        tile
        for placed, row in zip(placed_rows, pictured, strict=True)
        for tile in _weighed(row, placed, rules)
    ]
    final = iter(evidence.weigh_copies(weighed, rules))

    def seen(reading: TileReading, placed: PlacedRow, alone: TileChances) -> SeenTile:
        (tile, chance), *others = sorted(next(final).items(), key=lambda item: -item[1])
        # Things that make a set are tiles, but any blot can pass for a joker.
        fits = placed.is_set and placed.place == "table" and tile != JOKER
        fits &= alone[tile] > 0.5
        is_tile = 1 / (1 + math.exp(-reading.presence) / (evidence.SET_ODDS if fits else 1))
        others = others[:_ALTERNATIVES]
        if chance < GUESS and placed.place == "table" and not placed.is_set:
            others += [
                (x, 0)
                for x in _tiles_that_would_fit(placed, reading, rules)
                if x not in (tile, *dict(others))
            ]
        return SeenTile(
            tile,
            outline(reading.detection),
            min(chance * is_tile, reading.max_confidence),
            tuple((other, chance * is_tile) for other, chance in others),
            placed.place,
            is_tile,
            inferred=tile != likeliest(alone) or alone[tile] < SURE <= chance,
            rack=placed.rack,
            by_a_gap=placed.place == "table" and not placed.is_set and reading.key in open_ends,
            in_a_set=placed.is_set,
            rack_odds=placed.rack_odds,
        )

    return tuple(
        tuple(
            seen(reading, placed, alone)
            for reading, alone in zip(rows.right_way_up(placed.row), row, strict=True)
        )
        for placed, row in zip(placed_rows, pictured, strict=True)
    )


def _weighed(row: list[TileChances], placed: PlacedRow, rules: Rules) -> list[TileChances]:
    if placed.place == "table":
        return evidence.weigh_row(row, rules, crisp=beliefs.crisp_jokers(placed.row, row))
    long = len(row) >= evidence.LONG_RUN
    return evidence.weigh_row(row, rules, evidence.RACKED_SET_ODDS) if long else row


def _tiles_that_would_fit(placed: PlacedRow, guessed: TileReading, rules: Rules) -> list[Tile]:
    """What a tile that was only guessed would have to be, for its row to be a set."""
    tiles = list(map(likeliest, beliefs.row_chances(placed.row)))
    at = [reading.key for reading in placed.row].index(guessed.key)
    return [
        tile
        for tile in rules.box
        if tile != JOKER and is_set((*tiles[:at], tile, *tiles[at + 1 :]), rules)
    ]

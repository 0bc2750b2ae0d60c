"""Turn the networks' outputs into a chance for each tile of the box."""

from dataclasses import replace

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import JOKER, Ink, Tile
from rummyscan.vision import outputs as out
from rummyscan.vision.layout import rows
from rummyscan.vision.layout.evidence import CLOSE_CALL, PLAIN_JOKER, TileChances
from rummyscan.vision.networks import Weights, log_softmax
from rummyscan.vision.read import inks, tesseract
from rummyscan.vision.read.crops import CRISP, softness
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.result import SURE

_TILES = [Tile(Ink(letter), number) for letter in out.INKS for number in range(1, out.FACES)]
_TILES.append(JOKER)
_AS_SHARP = 1.25  # times that of the clear tiles in its row
_KEPT = 6
_TRUSTED = 1.0  # log-odds of being a tile, to have a say in the others' inks


def with_inks(
    weights: Weights,
    readings: list[TileReading],
    rules: Rules,
    few_colours: bool = False,
) -> list[TileReading]:
    """Settle every reading's `inks`. Jokers and doubtful tiles get no say in the others'."""
    colours, raw = np.stack([r.colours for r in readings]), np.stack([r.raw for r in readings])
    named = log_softmax(raw[:, out.INK])
    numbered = np.array([not r.is_joker for r in readings])
    trusted = numbered & np.array([r.presence > _TRUSTED for r in readings])
    # Doubtful detections are named with the rest, which are then named again without them.
    for voters in [numbered] if (trusted == numbered).all() else [numbered, trusted]:
        if voters.any():
            named[voters] = inks.name_inks(
                weights, colours[voters], raw[voters], rules, few_colours
            )
    return [replace(r, inks=np.exp(row)) for r, row in zip(readings, named, strict=True)]


def row_chances(row: list[TileReading]) -> list[TileChances]:
    faces = np.array([faces for faces, _ in rows.faces_in(row)])
    numbered = np.array([r.inks for r in row])[:, :, None] * faces[:, None, 1:]
    chances = np.hstack([numbered.reshape(len(row), -1), faces[:, :1]])
    likeliest = np.argsort(-chances)[:, :_KEPT].tolist()
    return [
        {_TILES[i]: of[i] for i in best}
        for of, best in zip(chances.tolist(), likeliest, strict=True)
    ]


def crisp_jokers(row: list[TileReading], pictured: list[TileChances]) -> list[int]:
    """The places of tiles that might be jokers, and are in no doubt for want of sharpness."""
    doubted = [
        i
        for i, (reading, chances) in enumerate(zip(row, pictured, strict=True))
        if CLOSE_CALL < chances.get(JOKER, 0) < PLAIN_JOKER and reading.tile_like > 0
    ]
    if not doubted:
        return []
    soft = softness(np.stack([r.crop for r in row]), np.stack([r.colours for r in row]))
    # A blur through which the tiles beside it are clear does not explain the doubt.
    clear = soft[[reading.is_clear for reading in row]]
    softest = max(CRISP, _AS_SHARP * np.median(clear)) if len(clear) > 1 else CRISP
    return [i for i in doubted if soft[i] < softest]


def unsure_numbers(chains: list[list[TileReading]]) -> list[tuple[TileReading, bool]]:
    """Tiles whose number is in doubt, and whether each lies upside down."""
    return [
        (reading, inverted)
        for row in chains
        for reading, (faces, inverted) in zip(row, rows.faces_in(row), strict=True)
        if faces.max() < SURE and faces.argmax() > 0 and reading.presence > 0
    ]


def with_second_opinion(chains: list[list[TileReading]]) -> list[list[TileReading]]:
    unsure = unsure_numbers(chains)
    crops = [r.turned().crop if inverted else r.crop for r, inverted in unsure]
    backed = {}
    for (reading, inverted), number in zip(unsure, tesseract.read_numbers(crops), strict=True):
        if number and number < out.FACES:
            faces = reading.faces.copy()
            # It was shown one way up, so it has no say in which way that should be.
            way = faces[int(inverted)]
            before = np.logaddexp.reduce(way)
            way[number] += np.log(tesseract.WEIGHT)
            way += before - np.logaddexp.reduce(way)
            backed[reading] = replace(reading, faces=faces)
    return [[backed.get(reading, reading) for reading in chain] for chain in chains]

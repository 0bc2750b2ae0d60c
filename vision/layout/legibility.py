"""How far to believe a reading. The reader is too sure of a blur, and most of all of a joker."""

from dataclasses import replace
from itertools import compress

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import TILE_HEIGHT, numerals_of, spans_of
from rummyscan.vision.find.search import LOW_VIEW
from rummyscan.vision.layout.presence import LEAST_PRESENCE
from rummyscan.vision.layout.rows import chains
from rummyscan.vision.networks import Weights, log_softmax, sigmoid
from rummyscan.vision.read.reader import TileReading, appearance_clues, detections_of

_NUMERAL = np.array([[-0.25, 0], [0.25, 0], [0, -0.1], [0, 0.1]])  # its reach, in tile sides
_MAX_CONFIDENCE_IF_CUT = 0.8  # half a 13 is a good 3
LEAST_CLARITY, LEAST_FOR_A_JOKER = 0.25, 0.7  # below which a reading is not even a guess
_PLAIN, _FIRM_ALONE, _FIRM, _DOUBTFUL = 3.0, 2.0, 1.5, 0.8  # log-odds of a tile
_CLEAR_JOKER = 0.9  # a joker of an unfamiliar kind looks faint to the networks, but clear
_MOSTLY, _LEAST_WHEN_EASY = 0.85, 0.55
_ENOUGH_PIXELS = 24  # across a tile, the way that it is most foreshortened
_TEMPERS = np.linspace(1, 0.1, 19)
_MARGIN = 1e-4  # keeps a certainty's log-odds finite
_NO_DOUBT = 0.98


def clues(readings: list[TileReading]) -> dict[str, Array]:
    detections = detections_of(readings)
    clarity = np.array([r.clarity for r in readings]).clip(_MARGIN, 1 - _MARGIN)
    long, short = np.linalg.svd(spans_of(detections) / (1, TILE_HEIGHT), compute_uv=False).T
    return appearance_clues(detections, np.array([r.tile_like for r in readings])) | {
        "clarity": np.log(clarity / (1 - clarity)),
        "joker": np.array([r.is_joker for r in readings], float),
        "few pixels": np.log(np.maximum(_ENOUGH_PIXELS / short, 1)),
        "squash": np.log(long / short),
    }


def tempered(weights: Weights, readings: list[TileReading]) -> list[TileReading]:
    """Flatten each reading's chances until its likeliest face is no surer than such ones are."""
    if not readings:
        return []
    trust = sigmoid(weights.odds("reading", clues(readings))).tolist()
    return [
        _flattened(reading, most) if most < min(reading.clarity, _NO_DOUBT) else reading
        for reading, most in zip(readings, trust, strict=True)
    ]


def _flattened(reading: TileReading, most: float) -> TileReading:
    trials = log_softmax(np.outer(_TEMPERS, reading.faces)).reshape(-1, *reading.faces.shape)
    flatter = (replace(reading, faces=faces) for faces in trials)
    return min(flatter, key=lambda trial: abs(trial.clarity - most))


def split_by_legibility(
    readings: list[TileReading], size: tuple[int, int]
) -> tuple[list[TileReading], list[TileReading], list[TileReading]]:
    """The tiles, what cannot be read, and those whose numeral the picture's edge cuts."""
    detections = detections_of(readings)
    reach = numerals_of(detections)[:, None] + _NUMERAL @ spans_of(detections).transpose(0, 2, 1)
    cut = set(compress(readings, ((reach < 0) | (reach > size)).any(axis=(1, 2))))
    long, short = np.linalg.svd(spans_of(detections) / (1, TILE_HEIGHT), compute_uv=False).T
    from_above = bool((short > LOW_VIEW * long).sum() > len(readings) / 2)
    presences = np.array([r.presence for r in readings])
    easy = from_above and (presences > _PLAIN).sum() > _MOSTLY * sigmoid(presences).sum()
    legible = {r for r in readings if _is_legible(r, easy)}
    alone = _alone(readings) if easy else set()
    legible -= {r for r in alone if r.presence < _FIRM_ALONE}
    # An answer must never rest on doubtful things alone.
    if all(r.presence < _FIRM for r in legible):
        legible = set()
    unmarked = legible | cut | {r for r in alone if r.presence < 0}
    tiles = [
        replace(r, max_confidence=_MAX_CONFIDENCE_IF_CUT) if r in cut else r
        for r in readings
        if r in legible
    ]
    return tiles, [r for r in readings if r not in unmarked], [r for r in readings if r in cut]


def _alone(readings: list[TileReading]) -> set[TileReading]:
    """The readings that are not plain, and have no plain tile in their row to vouch for them."""
    faint = {r.key: r for r in readings if r.presence <= _PLAIN}
    rows = chains(readings) if faint else []
    return {faint[r.key] for row in rows if all(r.key in faint for r in row) for r in row}


def _is_legible(reading: TileReading, easy: bool) -> bool:
    least = LEAST_FOR_A_JOKER if reading.is_joker else LEAST_CLARITY
    there = float(sigmoid(np.array(reading.presence)))
    # Where nearly every tile is plain to see, a faint one is more likely a speck.
    odd_joker = reading.is_joker and reading.clarity > _CLEAR_JOKER
    if easy and reading.presence < _DOUBTFUL and not odd_joker:
        least = _LEAST_WHEN_EASY
    return reading.presence >= LEAST_PRESENCE and there * reading.clarity >= least

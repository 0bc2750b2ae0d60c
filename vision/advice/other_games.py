"""Tell rummy tiles from the pieces of another game, some of which can pass for one."""

import numpy as np

from rummyscan.vision.advice.quality import SOFTEST_EDGE
from rummyscan.vision.layout.presence import without_overlaps
from rummyscan.vision.read.crops import softness
from rummyscan.vision.read.reader import TileReading

_TILE_SHAPED = 0.3  # the detector's heat
_PLAIN, _CLEAR = 3.0, 0.9  # the reader's log-odds of a tile, and its chance for one face
_FEWEST_PIECES = 4  # fewer say too little about the game
_MOST_JOKERS = 2  # more are the pictures on some other pieces
_LEAST_PLAIN = 0.2  # the share of the pieces that plainly show a number


def is_another_game(readings: list[TileReading], likely: list[TileReading]) -> bool:
    """Whether the pieces are another game's. `likely` are the readings that may be tiles."""
    plain = [r for r in likely if r.tile_like > _PLAIN and r.clarity > _CLEAR and not r.is_joker]
    # Beside a plain tile, what was refused is only clutter.
    pieces = likely if plain else without_overlaps(readings)
    shaped = [piece for piece in pieces if piece.detection.heat > _TILE_SHAPED]
    jokers = [r for r in likely if r.is_joker and r.presence > _PLAIN][:_MOST_JOKERS]
    if len(shaped) < _FEWEST_PIECES or len(plain + jokers) >= _LEAST_PLAIN * len(shaped):
        return False
    # Rummy tiles out of focus show no plain number either.
    crops, colours = np.stack([r.crop for r in shaped]), np.stack([r.colours for r in shaped])
    return bool(np.median(softness(crops, colours)) < SOFTEST_EDGE)

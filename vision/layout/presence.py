"""Which detections are tiles. A real tile is like the others near it, and lies on none of them."""

import math
from dataclasses import replace

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.find import detector
from rummyscan.vision.layout.outlines import edges
from rummyscan.vision.networks import Weights, sigmoid
from rummyscan.vision.read.crops import CRISP, Cropper, softness
from rummyscan.vision.read.inks import in_logs
from rummyscan.vision.read.reader import TileReading, appearance_clues, detections_of

# All are log-odds that a detection is a tile.
# A tile that goes missing does more harm than a doubt about nothing.
LEAST_PRESENCE = -0.8  # anything likelier is reported, if only as unsure
WORTH_A_MARK = -2.0  # anything likelier is at least marked as unreadable
_HOPELESS, _PLAIN = -6.0, 3.0  # by its look alone
_CONTRAST, _FAINTEST = 0.6, 0.3  # in logs: from ink to face on any tile, and how far short of it
_MOST_ODDNESS = 0.25
_MOST_FAINTER, _MOST_OUTSHONE = 2.0, 9.0  # in logs of an edge's step, and in log-odds
_COMPARED = 5  # how many plain tiles each detection is held against
# Differences from those that mean nothing: in logs of size, height of print, brightness and hue.
_USUAL_GAPS, _MOST_GAP = (0.1, 0.12, 0.08, 0.035), (0.8, 0.8, 0.5, 0.12)
# Where the numeral of the next tile in a row lies, in tile widths and heights.
_SNUG, _IN_LINE = (0.75, 1.4), 0.25
_PARALLEL, _SAME_SIZE = 0.94, 0.25  # a cosine, and a log
_FACE, _FOOT = (0.4, 0.42), (0.35, 0.68)  # a tile's reach from its centre; the second with slack
_SAME_NUMERAL, _SMALLER = 0.6, 0.75  # in tile widths
# A picture with this chance of being a joker rather than a number, on a piece that is within these
# limits of the plain tiles, gets these log-odds: enough to be read, and too few to be sure.
_PICTURE, _ODD_JOKER = 0.8, 2.0
_LIKE_THE_OTHERS = {
    "one faint end": 0.6,
    "two faint ends": 1.0,
    "odd size": 0.08,
    "odd hue": 0.035,
    "odd brightness": 0.05,
    "on another": 0.5,
}


def candidates(readings: list[TileReading]) -> list[TileReading]:
    return [reading for reading in readings if reading.presence > _HOPELESS]


def likely_tiles(
    weights: Weights, cropper: Cropper, readings: list[TileReading]
) -> list[TileReading]:
    """The readings worth a mark at least, each with the presence that its company gives it."""
    if not (readings := candidates(readings)):
        return []
    known = clues(cropper, readings)
    odds = weights.odds("company", known)
    # What is probably no tile is worth a mark only if it has the shape and the colours of one.
    shaped = (known["on another"] < 0.5) & (known["faint print"] < _FAINTEST)
    shaped &= known["odd brightness, alone"] + known["odd size"] < _MOST_ODDNESS
    jokers = _odd_jokers(readings, known)
    kept = jokers | (odds > np.where(shaped, WORTH_A_MARK, LEAST_PRESENCE))
    is_joker = {
        replace(readings[i], presence=float(odds[i])): jokers[i] for i in np.flatnonzero(kept)
    }
    # Overlaps are settled first, as a numeral that is found sideways looks like a picture too.
    return [
        replace(r, presence=max(r.presence, _ODD_JOKER)) if is_joker[r] else r
        for r in without_overlaps(list(is_joker))
    ]


def _odd_jokers(readings: list[TileReading], known: dict[str, Array]) -> Array:
    """Which readings are crisp pictures on pieces just like the plain tiles around them.

    The reader sees one piece at a time, so it takes an unfamiliar joker for another game's piece.
    """
    pictures = np.array([r.is_joker and r.clarity > _PICTURE for r in readings])
    crops, colours = np.stack([r.crop for r in readings]), np.stack([r.colours for r in readings])
    alike = np.all([known[clue] < most for clue, most in _LIKE_THE_OTHERS.items()], axis=0)
    compared = known["plain tiles"] >= np.log1p(_COMPARED)
    return np.asarray(pictures & alike & compared & (softness(crops, colours) < CRISP))


def clues(cropper: Cropper, readings: list[TileReading]) -> dict[str, Array]:
    """All that is known of each detection, alone and beside the others."""
    detections, own_odds = detections_of(readings), np.array([r.presence for r in readings])
    chances = sigmoid(own_odds)
    jokers = np.array([r.is_joker for r in readings])
    numerals = detector.numerals_of(detections)
    # [i, j] is about the numeral of j, as seen from the tile i.
    seen = detector.in_frames_of(detections, numerals)
    distances = np.abs((numerals @ (1, 1j))[:, None] - numerals @ (1, 1j))
    elsewhere = _gaps(seen) > _SAME_NUMERAL
    beside = _neighbours(readings, seen, chances)
    lying_on = (np.abs(seen) < _FOOT).all(axis=2) & elsewhere & (own_odds[:, None] > own_odds)
    # Several detections of one numeral count once.
    best_here = ~(~elsewhere & (own_odds[:, None] > own_odds)).any(axis=0)
    plain = best_here & (own_odds > _PLAIN) & ~jokers
    others, likely = elsewhere @ plain.astype(int), elsewhere @ (chances * best_here)
    to_plain = np.where(elsewhere & plain, distances, np.inf)
    size, print_size, brightness, hue = _oddness(readings, to_plain)
    outlines = edges(cropper, detections)
    fainter = _shortfalls(outlines, to_plain).clip(0, _MOST_FAINTER)
    ink, face = in_logs(np.array([r.colours for r in readings])).transpose(1, 0, 2)
    apart_from_rows = 1 - beside.max(axis=0)
    return appearance_clues(detections, np.array([r.tile_like for r in readings])) | {
        "faint print": np.maximum(_CONTRAST - (face - ink).max(axis=1), 0),
        "joker": jokers.astype(float),
        "neighbours": beside.sum(axis=0),
        "on another": (lying_on * chances[:, None]).max(axis=0),
        "plain tiles": np.log1p(np.minimum(others, 8)),
        "share that is plain": (others + 0.5) / (likely + 1),
        "outshone": _shortfalls(own_odds[:, None], to_plain)[:, 0].clip(0, _MOST_OUTSHONE),
        "outline": outlines[:, 0],
        "one faint end": fainter[:, 0],
        "two faint ends": fainter[:, 1],
        "odd hue": hue,
        "odd brightness": brightness,
        "odd ink": _odd_ink(ink - face, elsewhere & plain) * ~jokers,
        "odd print": print_size,
        "odd size": size,
        "odd brightness, alone": brightness * apart_from_rows,
        "odd hue, alone": hue * apart_from_rows,
    }


def _gaps(seen: Array) -> Array:
    """Tile widths between numerals, by whichever of the two detections makes it more."""
    offsets = (seen - seen.diagonal().T[:, None]) @ (1, 1j * detector.TILE_HEIGHT)
    return np.asarray(np.maximum(np.abs(offsets), np.abs(offsets).T))


def _neighbours(readings: list[TileReading], seen: Array, chances: Array) -> Array:
    """The chance that a tile like it lies snugly to each one's left, and to its right."""
    detections = detections_of(readings)
    along, slip = (seen - seen.diagonal().T[:, None]).transpose(2, 0, 1)
    acrosses = np.array([complex(*detection.across) for detection in detections])
    turns, sizes = acrosses[:, None] / acrosses, np.log(detector.widths_of(detections))
    beside = (np.abs(along) > _SNUG[0]) & (np.abs(along) < _SNUG[1]) & (np.abs(slip) < _IN_LINE)
    beside &= np.abs(turns.real) > _PARALLEL * np.abs(turns)
    beside &= np.abs(sizes[:, None] - sizes) < _SAME_SIZE
    return np.array([((beside & side) * chances).max(axis=1) for side in (along < 0, along > 0)])


def _oddness(readings: list[TileReading], distances: Array) -> Array:
    """How far each differs from its nearest plain tiles in size, print, brightness and hue."""
    detections, faces = detections_of(readings), in_logs(np.array([r.colours[1] for r in readings]))
    level = faces.mean(axis=1)
    sizes = np.log([detector.widths_of(detections), _print_heights(readings)]).T
    traits = np.column_stack([sizes, level, faces - level[:, None]])
    nearest = distances.argsort()[:, :_COMPARED]
    gaps = np.abs(traits[:, None] - traits[nearest])
    gaps = np.dstack([gaps[..., :3], np.linalg.norm(gaps[..., 3:], axis=2)])
    gaps[np.isinf(np.take_along_axis(distances, nearest, axis=1))] = np.inf
    # To be like two of them is enough: the others may be in shade, or on a rack.
    second = np.sort(gaps, axis=1)[:, min(1, nearest.shape[1] - 1)]
    return np.asarray((np.where(np.isinf(second), 0, second) - _USUAL_GAPS).clip(0, _MOST_GAP).T)


def _shortfalls(traits: Array, distances: Array) -> Array:
    """How far each one's traits fall short of the mean of its nearest plain tiles', if any."""
    nearest = distances.argsort()[:, :_COMPARED]
    counted = np.isfinite(np.take_along_axis(distances, nearest, axis=1))[..., None]
    gaps = (traits[nearest] - traits[:, None]) * counted
    return np.asarray(gaps.sum(axis=1) / np.maximum(counted.sum(axis=1), 1))


def _print_heights(readings: list[TileReading]) -> Array:
    """How many of each crop's rows cross its ink. A box's numerals are all equally tall."""
    red, green, blue = np.stack([r.crop[6:-6, 12:-12] for r in readings]).transpose(3, 0, 1, 2)
    darkest = np.minimum(np.minimum(red, green), blue).min(axis=2)
    halfway = np.array([r.colours for r in readings]).min(axis=2).mean(axis=1)
    inked = darkest < halfway[:, None]
    # Count from the middle outward, so that a mark under the numeral is left out.
    middle = inked.shape[1] // 2
    halves = inked[:, middle:], inked[:, middle - 1 :: -1]
    return np.asarray(2 + sum(np.cumprod(half, axis=1).sum(axis=1) for half in halves))


def _odd_ink(inks: Array, plain: Array) -> Array:
    """How far each one's ink is, in hue, from the nearest among the plain tiles' inks."""
    hues = inks / (np.linalg.norm(inks, axis=1, keepdims=True) + 1e-6)
    gaps = np.where(plain, np.sqrt(np.maximum(2 - 2 * hues @ hues.T, 0)), np.inf).min(axis=1)
    return np.asarray(np.where(plain.sum(axis=1) >= _COMPARED, gaps, 0))


def without_overlaps(readings: list[TileReading]) -> list[TileReading]:
    """Keep the likeliest of detections that overlap: the rest are its logo or its mark."""
    if not readings:
        return []
    ranked = sorted(readings, key=lambda r: -r.presence - math.log(r.detection.width))
    detections = detections_of(ranked)
    numerals, widths = detector.numerals_of(detections), detector.widths_of(detections)
    seen = detector.in_frames_of(detections, numerals)
    on_face, gaps = (np.abs(seen) < _FACE).all(axis=2), _gaps(seen)
    # On a rack or a heap a numeral may lie before the foot of a tile, but never before its head.
    clash = on_face & ((widths < _SMALLER * widths[:, None]) | (gaps < _SAME_NUMERAL))
    later, earlier = np.nonzero(np.tril(clash | clash.T, -1))
    return [ranked[i] for i in detector.survivors(len(ranked), later, earlier)]

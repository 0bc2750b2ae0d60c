"""Look once more at the slot past each end of a row, where a missed tile would lie."""

from dataclasses import replace

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import Detection, in_frames_of, numerals_of
from rummyscan.vision.layout import rows
from rummyscan.vision.layout.presence import LEAST_PRESENCE, WORTH_A_MARK, without_overlaps
from rummyscan.vision.layout.straightening import past_the_ends
from rummyscan.vision.read.crops import MARGIN, Cropper
from rummyscan.vision.read.inks import in_logs
from rummyscan.vision.read.reader import Reader, TileReading, detections_of

_MAX_CONFIDENCE = 0.85  # the detector saw no tile here, so it is never called sure
_HEAT = 0.5  # stands for the detector's opinion: lying in line is as good
_FIRM = 0.5  # log-odds that a row's end is a tile, to look past it
_WITHOUT_OUTLINE = 2.0  # log-odds needed where a speck on a pale table could pass for a numeral
_NUDGES = (0, -0.14, 0.14)  # in tile widths: rows are loose, and shrink into the distance
_LONGEST_STRETCH = 3  # of missed tiles in a row
_SAME_FACE, _PRINT = 0.16, 0.25  # differences of log colour from the neighbour's face
_LEAST_FACE, _LEAST_PRINT = 0.15, 0.02  # shares of a slot, for it to be read
_BLANK_FACE, _SURROUND = 0.45, 0.3  # face-coloured shares, in and around what is surely a tile
# From a slot's centre, in tile widths and heights: a tile lies on it, or squarely on it.
_ON, _SQUARELY_ON = (0.6, 0.55), (0.35, 0.25)
_PARALLEL = 0.15  # a sine


def with_overlooked(reader: Reader, readings: list[TileReading]) -> list[TileReading]:
    """Add the tiles that the detector missed at the ends of rows.

    They are mostly jokers of an unfamiliar kind, and tiles in deep shade, under glare or out of
    focus.
    """
    tried: set[tuple[float, float]] = set()
    for _ in range(_LONGEST_STRETCH):
        free = _free_slots([r for r in readings if r.presence > _FIRM], reader.cropper.size)
        slots = [slot for slot in free if slot[1].key not in tried]
        tried |= {end.key for _, end, _ in slots}
        more = _tiles_at(reader, slots) if slots else []
        readings = without_overlaps(readings + more) if more else readings
        if not any(seen.presence > _FIRM for seen in more):
            break
    return readings


def _unlike_faces(cropper: Cropper, slots: list[Detection], beside: list[TileReading]) -> Array:
    """How unlike the face beside it each slot looks, coarsely and with its surroundings."""
    views = np.stack([cropper.around(p.centre, p.across, p.down) for p in slots])
    faces = in_logs(np.array([reading.colours[1] for reading in beside]))
    red, green, blue = np.abs(in_logs(views) - faces[:, None, None]).transpose(3, 0, 1, 2)
    return np.asarray(np.maximum(np.maximum(red, green), blue))


def _tiles_at(
    reader: Reader, slots: list[tuple[Detection, TileReading, bool]]
) -> list[TileReading]:
    detections, ends, bridged = map(list, zip(*slots, strict=True))
    unlike = _unlike_faces(reader.cropper, detections, ends)
    inside = unlike[:, MARGIN + 2 : -MARGIN - 2, 2:-2]
    bare, printed = (inside < _SAME_FACE).mean(axis=(1, 2)), (inside > _PRINT).mean(axis=(1, 2))
    # On a pale table the bare space between two sets has the colour of a tile, but no outline.
    around = np.minimum(
        *(
            (strip < _SAME_FACE).mean(axis=(1, 2))
            for strip in (unlike[:, : MARGIN // 2], unlike[:, -MARGIN // 2 :])
        )
    )
    outlined = (bare > _BLANK_FACE) & (around < _SURROUND)
    on_pale_table = (around >= _SURROUND) & np.array(
        [detection.on_rack < 0 for detection in detections]
    )
    shaped = outlined & (np.array(bridged) | (printed > _LEAST_PRINT))
    # Most slots are bare table, which need not be read.
    worth = np.flatnonzero(shaped | ((bare > _LEAST_FACE) & (printed > _LEAST_PRINT)))
    read = reader.read(
        [detections[i].shifted(n * detections[i].across) for i in worth for n in _NUDGES]
    )
    tries = (read[at : at + len(_NUDGES)] for at in range(0, len(read), len(_NUDGES)))
    best = [max(some, key=lambda reading: reading.presence) for some in tries]
    return [
        replace(seen, presence=max(seen.presence, WORTH_A_MARK), max_confidence=_MAX_CONFIDENCE)
        for seen, i in zip(best, worth, strict=True)
        if seen.presence > (_WITHOUT_OUTLINE if on_pale_table[i] else LEAST_PRESENCE) or shaped[i]
    ]


def _free_slots(
    tiles: list[TileReading], size: tuple[int, int]
) -> list[tuple[Detection, TileReading, bool]]:
    """The empty slots just past the ends of rows.

    Each comes with the tile beside it, and whether another lies in line one slot further on.
    """
    ends = [
        (replace(slot, heat=_HEAT), end, len(row) > 1)
        for row in map(rows.in_reading_order, rows.chains(tiles))
        for slot, end in zip(past_the_ends(row), (row[0], row[-1]), strict=True)
    ]
    if not ends:
        return []
    slots = [slot for slot, _, _ in ends]
    beyond = [slot.shifted(slot.numeral - end.detection.numeral) for slot, end, _ in ends]
    taken = np.asarray(_lying(slots, tiles, _ON).any(axis=1))
    turns = np.outer(
        [complex(*slot.across) for slot in slots], [1 / complex(*t.detection.across) for t in tiles]
    )
    parallel = np.abs(np.sin(np.angle(turns))) < _PARALLEL
    bridged = np.asarray((_lying(beyond, tiles, _SQUARELY_ON) & parallel).any(axis=1))
    corners = np.array([slot.corners for slot in slots])
    inside = np.asarray(((corners >= 0) & (corners <= size)).all(axis=(1, 2)))
    # A lone tile has a row only if it is bridged to another.
    return [
        (slot, end, bool(bridged[i]))
        for i, (slot, end, in_a_row) in enumerate(ends)
        if (in_a_row or bridged[i]) and inside[i] and not taken[i]
    ]


def _lying(slots: list[Detection], tiles: list[TileReading], reach: tuple[float, float]) -> Array:
    """Which tiles lie in which slots: [i, j] is whether tile j lies in slot i."""
    seen = in_frames_of(slots, numerals_of(detections_of(tiles)))
    return np.asarray((np.abs(seen) < reach).all(axis=2))

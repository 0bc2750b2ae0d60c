"""Read an unclear tile again, posed as its row says that it lies."""

import cmath
from dataclasses import replace

import numpy as np

from rummyscan.vision.find.detector import Detection, in_frames_of, numerals_of
from rummyscan.vision.layout import rows
from rummyscan.vision.read.reader import Reader, TileReading, detections_of

PITCH = 1.03  # tile widths between the centres of tiles that touch
_LOOSEST = 1.35  # a longer step is a gap
_IN_PLACE = (0.35, 0.25)  # in tile widths and heights
_FOR_LINING_UP = 1.0  # log-odds
_REACH = 2  # tiles to either side that have a say
_IN_LINE, _NARROWEST = 0.25, 0.55  # a step along a row, in radians and widths of its tiles


def straightened(reader: Reader, tiles: list[TileReading]) -> list[TileReading]:
    chains = rows.chains(tiles)
    unclear = {
        reading: posed_by(row, at)
        for row in chains
        for at, reading in enumerate(row)
        if len(row) > 1 and not reading.is_clear
    }
    again = dict(zip(unclear, reader.read(list(unclear.values())), strict=True))
    in_rows = [_better(r, again[r]) if r in again else r for row in chains if row[1:] for r in row]
    return in_rows + _strays_in_line(reader, chains)


def _strays_in_line(reader: Reader, chains: list[list[TileReading]]) -> list[TileReading]:
    """The lone tiles, each read again in a row's pose if it lies just past that row's end.

    It may belong to the row, and have been found askew.
    """
    strays = [row[0] for row in chains if len(row) == 1]
    slots = [slot for row in chains if row[1:] for slot in past_the_ends(row)] if strays else []
    seen = in_frames_of(slots, numerals_of(detections_of(strays)))
    offsets = seen - in_frames_of(slots, numerals_of(slots)).diagonal().T[:, None]
    lined_up = {
        strays[j]: replace(
            slots[i].shifted(strays[j].detection.numeral - slots[i].numeral),
            heat=strays[j].detection.heat,
        )
        for i, j in np.argwhere((np.abs(offsets) < _IN_PLACE).all(axis=2))
    }
    again = dict(zip(lined_up, reader.read(list(lined_up.values())), strict=True))
    return [
        replace(again[r], presence=r.presence) if r in again and _as_good(again[r], r) else r
        for r in strays
    ]


def _as_good(lined_up: TileReading, stray: TileReading) -> bool:
    faces = {int(np.exp(r.faces).sum(axis=0).argmax()) for r in (lined_up, stray)}
    same = len(faces) == 1 or faces == {6, 9}
    return lined_up.tile_like > min(stray.tile_like - _FOR_LINING_UP, 0 if same else np.inf)


def posed_by(row: list[TileReading], at: int) -> Detection:
    """One tile's detection, with the pose that its neighbours in the row give it.

    Numerals are found far more exactly than the outlines around them.
    """
    detection, near = row[at].detection, detections_of(row[max(0, at - _REACH) : at + _REACH + 1])
    total_weight = sum(other.heat**2 for other in near)
    across = sum(other.heat**2 * complex(*other.across) for other in near) / total_weight
    down = sum(other.heat**2 * complex(*other.down) for other in near) / total_weight
    step = _step(near) / across
    # Tiles may lie apart, but cannot be wider than the steps between them.
    if abs(cmath.phase(step)) < _IN_LINE and abs(step) > _NARROWEST:
        across *= step / max(PITCH, abs(step))
    # Its centre lies below its numeral, or above it if it is upside down in its row.
    drop = (complex(*(detection.centre - detection.numeral)) / across).imag / (down / across).imag
    spans = np.array([[across.real, across.imag], [down.real, down.imag]])
    return replace(
        detection, centre=detection.numeral + drop * spans[1], across=spans[0], down=spans[1]
    )


def past_the_ends(row: list[TileReading]) -> tuple[Detection, Detection]:
    """The slots before a row's first tile and after its last, as far apart as its tiles are."""

    def past(at: int, near: list[TileReading], way: int) -> Detection:
        end = posed_by(row, at)
        pitch = (_step(detections_of(near)) / complex(*end.across)).real
        return end.shifted(way * max(PITCH, min(pitch, _LOOSEST)) * end.across)

    return past(0, row[: _REACH + 1], -1), past(len(row) - 1, row[-_REACH - 1 :], 1)


def _step(detections: list[Detection]) -> complex:
    return complex(*(detections[-1].numeral - detections[0].numeral)) / max(len(detections) - 1, 1)


def _better(first: TileReading, second: TileReading) -> TileReading:
    """Merge two readings of one tile. The one that looks more like a tile counts more."""
    shares = np.array([first.tile_like, second.tile_like]) / 2
    shares -= np.logaddexp.reduce(shares)
    faces = np.logaddexp(first.faces + shares[0], second.faces + shares[1])
    best = max(first, second, key=lambda reading: reading.tile_like)
    return replace(best, detection=second.detection, faces=faces, presence=first.presence)

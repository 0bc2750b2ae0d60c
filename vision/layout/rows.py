"""Chain neighbouring tiles into rows, and turn each row the way it reads."""

from dataclasses import replace

import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import centres_of, in_frames_of, widths_of
from rummyscan.vision.networks import log_softmax
from rummyscan.vision.read.reader import TileReading, detections_of

# Between the centres of neighbours, in tile widths along the row and tile heights across it.
WIDEST_PITCH, WIDEST_SLIP = 1.62, 0.36
_CLOSEST_PITCH = 0.58
_PARALLEL, _SAME_SIZE = 0.85, 0.35  # the cosine between neighbours, and the log of their sizes
# Between the few tiles to either side of a place: radians of lean, and log-odds of a rack.
_KINK, _NEARBY = (0.4, 2.0), 3
_SIX_OR_NINE = 2.5  # how much further a row may overrule those
_MOST_VOTE = 5.0  # a row can settle which way up a tile is, but not overrule a clear one


def relative_positions(readings: list[TileReading]) -> Array:
    """Where tiles lie from one another: [i, j] is tile j in the width and height of tile i."""
    detections = detections_of(readings)
    return in_frames_of(detections, centres_of(detections))


def chains(readings: list[TileReading], widest: float = WIDEST_PITCH) -> list[list[TileReading]]:
    """Tiles that lie side by side, in order, all turned the same way."""
    if not readings:
        return []
    along, slip = relative_positions(readings).transpose(2, 0, 1)
    headings = np.array([complex(*r.detection.across) for r in readings])
    alignment = np.cos(np.angle(headings[:, None] / headings))
    sizes = np.log(widths_of(detections_of(readings)))
    pitch, drift = (np.abs(along) + np.abs(along.T)) / 2, (np.abs(slip) + np.abs(slip.T)) / 2
    beside = (pitch > _CLOSEST_PITCH) & (pitch < widest) & (drift < WIDEST_SLIP)
    alike = (np.abs(alignment) > _PARALLEL) & (np.abs(sizes[:, None] - sizes) < _SAME_SIZE)
    pairs, looseness = np.argwhere(np.triu(beside & alike)).tolist(), pitch + 2 * drift
    neighbour: dict[tuple[int, bool], int] = {}  # keyed by a tile and whether on its right
    for i, j in sorted(pairs, key=lambda pair: looseness[pair[0], pair[1]]):
        sides = (i, bool(along[i, j] > 0)), (j, bool(along[j, i] > 0))
        if not any(side in neighbour for side in sides):
            neighbour[sides[0]], neighbour[sides[1]] = j, i

    rows, used = [], set()
    # Start from the ends of rows; only a closed ring has none.
    links = [((i, False) in neighbour) + ((i, True) in neighbour) for i in range(len(readings))]
    for start in np.argsort(links, kind="stable").tolist():
        row, here, onward = [], start, (start, False) not in neighbour
        while here not in used:
            used.add(here)
            row.append(readings[here] if onward else readings[here].turned())
            previous, here = here, neighbour.get((here, onward), here)
            onward = bool(along[here, previous] < 0)
        rows += _parted_at_a_racks_end(row) if row else []
    return rows


def _parted_at_a_racks_end(row: list[TileReading]) -> list[list[TileReading]]:
    """Split a row where it passes from a rack to the table.

    A row on the table can line up with a tier in front of it, but its tiles lean otherwise.
    """
    racked = [reading.detection.on_rack for reading in row]
    if not min(racked) < 0 < max(racked):
        return [row]
    downs = np.array([complex(*reading.detection.down) for reading in row])
    leans = np.angle(downs / downs.mean())
    traits = np.column_stack([leans, racked])

    def is_kink(at: int) -> bool:
        before, after = traits[max(0, at - _NEARBY) : at], traits[at : at + _NEARBY]
        return bool((np.abs(before.mean(axis=0) - after.mean(axis=0)) > _KINK).all())

    if kinks := [at for at in range(1, len(row)) if is_kink(at)]:
        at = max(kinks, key=lambda at: abs(leans[at] - leans[at - 1]))
        return [*_parted_at_a_racks_end(row[:at]), *_parted_at_a_racks_end(row[at:])]
    return [row]


def _votes(row: list[TileReading]) -> Array:
    return np.array([max(-_MOST_VOTE, min(r.upright, _MOST_VOTE)) for r in row])


def in_reading_order(row: list[TileReading]) -> list[TileReading]:
    return row if _votes(row).sum() >= 0 else [reading.turned() for reading in reversed(row)]


def in_rows(readings: list[TileReading]) -> list[list[TileReading]]:
    """Chains in reading order. One of only sixes or nines probably faces as the others do."""
    found = [in_reading_order(chain) for chain in chains(readings)]
    either = [all(r.faces[0].argmax() in (0, 6, 9) for r in row) for row in found]
    downs = np.array([sum(complex(*r.detection.down) for r in row) for row in found])
    agreement = np.cos(np.angle(downs[:, None] / downs[~np.array(either)]))
    along, against = ((way * agreement > _PARALLEL).sum(axis=1) + 0.5 for way in (1, -1))
    priors = np.log(along / against).clip(-_SIX_OR_NINE, _SIX_OR_NINE)
    return [
        _reconsidered(row, prior) if ambiguous else row
        for row, prior, ambiguous in zip(found, priors, either, strict=True)
    ]


def _reconsidered(row: list[TileReading], prior: float) -> list[TileReading]:
    """Decide again which way up a row of sixes or nines lies, given the `prior` log-odds.

    Its tiles all mislead alike, so their votes count for less than their sum.
    """
    votes = _votes(row)
    if votes.mean() > _MOST_VOTE - 1:
        return row
    change = (votes.sum() / len(row) ** 0.5 + prior - votes.sum()) / len(row)
    shifted = (log_softmax((r.faces + np.array([[change], [0]])).ravel()) for r in row)
    faces = (chances.reshape(2, -1) for chances in shifted)
    return in_reading_order([replace(r, faces=d) for r, d in zip(row, faces, strict=True)])


def faces_in(row: list[TileReading]) -> list[tuple[Array, bool]]:
    """Each tile's probability of each face, and whether it lies upside down in its row."""
    votes, ways = _votes(row), np.array([reading.faces for reading in row])
    # Only the tile's shape tells a 6 from a 9, and on a rack its foot is hidden.
    most = np.array([_MOST_VOTE + _SIX_OR_NINE * (n in (6, 9)) for n in ways[:, 0].argmax(axis=1)])
    ways[:, 0] += (votes.sum() - votes).clip(-most, most)[:, None]
    chances = np.exp(ways)
    chances /= chances.sum(axis=(1, 2), keepdims=True)
    return list(zip(chances.sum(axis=1), (chances[:, 1].sum(axis=1) > 0.5).tolist(), strict=True))


def right_way_up(row: list[TileReading]) -> list[TileReading]:
    flips = (inverted for _, inverted in faces_in(row))
    return [r.turned() if inverted else r for r, inverted in zip(row, flips, strict=True)]


def pitches(row: list[TileReading]) -> Array:
    """How far each tile is from lying snugly after the one before, in tile widths."""
    steps = relative_positions(row).diagonal(1).T
    return np.asarray(np.abs(steps[:, 0]) + np.abs(steps[:, 1]))

"""How well rows line up as the tiers of one rack, by their outlines alone."""

from collections.abc import Sequence

import numpy as np

from rummyscan.vision.arrays import Array

LONGEST_RACK = 17.0  # in tile widths, which is an Okey rack
# Log-odds that a row gains from a racked one in the same pose, by the tile heights between them:
# on its tier, between two tiers, right against it, and one or two tiers away.
_HEIGHTS = (0.25, 0.5, 0.7, 1.2, 1.6, 2.6, 3.2)
_GAINS = (6.5, 4.0, 6.0, 6.0, 4.0, 3.5, 0.0)
# How far the tiles of one rack differ: in radians of heading and lean, and logs of width and shape.
_TURN, _LEAN, _WIDTH, _SHAPE = 0.2, 0.3, 0.25, 0.33
_IN_LINE, _OUT_OF_LINE = 2.0, 3.0  # the weakest tie within a rack, and the weight of a shortfall
_FAN = 0.03  # radians of lean that perspective adds for each tile width along a rack


def spans_in(corners: Array) -> Array:
    """The width and height of outlines (… × 4 × 2), as the columns of a matrix for each."""
    return np.stack([corners[..., side, :] - corners[..., 0, :] for side in (1, 3)], axis=-1)


def offsets_from(corners: Array, points: Array) -> Array:
    """Where points lie: [i, j] is point j from the middle of outline i, in its width and height."""
    offsets = points - corners.mean(axis=1)[:, None]
    return np.asarray(offsets @ np.linalg.pinv(spans_in(corners)).transpose(0, 2, 1))


def ties_between(rows: Sequence[Array]) -> Array:
    """For each two rows of outlines, the log-odds that one gains if the other is on a rack.

    A rack's tiles are parallel and alike in shape, however wide the gaps between them.
    """
    corners, lengths = np.concatenate(rows), np.array([len(row) for row in rows])
    starts = np.cumsum(lengths) - lengths
    offsets = np.abs(offsets_from(corners, corners.mean(axis=1)))
    along, up = ((offsets + offsets.transpose(1, 0, 2)) / 2).transpose(2, 0, 1)
    acrosses, downs = spans_in(corners).transpose(2, 0, 1) @ (1, 1j)
    # Squared, so that a tile which stands on its head counts as parallel.
    turned, leant = (np.log((sides[:, None] / sides) ** 2) / 2 for sides in (acrosses, downs))
    unlike = (turned.imag / _TURN) ** 2 + (leant.imag / (_LEAN + _FAN * along)) ** 2
    unlike += (turned.real / _WIDTH) ** 2 + ((leant.real - turned.real) / _SHAPE) ** 2
    gains = np.interp(up, _HEIGHTS, _GAINS) * np.exp(-unlike / 2) * (along < LONGEST_RACK)
    # Each tile of a row is tied by its best match in the other, so one stray pose decides nothing.
    best = np.maximum.reduceat(gains, starts, axis=1)
    ties = np.add.reduceat(best, starts) / lengths[:, None]
    return np.asarray(ties * (1 - np.eye(len(rows))))


def belonging(rack: Sequence[int], odds: Array, ties: Array) -> Array:
    """Each row's log-odds of being on this rack, from its own `odds` of being on any."""
    tie = ties[:, rack].max(axis=1)
    # However plainly a row is racked, it is not on a rack that it does not line up with.
    return np.asarray(np.minimum(odds + tie, _OUT_OF_LINE * (tie - _IN_LINE)))


def grown(rack: Sequence[int], odds: Array, ties: Array) -> list[int]:
    """A rack's rows, with all those that probably belong with them."""
    held = set(rack)
    while more := set(np.flatnonzero(belonging(list(held), odds, ties) > 0).tolist()) - held:
        held |= more
    return sorted(held)

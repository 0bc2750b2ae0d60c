"""Know a box's jokers and numerals again, by thumbnails of them."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array
from rummyscan.vision.networks import log_softmax
from rummyscan.vision.profile import THUMBNAIL_SIDE, Profile

# Correlations with a known joker: enough to ask about a tile, to ask about anything, to be sure.
_FAINT, _CLOSE, _SAME = 0.78, 0.87, 0.9
_LEAD, _RIVAL = 0.05, 0.82  # a joker's over every numeral, and that of a numeral which may be meant
_A_TILE, _CLEAR = 0.6, 0.95  # the reader's chances for any face, and for one number
_KNOWN_JOKER = 12.0  # log-odds
_LIKELY_JOKER = 0.85  # its chance, so that it is shown as a joker and asked about


def thumbnails(crops: Array) -> Array:
    """The middle of each crop, tiny and in one channel, to know a picture again by."""
    return _halved(crops)[:, 1:-1, 1:-1].reshape(len(crops), -1)


def _halved(crops: Array) -> Array:
    """Thumbnails with one more pixel on each side."""
    red, green, blue = np.moveaxis(crops[:, 12:-12, 8:-8], 3, 0)
    darkest = np.minimum(np.minimum(red, green), blue).astype(np.uint16)
    pairs = darkest[:, ::2] + darkest[:, 1::2]
    return np.asarray((pairs[..., ::2] + pairs[..., 1::2] + 2) // 4, np.uint8)


def as_rows(patterns: Iterable[bytes]) -> Array:
    return np.array([np.frombuffer(pattern, np.uint8) for pattern in patterns], np.float32)


def normalised(rows: Array) -> Array:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6))


def correlations(seen: Array, known: Array) -> Array:
    """How alike thumbnails are, either way up: [i, j] compares `seen[i]` with `known[j]`."""
    seen, known = normalised(seen), normalised(known)
    return np.asarray(np.maximum(seen @ known.T, seen @ known[:, ::-1].T))


def likeness(crops: Array, patterns: Iterable[bytes]) -> Array:
    """How well each crop correlates with each of the thumbnails.

    It is tried a pixel to each side too, as the detector centres an unfamiliar picture loosely.
    """
    windows = sliding_window_view(_halved(crops), (THUMBNAIL_SIDE,) * 2, axis=(1, 2))
    shifted = windows.reshape(-1, THUMBNAIL_SIDE**2).astype(np.float32)
    alike = correlations(shifted, as_rows(patterns))
    return np.asarray(alike.reshape(len(crops), -1, alike.shape[1]).max(axis=1))


def with_known_jokers(faces: Array, crops: Array, profile: Profile) -> Array:
    """The reader's log-probabilities of faces, with a box's own jokers put right."""
    alike = likeness(crops, [*profile.jokers, *profile.numerals.values()])
    as_joker = alike[:, : len(profile.jokers)].max(axis=1)
    as_number = np.full((len(crops), out.FACES), -1.0)
    as_number[:, list(profile.numerals)] = alike[:, len(profile.jokers) :]
    chances = np.exp(faces[:, : out.NOT_A_TILE]).reshape(-1, 2, out.FACES).sum(axis=1)
    read = chances.argmax(axis=1)
    is_clear = (read > 0) & (chances.max(axis=1) > _CLEAR)
    compared = np.isin(read, list(profile.numerals))
    is_joker = as_joker >= np.where((chances.sum(axis=1) > _A_TILE) & ~is_clear, _FAINT, _CLOSE)
    is_joker &= as_joker > as_number.max(axis=1) + _LEAD
    is_joker &= compared | (as_joker >= profile.joker_likeness)
    # A player may have called a number a joker by mistake, so a clear number keeps a say.
    has_a_rival = ~compared | (as_number[range(len(crops)), read] > _RIVAL)
    in_doubt = (as_joker < _SAME) | (is_clear & has_a_rival & bool(profile.numerals))
    joker = log_softmax(_KNOWN_JOKER * (np.arange(faces.shape[1]) == 0))
    likely = np.logaddexp(joker + np.log(_LIKELY_JOKER), faces + np.log(1 - _LIKELY_JOKER))
    known = np.where(in_doubt[:, None], likely, joker)
    return np.where(is_joker[:, None], known, faces).astype(faces.dtype)

"""Tell which known box the tiles in view are from, and name their inks as that box's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from rummyscan.solver.game.tiles import Ink
from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array
from rummyscan.vision.networks import log_softmax
from rummyscan.vision.profile import TINT, Look, Profile
from rummyscan.vision.read.inks import signatures
from rummyscan.vision.read.likeness import likeness, thumbnails
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.result import SURE

_SURELY_A_TILE = 1.0  # log-odds
_SAME_PRINT = 0.62  # the least correlation of numerals with the box's own
# Distances between tints: from an ink to its learnt self, more for few tiles, and between two inks.
_SAME_INK, _FOR_FEW_TILES, _TWO_INKS = 0.17, 0.25, 0.17

# How far each number of a signature strays on one ink's tiles, and the share that fading takes.
_SPREAD, _FADING = np.array([0.04, 0.03, 0.045, 0.03, 0.025, 0.025, 0.03]), 0.15
_TAILS = 4  # degrees of freedom: glare puts a tile far from every ink, and that proves little
_TRUST, _JUDGES_SAY, _MOST_LOG_ODDS = 0.4, 0.25, 6
_GAINS, _USUAL_GAIN = np.linspace(-0.9, 0.9, 13), 0.4  # in logs: cameras differ in saturation
_STRAY = 40  # the squared spreads from every ink at which a tile is half doubted
_PLAIN, _DISPUTED, _OUT_OF_REACH = 0.7, 0.85, 0.025  # chances; the rules cannot choose the last
_TILES_TO_MOVE = 3  # so many tiles move an ink halfway to how it looks in this light


def looks_of(readings: Sequence[TileReading]) -> list[Look]:
    if not readings:
        return []
    small = thumbnails(np.stack([reading.crop for reading in readings]))
    return [
        Look(
            tuple(signature.tolist()),
            tuple((reading.colours[0] / (reading.colours[1] + 1)).tolist()),
            thumbnail.tobytes(),
            Ink(out.INKS[reading.inks.argmax()]),
            float(reading.inks.max()),
        )
        for reading, signature, thumbnail in zip(
            readings, _signatures(readings), small, strict=True
        )
    ]


def best_match(profiles: Sequence[Profile], readings: Sequence[TileReading]) -> Profile | None:
    """The box that these tiles are from, if it is one of these. With nothing to go by, the first.

    The readings' inks are those that the networks gave them.
    """
    plain = [r for r in readings if not r.is_joker and r.presence > _SURELY_A_TILE]
    if not (plain and profiles):
        return next(iter(profiles), None)
    misfits = [_misfit(profile, plain) for profile in profiles]
    return profiles[int(np.argmin(misfits))] if min(misfits) < np.inf else None


def _signatures(readings: Sequence[TileReading]) -> Array:
    return signatures(np.stack([r.colours for r in readings]), np.stack([r.raw for r in readings]))


def _misfit(profile: Profile, readings: list[TileReading]) -> float:
    misfits = _odd_print(profile, readings), _odd_inks(profile, readings)
    return sum(misfits) if max(misfits) < 1 else np.inf


def _odd_print(profile: Profile, readings: list[TileReading]) -> float:
    """How unlike the box's own the numerals are, from 0. Over 1, it is another typeface."""
    numbers = [int(reading.faces.argmax()) % out.FACES for reading in readings]
    known = [i for i, n in enumerate(numbers) if n in profile.numerals and readings[i].is_clear]
    if not known:
        return 0.5
    crops = np.stack([readings[i].crop for i in known])
    alike = np.median(likeness(crops, (profile.numerals[numbers[i]] for i in known)).diagonal())
    return float((1 - alike) / (1 - _SAME_PRINT))


def _odd_inks(profile: Profile, readings: list[TileReading]) -> float:
    """How far the inks are from the box's own, at worst, from 0. Over 1, one is not its own."""
    if not profile.inks:
        return 0.5
    letters = list(profile.inks)
    learnt = np.array([ink.signature[TINT] for ink in profile.inks.values()])
    tints = np.array([reading.raw[out.TINT] for reading in readings])
    # Tiles of one ink are judged together, as glare may spoil any one of them.
    groups: dict[Ink, list[Array]] = {}
    for reading, tint in zip(readings, tints, strict=True):
        named, nearest = Ink(out.INKS[reading.inks.argmax()]), letters[_nearest(learnt, tint)]
        is_new = named not in letters and not profile.has_every_ink
        if reading.inks.max() > SURE or is_new:
            groups.setdefault(named, []).append(tint)
        else:
            groups.setdefault(nearest, []).append(tint)

    misfits, matched = [], []
    for letter, group in groups.items():
        if letter not in letters and not profile.has_every_ink:
            continue
        tint = np.median(group, axis=0)
        own = _nearest(learnt, tint)
        misfit = np.linalg.norm(learnt[own] - tint) / (_SAME_INK + _FOR_FEW_TILES / len(group))
        is_renamed = profile.usual_inks and letters[own] != letter and len(group) > 1
        misfits += [np.inf if is_renamed else float(misfit)]
        matched += [(own, tint)] * (len(group) > 1)
    for (one, tint), (other, other_tint) in combinations(matched, 2):
        if one == other and np.linalg.norm(tint - other_tint) > _TWO_INKS:
            return np.inf
    return max(misfits, default=0.5)


def _nearest(learnt: Array, tint: Array) -> int:
    return int(np.linalg.norm(learnt - tint, axis=1).argmin())


def with_learnt_inks(readings: list[TileReading], profile: Profile | None) -> list[TileReading]:
    """The readings, with their inks named as this box's.

    In a box that the networks read well, what they are sure of stays as it is. A tile that looks
    like none of the box's inks, as under glare, is never sure.
    """
    numbered = [reading for reading in readings if not reading.is_joker]
    if not (profile and profile.names_inks and profile.has_every_ink and numbered):
        return readings
    columns = [out.INKS.index(letter) for letter in profile.inks]
    length = min(len(ink.signature) for ink in profile.inks.values())
    learnt = np.array([ink.signature[:length] for ink in profile.inks.values()])
    judged = np.log(np.array([reading.inks[columns] for reading in numbered]) + 1e-9)
    voters = np.array([reading.presence > _SURELY_A_TILE for reading in numbered])
    prior = _JUDGES_SAY * np.maximum(judged, -_MOST_LOG_ODDS)
    inks = np.zeros((len(numbered), len(out.INKS)))
    inks[:, columns], squares = _named(_signatures(numbered)[:, :length], learnt, prior, voters)
    strays = squares**3 / (squares**3 + _STRAY**3)
    named = {
        reading: _with_ink(reading, chances, stray, profile)
        for reading, chances, stray in zip(numbered, inks, strays.tolist(), strict=True)
    }
    return [named.get(reading, reading) for reading in readings]


def _with_ink(reading: TileReading, inks: Array, stray: float, profile: Profile) -> TileReading:
    """The reading with these chances. `stray` is how likely it is to look like no ink at all."""
    most = min(1 - stray / 2, float(inks.max()))
    if profile.usual_inks:
        if reading.inks.max() > SURE or stray > 0.5:
            return reading
        most = most if reading.inks[inks.argmax()] > _PLAIN else min(most, _DISPUTED)
    if inks.max() > _PLAIN:
        # The set may not choose another ink, as that would hide a child's mistake.
        others = np.minimum(inks, _OUT_OF_REACH)
        inks = others + (inks == inks.max()) * (1 - others.sum())
    return replace(reading, inks=inks, max_confidence=min(reading.max_confidence, most))


def _named(seen: Array, learnt: Array, prior: Array, voters: Array) -> tuple[Array, Array]:
    """Each tile's chance of each learnt ink, and its squared distance from the nearest.

    The inks are first moved to suit this camera and this light.
    """
    measured, spread = np.arange(learnt.shape[1]) >= TINT.stop, _SPREAD[: learnt.shape[1]]

    def squares(inks: Array) -> Array:
        gaps, fading = (seen[:, None] - inks) / spread, _FADING * measured * inks / spread
        return np.asarray((gaps**2).sum(2) - (gaps * fading).sum(2) ** 2 / (1 + (fading**2).sum(1)))

    def fit(inks: Array) -> Array:
        power = _TRUST * (_TAILS + len(spread)) / 2
        return np.asarray(prior - power * np.log1p(squares(inks) / _TAILS))

    def worth(gain: float) -> float:
        best = fit(learnt * np.exp(gain * measured)).max(axis=1)
        return float(best[voters].sum() - (gain / _USUAL_GAIN) ** 2 / 2)

    inks = start = learnt * np.exp(max(_GAINS, key=worth) * measured)
    for _ in range(3):
        shares = np.exp(log_softmax(fit(inks))) * voters[:, None]
        counts = shares.sum(axis=0)[:, None]
        offsets, pull = shares.T @ seen - counts * start, counts + _TILES_TO_MOVE
        shared = (offsets / pull).sum(axis=0) / ((counts / pull).sum() + 1)
        inks = start + shared + (offsets - counts * shared) / (pull + _TILES_TO_MOVE)
    return np.exp(log_softmax(fit(inks))), squares(inks).min(axis=1)

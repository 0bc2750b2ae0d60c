"""Learn a box from photos of it laid out in runs. The runs label themselves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

import numpy as np

from rummyscan.calibration.averages import blended, median
from rummyscan.calibration.naming import describe
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET
from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.advice import quality
from rummyscan.vision.arrays import Array
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.layout import rows
from rummyscan.vision.outputs import INKS
from rummyscan.vision.profile import LearntInk, Profile, Region
from rummyscan.vision.read import inks
from rummyscan.vision.read.known_box import looks_of
from rummyscan.vision.read.likeness import likeness, thumbnails
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.scanner import shipped

_SAME_INK = 0.09  # signatures closer than this are one ink
_MOST_JOKERS = 8


@dataclass(frozen=True)
class Calibration:
    """A new profile, how many tiles it was learnt from, and how good their photos were."""

    profile: Profile
    tiles: int
    measures: quality.Measures

    @property
    def report(self) -> list[Text]:
        learnt = say(
            "Learnt from {tiles} tiles. Inks: {inks}. Jokers: {jokers}.",
            tiles=self.tiles,
            inks=[f"{ink.name} ({letter})" for letter, ink in self.profile.inks.items()],
            jokers=len(self.profile.jokers),
        )
        size = say("Tiles are {width} pixels wide.", width=round(self.measures.tile_width))
        tips = [tip.text for tip in quality.tips_for(self.measures)]
        return [learnt, size, *(tips or [say("Size, focus, light and glare are all fine.")])]


def calibrate(photos: Sequence[Photo], rules: Rules) -> Calibration:
    runs: list[list[TileReading]] = []
    others: list[TileReading] = []
    for photo in photos:
        for chain in rows.chains(shipped().raw_scan(photo).tiles):
            row = rows.in_reading_order(chain)
            run = _counting_tiles(row)
            runs += [run] if run else []
            others += [reading for reading in row if reading not in run]
    numbered = [reading for run in runs for reading in run]
    clusters = _by_ink(runs)
    if len(clusters) != len(rules.inks):
        raise InputError(
            say(
                "Runs in {found} inks were found, not 4; lay each colour in its own row, "
                "counting up, and take the photo from above.",
                found=len(clusters),
            )
        )
    letters, usual = _letters(clusters, rules)
    learnt = {}
    for letter, cluster in sorted(
        zip(letters, clusters, strict=True), key=lambda p: INKS.index(p[0])
    ):
        looks = looks_of(cluster)
        name, colour = describe(median(look.shade for look in looks), letter if usual else None)
        learnt[letter] = LearntInk(name, colour, median(look.signature for look in looks))
    profile = Profile(learnt, usual, *_jokers(others, numbered), numerals=_numerals(runs))
    return Calibration(profile, len(numbered), quality.measure(numbered, numbered))


def with_regions(
    profile: Profile, frame: tuple[int, int], table: Region | None, rack: Region | None
) -> Profile:
    for left, top, right, bottom in filter(None, (table, rack)):
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise InputError(
                say("A region is left, top, right and bottom, each from 0 to 1; correct it.")
            )
    marked = frame if table or rack else None
    return replace(profile, frame=marked, table_region=table, rack_region=rack)


def _crops(readings: list[TileReading]) -> Array:
    return np.stack([reading.crop for reading in readings])


def _colours(readings: list[TileReading]) -> Array:
    return np.stack([reading.colours for reading in readings])


def _signatures(readings: list[TileReading]) -> Array:
    """Without their last number, the darkness, which changes along a run that lies in shade."""
    return inks.signatures(_colours(readings), np.stack([r.raw for r in readings]))[:, :-1]


def _signature(readings: list[TileReading]) -> Array:
    return np.asarray(np.median(_signatures(readings), axis=0))


def _counting_tiles(row: list[TileReading]) -> list[TileReading]:
    """The tiles that count up along a row of one ink; none if it is no such run."""
    numbers = [int(faces.argmax()) for faces, _ in rows.faces_in(row)]
    starts = Counter(number - place for place, number in enumerate(numbers) if number)
    start, agreeing = starts.most_common(1)[0] if starts else (0, 0)
    if agreeing < max(SHORTEST_SET, 0.6 * len(row)):
        return []
    run = [r for place, r in enumerate(row) if numbers[place] == start + place and numbers[place]]
    spread = np.median(np.linalg.norm(_signatures(run) - _signature(run), axis=1))
    return run if spread < 2 * _SAME_INK else []


def _by_ink(runs: list[list[TileReading]]) -> list[list[TileReading]]:
    clusters = list(runs)
    while len(clusters) > 1:
        centres = [_signature(cluster) for cluster in clusters]
        gap, i, j = min(
            (float(np.linalg.norm(centres[i] - centres[j])), i, j)
            for i, j in combinations(range(len(clusters)), 2)
        )
        if len(clusters) <= 4 and gap > _SAME_INK:
            break
        clusters[i] = clusters[i] + clusters.pop(j)
    return clusters


def _letters(clusters: list[list[TileReading]], rules: Rules) -> tuple[Sequence[Ink], bool]:
    """A letter for each ink, and whether the networks would have given just those."""
    everything = [reading for cluster in clusters for reading in cluster]
    named = inks.name_inks(
        shipped().weights, _colours(everything), np.stack([r.raw for r in everything]), rules
    )
    parts = np.split(named, np.cumsum([len(cluster) for cluster in clusters])[:-1])
    chances = np.array([np.exp(part).mean(axis=0) for part in parts])
    favourites = [Ink(INKS[i]) for i in chances.argmax(axis=1)]
    if len(set(favourites)) == len(clusters) and chances.max(axis=1).min() > 0.97:
        return favourites, True

    def fit(letters: Sequence[Ink]) -> float:
        return float(np.log(chances[range(4), [INKS.index(ink) for ink in letters]] + 1e-3).sum())

    return max(permutations(rules.inks), key=fit), False


def _numerals(runs: list[list[TileReading]]) -> dict[int, bytes]:
    seen: dict[int, list[bytes]] = {}
    for run in runs:
        looks = looks_of(rows.right_way_up(run))
        for (faces, _), look in zip(rows.faces_in(run), looks, strict=True):
            seen.setdefault(int(faces.argmax()), []).append(look.thumbnail)
    return {number: blended(seen[number]) for number in sorted(seen) if number}


def _jokers(
    others: list[TileReading], numbered: list[TileReading]
) -> tuple[tuple[bytes, ...], float]:
    """Tiles outside the runs that look like no numbered tile, and how alike a match must be."""
    patterns, nearest = [], 0.75
    for reading in others:
        pattern = thumbnails(_crops([reading]))[0].tobytes()
        to_a_number = float(likeness(_crops(numbered), (pattern,)).max())
        if to_a_number < (0.85 if reading.is_joker else 0.72):
            patterns.append(pattern)
            nearest = max(nearest, to_a_number)
    return tuple(patterns[:_MOST_JOKERS]), round(nearest + 0.08, 3)

"""One box that a household plays with: its lessons, and the profile that they add up to."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rummyscan.calibration.averages import blended, median
from rummyscan.calibration.lessons import InkSample, Lesson
from rummyscan.calibration.naming import describe
from rummyscan.solver.game.tiles import Ink
from rummyscan.vision.profile import TINT, LearntInk, Profile
from rummyscan.vision.read.likeness import as_rows, correlations

_LESSONS_ON_A_TOPIC = 6
# Tiles that it takes to learn an ink, to improve on a calibration, and to distrust the networks.
_TO_LEARN, _TO_IMPROVE, _TO_DISTRUST = 2, 12, 2
_OFTEN = 0.12  # of an ink's tiles
_MOST_WEIGHT = 4  # tiles: the light on one picture misleads about all of its tiles alike
_MOST_JOKERS = 10
# Correlations: of a false joker with its numeral, between jokers, and between one box's numerals.
_A_NUMERAL, _JOKER_LIKENESS, _SAME_PRINT = 0.88, 0.84, 0.78
_SAME_INK, _SAME_LETTER = 0.12, 0.27  # between tints; the second allows for an odd light


@dataclass(frozen=True)
class Box:
    """A box's calibration, if it has one, and its lessons, the newest first."""

    number: int
    calibration: Profile | None = None
    lessons: tuple[Lesson, ...] = ()

    def with_lessons(self, *new: Lesson) -> "Box":
        """This box, taught more. It keeps the newest few lessons on each topic."""
        kept, counts = [], Counter[object]()
        for lesson in (*new, *self.lessons):
            topics = _topics(lesson)
            if any(counts[topic] < _LESSONS_ON_A_TOPIC for topic in topics):
                kept.append(lesson)
                counts.update(topics)
        return replace(self, lessons=tuple(kept))

    def without(self, key: str) -> "Box":
        kept = tuple(lesson for lesson in self.lessons if lesson.key != key)
        return self if len(kept) == len(self.lessons) else replace(self, lessons=kept)

    @cached_property
    def profile(self) -> Profile:
        known = self.calibration or Profile(joker_likeness=_JOKER_LIKENESS)
        inks, numerals = self._inks(known), self._numerals(known)
        told = [joker for lesson in self.lessons for joker in lesson.told_jokers]
        seen = [joker for lesson in self.lessons for joker in lesson.jokers]
        jokers = (*known.jokers, *_unlike_numerals(told + seen, numerals)[:_MOST_JOKERS])
        usual = known.usual_inks and not self._has_a_hard_ink
        return replace(
            known,
            inks=inks,
            usual_inks=usual,
            jokers=jokers,
            numerals=numerals,
            box=self.number,
            names_inks=bool(self.calibration) or not usual,
        )

    def _inks(self, known: Profile) -> dict[Ink, LearntInk]:
        samples = {ink: [x.inks[ink] for x in self.lessons if ink in x.inks] for ink in Ink}
        tiles = Counter({ink: sum(x.tiles for x in some) for ink, some in samples.items()})
        inks = dict(known.inks)
        for letter, count in tiles.most_common(4):
            if letter in inks and count >= _TO_IMPROVE:
                inks[letter] = replace(inks[letter], signature=_learnt(samples[letter]).signature)
            elif not known.inks and count >= _TO_LEARN:
                inks[letter] = _learnt(samples[letter])
        return {letter: inks[letter] for letter in Ink if letter in inks}

    def _numerals(self, known: Profile) -> dict[int, bytes]:
        numbers = {number for lesson in self.lessons for number in lesson.numerals}
        learnt = {
            n: blended(x.numerals[n] for x in self.lessons if n in x.numerals) for n in numbers
        }
        return dict(sorted((learnt | dict(known.numerals)).items()))

    @property
    def _has_a_hard_ink(self) -> bool:
        """Whether the networks have had trouble with an ink, and not just with a tile or two."""
        for ink in Ink:
            samples = [lesson.inks[ink] for lesson in self.lessons if ink in lesson.inks]
            hard, tiles = sum(x.hard for x in samples), sum(x.tiles for x in samples)
            if hard >= max(_TO_DISTRUST, _OFTEN * tiles):
                return True
        return False

    def is_the_same_as(self, other: "Box") -> bool:
        """Whether both are of one real box, whichever letters their inks were given."""
        ours, theirs = sorted((self.profile, other.profile), key=lambda p: len(p.inks))
        numbers = [number for number in ours.numerals if number in theirs.numerals]
        if numbers:
            rows = (as_rows(p.numerals[number] for number in numbers) for p in (ours, theirs))
            if np.median(correlations(*rows).diagonal()) < _SAME_PRINT:
                return False
        return bool(numbers or ours.inks) and all(
            any(
                _gap(ink, other) < (_SAME_LETTER if letter == its_letter else _SAME_INK)
                for its_letter, other in theirs.inks.items()
            )
            for letter, ink in ours.inks.items()
        )


def _topics(lesson: Lesson) -> set[object]:
    kinds = {"jokers": lesson.jokers, "told": lesson.told_jokers, "hard": lesson.has_hard_inks}
    return {*lesson.inks, *lesson.numerals, *(kind for kind, some in kinds.items() if some)}


def _learnt(samples: list[InkSample]) -> LearntInk:
    weighed = [sample for sample in samples for _ in range(min(sample.tiles, _MOST_WEIGHT))]
    name, colour = describe(median(sample.shade for sample in weighed), None)
    return LearntInk(name, colour, median(sample.signature for sample in weighed))


def _gap(one: LearntInk, other: LearntInk) -> float:
    return math.dist(one.signature[TINT], other.signature[TINT])


def _unlike_numerals(jokers: list[bytes], numerals: dict[int, bytes]) -> list[bytes]:
    """These jokers, less any number that was called one by mistake."""
    if not (jokers and numerals):
        return jokers
    alike = correlations(as_rows(jokers), as_rows(numerals.values())).max(axis=1)
    return [joker for joker, most in zip(jokers, alike, strict=True) if most < _A_NUMERAL]

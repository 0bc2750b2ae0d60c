"""Choose which tiles of a scan are one player's: those on a rack, or else all of them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Protocol

import numpy as np

from rummyscan.vision import tiers
from rummyscan.vision.arrays import Array
from rummyscan.vision.seen import Outline, SeenRow, Tip

# All in log-odds. How much less likely than the best a choice may be, to be asked about, and
# to be taken when it has the number of tiles that is expected.
_CLOSE, _PLAUSIBLE = 1.5, 4.5
_MARKED = 20.0  # for a row whose place was given, and not judged
_WORTH_HIDING = -2.5  # a needless question costs less than a rack shown to everyone
_FOR_A_GAME = 3.5  # for a rack, when what lies beyond it is smaller and all sets
_AMONG_LOOSE = 2.5  # against a rack, when it is a few of many tiles that make no set
_STRAY = -1.0  # for tiles in no set that stand askew on a tier, or lie in front for want of room
_ASKEW = 0.7  # the weakest tie of such a tile to the rack
_FURTHER = 7.0  # against another rack, for each log of how much smaller its tiles look
_IN_FRONT = (0.7, 3.0)  # tile heights below a rack's lowest tier
_NEARER = (0.05, 0.25)  # logs of how much taller a rack's tiles look than those of a game behind
_MOST_IN_DOUBT = 8  # rows, each choice among which is tried
_MOST_LOOSE = 30  # more tiles than a player is ever left with
_ON_A_TIER, _ON_ANY_TIER = 0.5, 2.5  # tile heights from a racked tile
_AS_LARGE = 0.5  # the least area of something on a rack, beside that of a tile on it

_Choice = frozenset[int]  # of a scan's rows


class Scanned(Protocol):
    """What counting needs of a scan."""

    @property
    def rows(self) -> tuple[SeenRow, ...]: ...
    @property
    def advice(self) -> tuple[Tip, ...]: ...
    @property
    def unreadable(self) -> tuple[Outline, ...]: ...
    @property
    def left_out(self) -> tuple[Outline, ...]: ...
    @property
    def cut_at(self) -> tuple[Outline, ...]: ...


@dataclass(frozen=True)
class RackCount:
    """The tiles that a photo shows one player to hold."""

    tiles: SeenRow = ()
    close: bool = False  # other tiles may well be the right ones, so somebody should check
    unreadable: tuple[Outline, ...] = ()  # those of the scan's that lie among these tiles
    advice: tuple[Tip, ...] = ()  # the scan's, less what concerns only tiles that are left out


def count_rack(scan: Scanned, expected: int | None) -> RackCount:
    if not scan.rows:
        return RackCount((), bool(expected), scan.unreadable, scan.advice)
    rows = _Rows(scan.rows)
    costs = _plausible(rows.choices())

    def among(outlines: Sequence[Outline], choice: _Choice) -> tuple[Outline, ...]:
        return tuple(outline for outline in outlines if rows.would_hold(choice, outline))

    def is_as_expected(choice: _Choice) -> bool:
        lacking = (expected or 0) - len(rows.tiles(choice))
        return lacking == 0 or 0 < lacking <= len(among(scan.unreadable, choice))

    fitting = [choice for choice in costs if expected is None or is_as_expected(choice)]
    best, *others = fitting or costs
    tiles, unreadable = rows.tiles(best), among(scan.unreadable, best)
    # An unlikely choice may have the right number by chance, as when a tile was missed.
    close = not fitting or costs[best] >= _CLOSE
    close |= any(costs[other] - costs[best] < _CLOSE for other in others)
    if expected is None and not _has_a_rack(scan):
        close |= len(tiles) > _MOST_LOOSE or bool(scan.left_out)
    applies = {"unreadable": unreadable, "cut-off": among(scan.cut_at, best)}
    if len(best) < len(scan.rows):
        applies |= {"covered": (), "too-low": ()}  # both are said of tiles that lie flat
    advice = tuple(tip for tip in scan.advice if applies.get(tip.code, True))
    return RackCount(tiles, bool(close), unreadable, advice)


def looks_like_rack(scan: Scanned) -> bool:
    """Whether racks, or what may well be one, hold at least half as many tiles as the table."""
    if not scan.rows:
        return False
    rows = _Rows(scan.rows)
    racked = {i for i, row in enumerate(scan.rows) if row[0].place == "rack"}
    likeliest = rows.likeliest_rack
    if rows.odds[likeliest].max() > _WORTH_HIDING:
        racked |= set(likeliest)
    others = [row for i, row in enumerate(scan.rows) if i not in racked]
    # Loose tiles weigh against a guess, though not against a rack that is plain to see.
    table = [row for row in others if row[0].place == "table" or not _has_a_rack(scan)]
    return bool(racked) and 2 * len(rows.tiles(frozenset(racked))) >= sum(map(len, table))


def _has_a_rack(scan: Scanned) -> bool:
    return any(row[0].place == "rack" for row in scan.rows)


def _plausible(choices: Iterable[tuple[_Choice, float]]) -> dict[_Choice, float]:
    """The plausible choices, likeliest first, with the log-odds against each beside the first."""
    chances = defaultdict[_Choice, float](float)
    for choice, cost in choices:
        chances[choice] += math.exp(-cost) * bool(choice)
    ranked = sorted(chances.items(), key=lambda item: -item[1])
    least = ranked[0][1] * math.exp(-_PLAUSIBLE)
    return {choice: math.log(ranked[0][1] / chance) for choice, chance in ranked if chance > least}


class _Rows:
    """A scan's rows, with how likely each is to be racked and how well they line up."""

    def __init__(self, rows: Sequence[SeenRow]) -> None:
        self._rows = rows
        self._corners = [np.array([seen.corners for seen in row]) for row in rows]
        self._ties = tiers.ties_between(self._corners)
        self._lengths = np.array([len(row) for row in rows])
        self._heights = np.log([np.mean([np.hypot(*seen.down) for seen in row]) for row in rows])
        self.odds = np.array([_odds_of(row) for row in rows])

    def tiles(self, choice: _Choice) -> SeenRow:
        return tuple(seen for i in sorted(choice) for seen in self._rows[i])

    @cached_property
    def likeliest_rack(self) -> list[int]:
        """The nearest rack. Where none was seen, the rows that are most like one."""
        if nearest := self._on_rack(0):
            return nearest if self._rows[nearest[0]][0].rack_odds is None else self._around(nearest)
        seeds = ([i] for i in range(len(self._rows)) if not self._rows[i][0].in_a_set)
        guesses = [self._around(seed) for seed in (*seeds, [int(self.odds.argmax())])]
        return max(guesses, key=self._strength)

    def choices(self) -> Iterator[tuple[_Choice, float]]:
        """Each way to choose rows, with the log-odds against it."""
        rack = self.likeliest_rack
        strength = self._strength(rack)
        if self._on_rack(0):
            strength = max(strength, _CLOSE / 2)
        yield frozenset(range(len(self._rows))), max(strength, 0)
        cost = max(-strength, 0)
        doubts = self._doubts(rack)
        doubtful = np.argsort(doubts)[:_MOST_IN_DOUBT].tolist()
        for count in range(len(doubtful) + 1):
            for changed in combinations(doubtful, count):
                yield frozenset(rack) ^ set(changed), cost + doubts[list(changed)].sum()
        for number in {row[0].rack for row in self._rows} - {None, 0}:
            other = self._on_rack(number)
            smaller = self._height(rack) - self._height(other)
            yield frozenset(other), max(_FURTHER * smaller, _CLOSE / 2)

    def would_hold(self, choice: _Choice, outline: Outline) -> bool:
        """Whether a tile with this outline would be among the chosen ones."""
        if len(choice) == len(self._rows) and self._strength(self.likeliest_rack) < _CLOSE:
            return True
        held = np.concatenate([self._corners[i] for i in choice])
        return _is_within(_ON_ANY_TIER, held, np.array([outline]))

    def _on_rack(self, number: int | None) -> list[int]:
        return [i for i, row in enumerate(self._rows) if row[0].rack == number]

    def _around(self, seed: list[int]) -> list[int]:
        return tiers.grown(seed, self.odds, self._ties)

    def _height(self, rows: list[int]) -> float:
        return float(np.average(self._heights[rows], weights=self._lengths[rows]))

    def _in_sets(self, rows: list[int]) -> float:
        in_sets = [self._rows[i][0].in_a_set for i in rows]
        return float(np.average(in_sets, weights=self._lengths[rows]))

    def _strength(self, rack: list[int]) -> float:
        """The log-odds that these rows are a rack, in a photo that was taken to show a hand."""
        strength = self.odds[rack].max() + math.log(self._lengths[rack].sum())
        if rest := [i for i in range(len(self._rows)) if i not in rack]:
            nearer = np.interp(self._height(rack) - self._height(rest), _NEARER, (0, 1))
            strength += _FOR_A_GAME * nearer * max(self._in_sets(rest) - self._in_sets(rack), 0)
            strays = self._lengths[rest].sum() * (1 - self._in_sets(rest))
            strength -= _AMONG_LOOSE * strays / (strays + self._lengths[rack].sum())
        return float(strength)

    def _doubts(self, rack: list[int]) -> Array:
        """For each row, the log-odds against taking it off this rack, or against putting it on."""
        odds = tiers.belonging(rack, self.odds, self._ties)
        held = np.concatenate([self._corners[i] for i in rack])
        for i, (row, corners) in enumerate(zip(self._rows, self._corners, strict=True)):
            if row[0].rack_odds is None:
                odds[i] = _MARKED
            elif i in rack:
                odds[i] = max(odds[i], _CLOSE / 2)
            elif not row[0].in_a_set:
                askew = self._ties[i, rack].max() > _ASKEW and _is_within(_ON_A_TIER, held, corners)
                if askew or _lies_in_front(held, corners):
                    odds[i] = max(odds[i], _STRAY)
        return np.abs(odds)


def _odds_of(row: SeenRow) -> float:
    if row[0].rack_odds is None:
        return _MARKED if row[0].place == "rack" else -_MARKED
    return row[0].rack_odds


def _lies_in_front(rack: Array, row: Array) -> bool:
    along, below = tiers.offsets_from(rack, row.mean(axis=(0, 1))[None])[:, 0].T
    return bool(along.min() < 1 and along.max() > -1 and _IN_FRONT[0] < below.min() < _IN_FRONT[1])


def _is_within(heights: float, rack: Array, row: Array) -> bool:
    """Whether a row is so many tile heights from one of a rack's tiers, and no further away."""
    along, below = np.abs(tiers.offsets_from(rack, row.mean(axis=(0, 1))[None]))[:, 0].T
    areas, area = (np.abs(np.linalg.det(tiers.spans_in(outlines))) for outlines in (rack, row))
    near = (along < tiers.LONGEST_RACK) & (below < heights)
    return bool((near & (area.mean() > _AS_LARGE * areas)).any())

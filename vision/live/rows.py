"""Put tracked tiles in rows by where they lie, as no one reading may have seen a whole row."""

from itertools import accumulate, combinations, pairwise

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, is_set, split_into_sets
from rummyscan.vision.arrays import Array
from rummyscan.vision.layout.rows import WIDEST_PITCH, WIDEST_SLIP
from rummyscan.vision.live.tracks import Track

# Between the centres of neighbours, in tile widths along the row and tile heights across it.
_CLOSEST_PITCH, _SNUG_PITCH, _LOOSEST_PITCH, _CROOKED = 0.5, 1.3, 2.0, 0.62
_PARALLEL = 0.75  # a cosine
_VISIBLE_GAP, _PLAIN_GAP = 0.16, 0.33  # tile widths more than the usual spacing

_Chain = list[int]


def rows_of(tracks: list[Track], rules: Rules) -> list[list[Track]]:
    """The tracks in rows, each in reading order, the oldest row first."""
    if not tracks:
        return []
    builder = _RowBuilder(tracks, rules)
    parts = [part for chain in builder.chains() for part in builder.parted(chain)]
    rows = [builder.in_reading_order(row) for row in builder.gathered(parts)]
    return [[tracks[i] for i in row] for row in sorted(rows, key=min)]


class _RowBuilder:
    """Chains, splits and joins rows of tracks, each given by its index."""

    def __init__(self, tracks: list[Track], rules: Rules) -> None:
        self._tracks, self._rules = tracks, rules
        self._tiles = [track.shown.tile for track in tracks]
        corners = np.array([track.seen.corners for track in tracks])
        spans = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], axis=1)
        centres = corners.mean(axis=1)
        along, slip = ((centres - centres[:, None]) @ np.linalg.pinv(spans)).transpose(2, 0, 1)
        headings = spans[:, 0] @ (1, 1j)
        self._along: Array = along  # [i, j] is how far tile j lies to the right of tile i
        self._pitch: Array = (np.abs(along) + np.abs(along.T)) / 2
        self._slip: Array = (np.abs(slip) + np.abs(slip.T)) / 2
        parallel = np.abs(np.cos(np.angle(headings[:, None] / headings))) > _PARALLEL
        self._in_line: Array = parallel & (self._pitch > _CLOSEST_PITCH) & (self._slip < _CROOKED)

    def _is_set(self, row: _Chain) -> bool:
        return is_set(tuple(self._tiles[i] for i in row), self._rules)

    def chains(self) -> list[_Chain]:
        straight = (self._pitch < WIDEST_PITCH) & (self._slip < WIDEST_SLIP)
        beside = self._in_line & (straight | (self._pitch < _SNUG_PITCH))
        looseness = self._pitch + 2 * self._slip
        chains = {i: [i] for i in range(len(self._tracks))}
        for i, j in sorted(np.argwhere(np.triu(beside)).tolist(), key=lambda p: looseness[*p]):
            if chains[i] is not chains[j] and (joined := self._joined(chains[i], i, chains[j], j)):
                chains |= dict.fromkeys(joined, joined)
        return [chain for i, chain in chains.items() if chain[0] == i]

    def _joined(self, one: _Chain, i: int, other: _Chain, j: int) -> _Chain | None:
        """Two chains as one, if tiles `i` and `j` are at ends that face each other."""
        one, other = (one if one[-1] == i else one[::-1]), (other if other[0] == j else other[::-1])
        if one[-1] != i or other[0] != j:
            return None
        turns_back = any(self._along[i, k] * self._along[i, j] > 0 for k in one[-2:-1]) or any(
            self._along[j, k] * self._along[j, i] > 0 for k in other[1:2]
        )
        return None if turns_back else one + other

    def parted(self, chain: _Chain) -> list[_Chain]:
        """Cut apart sets that lie end to end, but never so as to hide a mistake in one."""
        if len(chain) <= SHORTEST_SET:
            return [chain]
        pitches = self._pitch[chain[:-1], chain[1:]]
        gaps = np.append(0, pitches - np.median(pitches))
        for at in np.argsort(-gaps).tolist():
            parts = chain[:at], chain[at:]
            sets = sum(map(self._is_set, parts))
            if self._is_set(chain):
                cut = sets == 2 and gaps[at] > _PLAIN_GAP
            else:
                long_enough = min(map(len, parts)) >= SHORTEST_SET
                cut = gaps[at] > (_VISIBLE_GAP if long_enough and sets else _PLAIN_GAP)
            if cut:
                return [row for part in parts for row in self.parted(part)]
        whole = split_into_sets(tuple(self._tiles[i] for i in chain), self._rules)
        ends = pairwise([0, *accumulate(map(len, whole))])
        return [chain[start:end] for start, end in ends] or [chain]

    def gathered(self, rows: list[_Chain]) -> list[_Chain]:
        """Join scraps that lie loosely in a line, where together they are a set."""
        loose = self._in_line & (self._pitch < _LOOSEST_PITCH)
        for one, other in combinations(rows, 2):
            ends = [(i, j) for i in {one[0], one[-1]} for j in {other[0], other[-1]} if loose[i, j]]
            if ends and not (self._is_set(one) and self._is_set(other)):
                i, j = min(ends, key=lambda pair: self._pitch[pair])
                joined = self._joined(one, i, other, j)
                if joined and (self._is_set(joined) or len(joined) < SHORTEST_SET):
                    return self.gathered([*(r for r in rows if r not in (one, other)), joined])
        return rows

    def in_reading_order(self, row: _Chain) -> _Chain:
        rightwards = self._along[row[:-1], row[1:]].sum() - self._along[row[1:], row[:-1]].sum()
        return row if rightwards >= 0 else row[::-1]

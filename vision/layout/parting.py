"""Split and join rows by the sets that they make, where spacing alone misleads."""

from itertools import accumulate, pairwise

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, is_set, split_into_sets
from rummyscan.solver.game.tiles import Row
from rummyscan.vision.layout import beliefs, evidence, rows
from rummyscan.vision.layout.evidence import likeliest
from rummyscan.vision.read.reader import TileReading

_VISIBLE_GAP = 0.16  # tile widths more than the row's usual spacing
_FOR_A_STUB = 2.2  # times that, to cut off fewer tiles than make a set
_LOOSEST_PITCH = 2.1  # tile widths between the centres of a set that a child has spread out


def likeliest_row(row: list[TileReading], rules: Rules) -> Row:
    pictured = beliefs.row_chances(row)
    weighed = evidence.weigh_row(pictured, rules, crisp=beliefs.crisp_jokers(row, pictured))
    return tuple(map(likeliest, weighed))


def reads_as_set(row: list[TileReading], rules: Rules) -> bool:
    return len(row) >= SHORTEST_SET and is_set(likeliest_row(row, rules), rules)


def parted(chain: list[TileReading], rules: Rules) -> list[list[TileReading]]:
    """Cut apart sets that touch end to end, but never so as to hide a mistake in one."""
    if len(chain) <= SHORTEST_SET or reads_as_set(chain, rules):
        return [chain]
    pitches = rows.pitches(chain)
    gaps = np.append(0, pitches - np.median(pitches))

    def cut(at: int) -> list[list[TileReading]]:
        return [rows.in_reading_order(part) for part in (chain[:at], chain[at:])]

    for at in np.argsort(-gaps).tolist():
        long_enough = SHORTEST_SET <= at <= len(chain) - SHORTEST_SET
        if gaps[at] > _VISIBLE_GAP * (1 if long_enough else _FOR_A_STUB) and any(
            reads_as_set(part, rules)
            for part in cut(at)
            if long_enough or len(part) >= SHORTEST_SET
        ):
            return [row for part in cut(at) for row in parted(part, rules)]
    if sets := split_into_sets(likeliest_row(chain, rules), rules):
        ends = pairwise([0, *accumulate(map(len, sets))])
        return [rows.in_reading_order(chain[start:end]) for start, end in ends]
    for at in range(SHORTEST_SET, len(chain) - SHORTEST_SET + 1):
        if all(reads_as_set(part, rules) for part in cut(at)):
            return cut(at)
    return [chain]


def gathered(chains: list[list[TileReading]], rules: Rules) -> list[list[TileReading]]:
    """Join stray tiles and pairs that lie in a line, where together they are a set."""
    short = [chain for chain in chains if len(chain) < SHORTEST_SET]
    spread = map(rows.in_reading_order, rows.chains([r for c in short for r in c], _LOOSEST_PITCH))
    sets = [row for row in spread if reads_as_set(row, rules)]
    used = {reading.key for row in sets for reading in row}
    return sets + [chain for chain in chains if chain[0].key not in used]

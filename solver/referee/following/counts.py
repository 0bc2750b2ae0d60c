"""How many tiles a player may hold, where some turns were not seen for certain."""

from collections import defaultdict
from collections.abc import Iterable

# The chance of each number of tiles.
Count = dict[int, float]

_NEGLIGIBLE = 1e-5
_ROUGHLY = {-1: 0.1, 0: 0.55, 1: 0.2, 2: 0.1, 3: 0.05}
_DRAWN_UNSEEN = 4  # tiles


def exactly(tiles: int) -> Count:
    return {tiles: 1}


def roughly(tiles: int) -> Count:
    return mixed((chance, exactly(max(1, tiles + off))) for off, chance in _ROUGHLY.items())


def unknown(dealt: int) -> Count:
    return mixed((1, exactly(tiles)) for tiles in range(1, dealt + _DRAWN_UNSEEN))


def plus(count: Count, tiles: int) -> Count:
    return {held + tiles: chance for held, chance in count.items()} if tiles else count


def mixed(weighed: Iterable[tuple[float, Count]]) -> Count:
    sums: Count = defaultdict(float)
    for weight, count in weighed:
        for held, chance in count.items():
            sums[held] += weight * chance
    total = sum(sums.values())
    return {held: part / total for held, part in sums.items() if part > _NEGLIGIBLE * total}


def at_least(count: Count, least: int, surprise: float) -> tuple[Count, float]:
    """The count, given that it is no less than this, and how likely that was.

    `surprise` is the chance that the count has gone wrong in a way that it does not allow for.
    """
    if min(count) >= least:
        return count, 1
    possible = {held: chance for held, chance in count.items() if held >= least}
    anew = mixed((0.5**more, exactly(least + more)) for more in range(4))
    return mixed([(1, possible), (surprise, anew)]), min(1, sum(possible.values()) + surprise)

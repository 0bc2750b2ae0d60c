"""What makes a row a set."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import JOKER, Ink, Row, Tile, in_order

SHORTEST_SET, LARGEST_GROUP = 3, 4

# The tiles that a set shows, with each joker as the tile that it stands for.
SetReading = frozenset[Tile]


def run(ink: Ink | None, first: int, last: int) -> Row:
    return tuple(Tile(ink, number) for number in range(first, last + 1))


def readings(row: Row, rules: Rules) -> tuple[SetReading, ...]:
    """Every run or group that the row can be; none if it is no set."""
    return _readings(row, rules.inks, rules.highest)


@lru_cache(maxsize=4096)
def _readings(row: Row, inks: tuple[Ink, ...], highest: int) -> tuple[SetReading, ...]:
    real = [tile for tile in row if tile != JOKER]
    if len(row) < SHORTEST_SET or not real or len(set(real)) < len(real):
        return ()
    found = []
    if len({tile.ink for tile in real}) == 1:
        lying = row if JOKER in row else in_order(row)
        for numbers in (counted(lying), counted(lying[::-1])):
            if numbers and numbers[0] >= 1 and numbers[-1] <= highest:
                found.append(frozenset(run(real[0].ink, numbers[0], numbers[-1])))
                break
    if len({tile.number for tile in real}) == 1:
        spare = [Tile(ink, real[0].number) for ink in inks if Tile(ink, real[0].number) not in real]
        found += [frozenset((*real, *rest)) for rest in combinations(spare, len(row) - len(real))]
    return tuple(found)


def counted(row: Row) -> range | None:
    """The numbers of the row's places, if its tiles count up by one from left to right."""
    starts = {tile.number - place for place, tile in enumerate(row) if tile != JOKER}
    return range(min(starts), min(starts) + len(row)) if len(starts) == 1 else None


def is_set(row: Row, rules: Rules) -> bool:
    return bool(readings(row, rules))


def is_run(reading: Iterable[Tile]) -> bool:
    return len({tile.ink for tile in reading}) == 1


def joker_faces(row: Row, reading: SetReading) -> SetReading:
    """The tiles that the row's jokers stand for."""
    return reading.difference(row)


def points(row: Row, rules: Rules) -> int:
    """What a set is worth on the table, read as suits the player."""
    return max((sum(tile.number for tile in way) for way in readings(row, rules)), default=0)


def laid_out(reading: Iterable[Tile], by_joker: Iterable[Tile] = ()) -> Row:
    """A set as it is written: runs rising, with jokers in their places."""
    faces, hidden = in_order(reading), set(by_joker)
    row = tuple(JOKER if face in hidden else face for face in faces)
    return row if is_run(faces) else in_order(row)


def tidied(row: Row, rules: Rules) -> Row:
    """A run in rising order; any other row as it lies."""
    ways = readings(row, rules)
    return laid_out(ways[0], joker_faces(row, ways[0])) if ways and is_run(ways[0]) else row


def reordered(row: Row, rules: Rules) -> Row | None:
    """The same tiles in an order that makes a set, if there is one."""
    real = in_order(tile for tile in row if tile != JOKER)
    if not real or not is_run(real) or len(set(real)) < len(real):
        return row if is_set(row, rules) else None
    first = min(real[0].number, rules.highest - len(row) + 1)
    faces = run(real[0].ink, first, first + len(row) - 1)
    result = laid_out(faces, set(faces) - set(real))
    return result if set(real) <= set(faces) and is_set(result, rules) else None


def split_into_sets(row: Row, rules: Rules) -> Sequence[Row]:
    """The fewest sets that the row can be cut into; nothing if it cannot be."""
    best: dict[int, list[Row]] = {0: []}
    for end in range(SHORTEST_SET, len(row) + 1):
        options = [
            [*sets, row[start:end]] for start, sets in best.items() if is_set(row[start:end], rules)
        ]
        if options:
            best[end] = min(options, key=len)
    return best.get(len(row), [])


@lru_cache(maxsize=32)
def every_set(inks: tuple[Ink, ...], highest: int, longest: int) -> tuple[SetReading, ...]:
    """Every group, and every run of up to `longest` tiles."""
    runs = [
        run(ink, first, last)
        for ink in inks
        for first in range(1, highest + 1)
        for last in range(first + SHORTEST_SET - 1, min(first + longest - 1, highest) + 1)
    ]
    groups = [
        tuple(Tile(ink, number) for ink in some)
        for number in range(1, highest + 1)
        for size in (SHORTEST_SET, LARGEST_GROUP)
        for some in combinations(inks, size)
    ]
    return tuple(map(frozenset, runs + groups))

"""Why a row is not a set, in words for a child, and in marks for one who cannot read."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise, product
from typing import Any, Literal, NamedTuple

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import (
    LARGEST_GROUP,
    SHORTEST_SET,
    counted,
    is_run,
    is_set,
    readings,
    reordered,
    run,
    split_into_sets,
)
from rummyscan.solver.game.tiles import JOKER, Row, Tile
from rummyscan.solver.text.words import Text, say, say_count, together


class Spot(NamedTuple):
    """Where a tile lies, counting from 0. A tile that has left the table has no row."""

    tile: Tile
    row: int | None
    position: int | None

    def to_json(self) -> dict[str, Any]:
        return {"tile": str(self.tile), "row": self.row, "index": self.position}


class Mark(NamedTuple):
    """What to draw: the `odd` tile at a position, or a `ghost` or a `space` just before it.

    A ghost is a tile that is missing there. One with no row has left the table.
    """

    kind: Literal["odd", "ghost", "space"]
    row: int | None
    position: int | None
    tile: Tile | None = None

    def to_json(self) -> dict[str, Any]:
        tile = str(self.tile) if self.tile else None
        return {"kind": self.kind, "row": self.row, "index": self.position, "tile": tile}


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with a table, and the tiles that it concerns."""

    code: str
    text: Text
    tiles: tuple[Spot, ...] = ()
    drawn: tuple[Mark, ...] = ()  # where pointing at `tiles` would not show what is wrong

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.drawn or tuple(
            Mark("ghost" if row is None else "odd", row, position, tile)
            for tile, row, position in self.tiles
        )

    @property
    def only_needs_a_space(self) -> bool:
        return any(mark.kind == "space" for mark in self.drawn)

    @property
    def message(self) -> str:
        return str(self.text)

    def to_json(self) -> dict[str, Any]:
        tiles = [spot.to_json() for spot in self.tiles]
        return {"code": self.code, "message": self.message, "tiles": tiles}


# A fault's code, its sentence, the tiles concerned, and any marks, whose row is filled in later.
_Finding = tuple[str, Text, Iterable[Tile], *tuple[Mark, ...]]


def row_faults(
    row: Row, number: int, rules: Rules, laid: Container[Tile] | None = None
) -> list[Fault]:
    """The faults of one row. Only a tile that was `laid`, if that is known, may be taken back."""
    if is_set(row, rules):
        return []
    findings = list(_findings(row, rules)) or [_jokers_out_of_place(row, rules)]
    if sets := split_into_sets(row, rules):
        findings = [_touching(findings[0][0], sets)]
    else:
        findings = _with_a_way_to_mend(findings, row, rules, row if laid is None else laid)
    return [
        Fault(code, text, spots(row, number, tiles), tuple(m._replace(row=number) for m in marks))
        for code, text, tiles, *marks in findings
    ]


def spots(row: Row, number: int, tiles: Iterable[Tile]) -> tuple[Spot, ...]:
    wanted = set(tiles)
    return tuple(Spot(tile, number, i) for i, tile in enumerate(row) if tile in wanted)


def _findings(row: Row, rules: Rules) -> Iterator[_Finding]:
    real = [tile for tile in row if tile != JOKER]
    if len(row) < SHORTEST_SET:
        text = say("A set needs at least 3 tiles. This one has only {tiles}.", tiles=row)
        yield "too-short", text, row, *_completing(row, rules)
        return
    if not real:
        yield "not-a-set", say("Jokers alone are not a set. It needs a tile with a number."), row
        return
    ((ink, same_ink),) = Counter(tile.ink for tile in real).most_common(1)
    ((number, same_number),) = Counter(tile.number for tile in real).most_common(1)
    numbers = {tile.number for tile in real}
    follow_on = len(numbers) == len(real) and max(numbers) - min(numbers) < len(row)
    if same_number == len(real) > 1:
        yield from _group_findings(row, real)
    elif same_ink == len(real):
        yield from _run_findings(row, real, rules)
    elif follow_on or (same_ink > same_number and 2 * same_ink > len(real)):
        odd = [tile for tile in real if tile.ink != ink or same_ink == 1]
        text = say("A run is all one colour. Look at {tiles}.", tiles=odd)
        yield "mixed-colours", text, odd
        # A stray tile far from the run is simply the wrong tile: no gap leads to it.
        own = [tile.number for tile in real if tile.ink == ink]
        at = [
            i for i, t in enumerate(row) if t == JOKER or min(own) - 2 <= t.number <= max(own) + 2
        ]
        near = tuple(row[i] for i in at)
        if not follow_on:
            for code, text, tiles, *marks in _run_findings(
                near, [t for t in near if t != JOKER], rules
            ):
                yield code, text, tiles, *(m._replace(position=at[m.position or 0]) for m in marks)
    elif 2 * same_number > len(real):
        odd = [tile for tile in real if tile.number != number]
        yield "not-a-set", say("A group is all one number. Look at {tiles}.", tiles=odd), odd
        yield from _group_findings(row, [tile for tile in real if tile not in odd])
    else:
        text = say(
            "These tiles do not belong together. Try one colour counting up, "
            "or one number in different colours."
        )
        yield "not-a-set", text, row


def _with_a_way_to_mend(
    findings: list[_Finding], row: Row, rules: Rules, laid: Container[Tile]
) -> list[_Finding]:
    """The findings, the first of which now says what one tile would mend, if one would."""
    (code, text, tiles, *marks), *others = findings
    if reordered(row, rules):  # no tile is wrong, so one only has to move
        if code == "past-the-end":
            text = together(text, say("Move it to the other end."))
        return [(code, text, tiles, *marks), *others]
    places = [at for at in reversed(range(len(row))) if row[at] in laid]
    missing = [mark.tile for _, _, _, *own in findings for mark in own if mark.kind == "ghost"]
    for at in sorted(places, key=lambda at: row[at] == JOKER):
        if not is_set(row[:at] + row[at + 1 :], rules):
            continue
        tile, odd = row[at], Mark("odd", None, at, row[at])
        back = say("Take back {tile:the}.", tile=tile)
        if tile != JOKER and len({each.ink for each in row if each != JOKER}) == 1:
            back = say("Take back the {number}.", number=tile.number)
        if code != "gap":
            return [(code, together(text, back), tiles, odd), *others]
        if len(missing) == 1 and not others:
            back = say("Or take back {tile:the}.", tile=tile)
            return [(code, together(text, back), tiles, *marks)]
        return [(code, together(say("This run has a gap."), back), [tile], odd)]
    if code == "too-short" and missing:
        return [(code, together(text, say("Add {tile:a}.", tile=missing[0])), tiles, *marks)]
    for at, tile in product(places if not missing else (), rules.box):
        if tile != JOKER and is_set((*row[:at], tile, *row[at + 1 :]), rules):
            swap = say("Put {tile:a} in place of {old:the}.", tile=tile, old=row[at])
            return [(code, together(text, swap), tiles, *marks), *others]
    return findings


def _touching(code: str, sets: Sequence[Row]) -> _Finding:
    starts = [part[0] for part in sets[1:]]
    text = say("Sets must not touch. Leave a space before {tiles:the}.", tiles=starts)
    return code, text, starts, *(Mark("space", None, i) for i in accumulate(map(len, sets[:-1])))


def _completing(row: Row, rules: Rules) -> list[Mark]:
    """A tile that would make a pair a set. With none, the row is simply pointed at."""
    for place, tile in product(range(len(row), -1, -1), rules.box):
        grown = (*row[:place], tile, *row[place:])
        ways = readings(grown, rules)
        in_place = counted(grown) or counted(grown[::-1])
        if tile != JOKER and ways and (in_place or not all(map(is_run, ways))):
            return [Mark("ghost", None, place, tile)]
    return []


def _copies(row: Row, twins: Sequence[Tile]) -> list[Mark]:
    """Of tiles that repeat, the first may stay."""
    return [Mark("odd", None, i, tile) for i, tile in enumerate(row) if tile in twins][1:]


def _repeated(values: Iterable[Any]) -> list[Any]:
    return [value for value, count in Counter(values).items() if count > 1]


def _group_findings(row: Row, real: list[Tile]) -> Iterator[_Finding]:
    if len(row) > LARGEST_GROUP:
        text = say("A group has 4 tiles at most. This one has {count}.", count=len(row))
        yield "too-long", text, row
    for tile in _repeated(real):
        text = say("This group has {tile} twice. Each colour can come only once.", tile=tile)
        yield "repeated-colour", text, [tile], *_copies(row, [tile])


def _run_findings(row: Row, real: list[Tile], rules: Rules) -> Iterator[_Finding]:
    ink = Counter(tile.ink for tile in real).most_common(1)[0][0]
    numbers, jokers = sorted({tile.number for tile in real}), len(row) - len(real)
    if len(row) > rules.highest:
        text = say("A run has {most} tiles at most.", most=rules.highest)
        yield "too-long", text, row
    for number in _repeated(tile.number for tile in real):
        text = say("This run has two {number}s. Each number can come only once.", number=number)
        twins = [tile for tile in real if tile.number == number]
        yield "repeated-number", text, twins, *_copies(row, twins)
    stops = say("A run stops at {highest}. It cannot go round to 1.", highest=rules.highest)
    if places := counted(row) or counted(row[::-1]):
        if places[0] < 1:
            yield (
                "past-the-end",
                say("A run starts at 1. The joker cannot come before it."),
                [JOKER],
            )
        if places[-1] > rules.highest:
            text = say(
                "A run stops at {highest}. The joker cannot come after it.", highest=rules.highest
            )
            yield "past-the-end", text, [JOKER]
        return
    gaps = [(low, high) for low, high in pairwise(numbers) if high - low > 1]
    missing = sum(high - low - 1 for low, high in gaps)
    widest = max(gaps, key=lambda gap: gap[1] - gap[0], default=(0, 1))
    round_the_corner = rules.highest - len(numbers) - (widest[1] - widest[0] - 1)
    if missing > jokers >= round_the_corner:
        yield "past-the-end", stops, [tile for tile in real if tile.number <= widest[0]]
        return
    if reordered(row, rules):
        return  # no tile is missing: a joker only has to move
    ends = {gap: [i for i, tile in enumerate(row) if tile.number in gap] for gap in gaps}
    between = {
        (low, high): [i for i in range(at[0], at[-1]) if row[i] == JOKER][: high - low - 1]
        for (low, high), at in ends.items()
    }
    idle = [i for i, t in enumerate(row) if t == JOKER and i not in chain(*between.values())]
    for (low, high), at in ends.items():
        needed = run(ink, low + 1 + len(between[low, high]), high - 1)
        rising = row[at[0]].number == low
        place = next(i for i in at if row[i].number == (high if rising else low))
        while idle and needed:
            text = say("Move the joker between the {low} and the {high}.", low=low, high=high)
            moved = Mark("odd", None, idle.pop(), JOKER), Mark("ghost", None, place, JOKER)
            yield "gap", text, [JOKER], *moved
            needed = needed[1:]
        if needed:
            text = say_count(
                "This run jumps from {low} to {high}. It needs {tiles:a}.",
                "This run jumps from {low} to {high}. It needs {tiles}.",
                len(needed),
                low=low,
                high=high,
                tiles=needed,
            )
            ghosts = (Mark("ghost", None, place, t) for t in (needed if rising else needed[::-1]))
            yield "gap", text, [row[i] for i in at], *ghosts


def _jokers_out_of_place(row: Row, rules: Rules) -> _Finding:
    if right := reordered(row, rules):
        rest = [(i, row[:i] + row[i + 1 :]) for i, tile in enumerate(row) if tile == JOKER]
        for (i, others), place in product(rest, range(len(row))):
            if is_set((*others[:place], JOKER, *others[place:]), rules):
                text = say(
                    "The joker is in the wrong place. Move it: {tiles}.",
                    tiles=(*others[:place], JOKER, *others[place:]),
                )
                ghost = Mark("ghost", None, place + (place > i), JOKER)
                return "not-a-set", text, [JOKER], Mark("odd", None, i, JOKER), ghost
        text = say("With a joker, a run must lie in order: {tiles}.", tiles=right)
        return "not-a-set", text, row
    return "not-a-set", say("There is no place for the joker in this run."), [JOKER]

"""A play as hands follow it: the idea, then one stage for each finished set."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, is_run, is_set, readings
from rummyscan.solver.game.tiles import JOKER, Row, Tile, names
from rummyscan.solver.search.steps import Piece, Place, Step, set_name
from rummyscan.solver.text.words import Text, say, say_count

Pieces = tuple[Piece, ...]
LONG_MOVE = 4  # stages
_MOST_NAMED = 3  # tiles, in an idea


def _row(pieces: Iterable[Piece]) -> Row:
    return tuple(piece.tile for piece in pieces)


@dataclass(frozen=True)
class Stage:
    """Finishes the set `pieces`, as row `target`. Rows are numbered as in the steps.

    The one stage of a fix that only clears tiles away has the rack, or "aside", as its target.
    """

    text: Text
    target: Place
    pieces: Pieces
    sources: tuple[Place, ...]  # where each piece lies as the stage begins
    set_aside: Pieces  # what leaves the row, to be used in a later stage
    rows: tuple[Pieces, ...]  # afterwards

    def to_json(self) -> dict[str, Any]:
        """The stage as JSON.

        `origin` is a tile's row and index before the first stage, and null for the rack's.
        """
        return {
            "text": str(self.text),
            "to": self.target,
            "tiles": [
                {"tile": str(piece.tile), "from": source, "origin": piece.origin}
                for piece, source in zip(self.pieces, self.sources, strict=True)
            ],
            "set_aside": [{"tile": str(p.tile), "origin": p.origin} for p in self.set_aside],
            "rows": [names(_row(row)) for row in self.rows],
        }


@dataclass(frozen=True)
class Plan:
    """A change to the table, as an idea and its stages.

    A plan of one stage has no `idea`. `about` are the rows that the idea means.
    """

    before: Sequence[Row]
    stages: tuple[Stage, ...] = ()
    idea: Text | None = None
    about: tuple[int, ...] = ()

    @property
    def sentences(self) -> list[Text]:
        return [*filter(None, [self.idea]), *(stage.text for stage in self.stages)]

    def to_json(self) -> dict[str, Any]:
        return {
            "idea": str(self.idea) if self.idea else None,
            "rows": [names(row) for row in self.before],
            "about": list(self.about),
            "stages": [stage.to_json() for stage in self.stages],
        }


def staged(before: Sequence[Row], steps: Sequence[Step], rules: Rules) -> Plan:
    """The same change as `steps`, gathered set by set."""
    if not steps:
        return Plan(before)
    table = _StageBuilder(before, steps[-1].rows, rules)
    table.clear_away([step for step in steps if not isinstance(step.target, int)])
    # The table is whole again after each cluster, and the hardest is met with the most time left.
    clusters = sorted(table.clusters(), key=len, reverse=True)
    for cluster in clusters:
        while waiting := [j for j in cluster if table.needs_a_stage(j)]:
            table.finish(min(waiting, key=table.mess))
    stages = tuple(table.stages)
    if len(stages) < 2 or not all(is_set(row, rules) for row in _lenders(before, stages).values()):
        return Plan(before, stages)
    main = [stage for stage in stages if stage.target in clusters[0]]
    lenders = _lenders(before, main) or _lenders(before, stages)
    return Plan(before, stages, _idea(before, stages, lenders, rules), tuple(lenders))


class _StageBuilder:
    """Makes the stages, and keeps the tiles as they lie from one to the next."""

    def __init__(self, before: Sequence[Row], goal: Sequence[Pieces], rules: Rules) -> None:
        self.goal, self.rules = goal, rules
        self.rows = [
            tuple(Piece(t, (i, k)) for k, t in enumerate(row)) for i, row in enumerate(before)
        ]
        self.rows += [()] * (len(goal) - len(before))
        self.stages: list[Stage] = []

    def clear_away(self, steps: Sequence[Step]) -> None:
        if pieces := tuple(piece for step in steps for piece in step.pieces):
            if steps[0].target == "rack":
                text = say("Take {tiles} back to the rack.", tiles=_row(pieces))
            else:
                text = say("Set {tiles} aside.", tiles=_row(pieces))
            sources = tuple(map(self._place, pieces))
            self.rows = self._without(pieces)
            self.stages.append(Stage(text, steps[0].target, pieces, sources, (), tuple(self.rows)))

    def clusters(self) -> list[list[int]]:
        """The groups of rows that pass tiles among themselves, and to no others."""
        clusters: list[set[int]] = []
        for j, pieces in enumerate(self.goal):
            tied = {j} | {piece.origin[0] for piece in pieces if piece.origin}
            clusters = [k for k in clusters if not k & tied] + [
                tied.union(*(k for k in clusters if k & tied))
            ]
        return sorted(map(sorted, clusters))

    def needs_a_stage(self, j: int) -> bool:
        """Whether a row needs a stage of its own.

        A set that only lends tiles is finished by the stages that take them.
        """
        lying = tuple(piece for piece in self.rows[j] if piece in self.goal[j])
        ways = set(readings(_row(self.goal[j]), self.rules))
        return len(lying) < len(self.goal[j]) or not ways <= set(readings(_row(lying), self.rules))

    def mess(self, j: int) -> tuple[int, int, int]:
        """What finishing a row now would leave lying about."""
        rest = [row for i, row in enumerate(self._without(self.goal[j])) if row and i != j]
        # A joker is freed by a swap, and not pulled out of its set.
        pulled = sum(
            piece.tile == JOKER and isinstance(at := self._place(piece), int) and at != j
            for piece in self.goal[j]
        )
        aside = sum(piece.tile != JOKER for piece in self._leaving(j))
        return aside, pulled, sum(not is_set(_row(row), self.rules) for row in rest)

    def finish(self, j: int) -> None:
        pieces, leaving = self.goal[j], self._leaving(j)
        sources = tuple(map(self._place, pieces))
        text = self._sentence(j, sources, _row(leaving))
        self.rows = self._without(pieces)
        self.rows[j] = pieces
        self.stages.append(Stage(text, j, pieces, sources, leaving, tuple(self.rows)))

    def _leaving(self, j: int) -> Pieces:
        return tuple(piece for piece in self.rows[j] if piece not in self.goal[j])

    def _without(self, pieces: Pieces) -> list[Pieces]:
        return [tuple(piece for piece in row if piece not in pieces) for row in self.rows]

    def _place(self, piece: Piece) -> Place:
        at = next((i for i, row in enumerate(self.rows) if piece in row), None)
        return at if at is not None else "aside" if piece.origin else "rack"

    def _name(self, i: int) -> Text:
        return set_name(_row(self.rows[i]), map(_row, self.rows), self.rules)

    def _sentence(self, j: int, sources: Sequence[Place], leaving: Row) -> Text:
        finished = _row(self.goal[j])
        handfuls: dict[Place | None, Row] = defaultdict(tuple)  # None holds the leftovers
        for tile, at in sorted(zip(finished, sources, strict=True), key=lambda p: p[1] == "rack"):
            if at != j:
                handfuls[None if self._is_leftover(tile, at) else at] += (tile,)
        if not handfuls:
            return say("Put these in this order: {tiles}.", tiles=finished)
        (first, tiles), *others = handfuls.items()
        from_rack = first == "rack"
        parts = reduce(
            lambda a, b: say("{first}; {then}", first=a, then=b),
            (self._handful(some, place) for place, some in handfuls.items()),
        )
        if not self.rows[j]:
            if from_rack:
                return say("Lay a new set: {tiles}.", tiles=tiles)
            if not others and isinstance(first, int) and len(tiles) < len(self.rows[first]):
                return say("Split {set}: slide {tiles} away.", set=self._name(first), tiles=tiles)
            if _is_a_run(finished, self.rules):
                return say("Make a run with {parts}.", parts=parts)
            return say("Make a group with {parts}.", parts=parts)
        name = self._name(j)
        if from_rack and leaving == (JOKER,) and len(tiles) == 1:
            return say("Swap {tile} for the joker in {set}.", tile=tiles[0], set=name)
        if leaving:
            return say(
                "Take {tiles} out of {set}, and put in {parts}.",
                tiles=leaving,
                set=name,
                parts=parts,
            )
        if from_rack:
            return say("Add {tiles} to {set}.", tiles=tiles, set=name)
        return say("To {set}, add {parts}.", set=name, parts=parts)

    def _is_leftover(self, tile: Tile, place: Place) -> bool:
        """Whether a tile is in a row too short for a set, and in no other such row.

        It then needs no address.
        """
        short = [i for i, row in enumerate(self.rows) if len(row) < SHORTEST_SET]
        return [i for i in short if tile in _row(self.rows[i])] == [place]

    def _handful(self, tiles: Row, place: Place | None) -> Text:
        if place == "rack":
            return say("{tiles} from your rack", tiles=tiles)
        if place == "aside":
            return say("{tiles}, taken out before", tiles=tiles)
        if place is None:
            return say("{tiles} from the leftovers", tiles=tiles)
        return say("{tiles} from {set}", tiles=tiles, set=self._name(place))


def _is_a_run(row: Row, rules: Rules) -> bool:
    return any(map(is_run, readings(row, rules)))


def _taken(stage: Stage) -> Pieces:
    """The tiles that come from another row of the table."""
    return tuple(p for p in stage.pieces if p.origin and p.origin[0] != stage.target)


def _lenders(before: Sequence[Row], stages: Iterable[Stage]) -> dict[int, Row]:
    rows = {piece.origin[0] for stage in stages for piece in _taken(stage) if piece.origin}
    return {i: before[i] for i in sorted(rows)}


def _idea(
    before: Sequence[Row], stages: Sequence[Stage], lenders: dict[int, Row], rules: Rules
) -> Text | None:
    if not all(isinstance(stage.target, int) for stage in stages):
        return None
    if not lenders:
        new = [stage for stage in stages if not any(piece.origin for piece in stage.pieces)]
        if len(new) == len(stages):
            return say("Lay {count} new sets from your rack.", count=len(new))
        return say("Lay your tiles without taking any set apart.")
    takers = [s for s in stages if any(p.origin and p.origin[0] in lenders for p in _taken(s))]
    taken = _row(piece for stage in takers for piece in _taken(stage))
    were_runs = {_is_a_run(row, rules) for row in lenders.values()}
    are_runs = {_is_a_run(_row(stage.pieces), rules) for stage in takers}
    count = len(lenders)
    if set(taken) == {JOKER}:
        return say_count(
            "Free the joker, and use it in another set.",
            "Free the jokers, and use them in other sets.",
            len(taken),
        )
    if count > 1 and len(taken) > count and len(were_runs) == 1 and not were_runs & are_runs:
        if True in were_runs:
            return say("Turn these {count} runs into groups.", count=count)
        return say("Turn these {count} groups into runs.", count=count)
    if len(taken) <= min(count + 1, _MOST_NAMED):
        return say("Borrow {tiles} from the table, to go with your own.", tiles=taken)
    if count == 1:
        name = set_name(next(iter(lenders.values())), before, rules)
        return say("Break up {set}, to make room for your tiles.", set=name)
    return say("Rebuild these {count} sets around your tiles.", count=count)

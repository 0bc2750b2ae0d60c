"""The way from one table to another, as things that hands do."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_run, is_set, joker_faces, readings
from rummyscan.solver.game.tiles import JOKER, Row, Table, Tile, names
from rummyscan.solver.search.program import Program, total
from rummyscan.solver.text.errors import SolverError
from rummyscan.solver.text.words import Text, say

# A row's number, counting from 0; the rack; or the spot for a freed joker and for spare tiles.
Place = int | Literal["rack", "aside"]


@dataclass(frozen=True)
class Piece:
    """One physical tile. `origin` is its row and index before the first step, or None."""

    tile: Tile
    origin: tuple[int, int] | None
    serial: int = 0  # tells two copies on the rack apart


@dataclass(frozen=True)
class Step:
    """Move `tiles` from `source` to `target`. A swap also sets that row's joker aside."""

    kind: str
    text: str
    pieces: tuple[Piece, ...]
    source: Place
    target: Place
    rows: tuple[tuple[Piece, ...], ...]  # afterwards; an emptied row keeps its number

    @property
    def tiles(self) -> Row:
        return tuple(piece.tile for piece in self.pieces)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.text,
            "tiles": names(self.tiles),
            "from": self.source,
            "to": self.target,
        }


def tiles_moved(steps: Iterable[Step]) -> int:
    """How many tiles that were on the table are picked up."""
    return len({p for step in steps if step.kind != "reorder" for p in step.pieces if p.origin})


def set_name(row: Row, table: Iterable[Row], rules: Rules) -> Text:
    """A name that fits no other set on the table, unless one with the very same tiles."""
    name = _short_name(row, rules)
    others = (other for other in table if not set(other).isdisjoint(row) and set(other) != set(row))
    if any(_short_name(other, rules) == name for other in others):
        return say("the row with {tiles}", tiles=row)
    return name


def _short_name(row: Row, rules: Rules) -> Text:
    ways = readings(row, rules)
    if not ways:
        return say("the row with {tiles}", tiles=row[:2])
    low, high = min(ways[0]), max(ways[0])
    if is_run(ways[0]):
        return say("the {ink} run {low}–{high}", ink=low.ink, low=low.number, high=high.number)
    return say("the group of {number}s", number=low.number)


def _staying(old: Row, new: Row, rules: Rules) -> dict[int, int]:
    """For each place in `new` that a tile of `old` fills without moving, that tile's index."""
    jokers = min(old.count(JOKER), new.count(JOKER))
    if jokers and (ways := readings(old, rules)):
        jokers = max(
            (
                len(joker_faces(old, was) & joker_faces(new, now))
                for was in ways
                for now in readings(new, rules)
            ),
            default=jokers,
        )
    stay: dict[int, int] = {}
    for place, tile in enumerate(new):
        index = next((i for i, t in enumerate(old) if t == tile and i not in stay.values()), None)
        if index is not None and (tile != JOKER or jokers > 0):
            stay[place] = index
            jokers -= tile == JOKER
    return stay


def _can_become(old: Row, new: Row, rules: Rules) -> bool:
    """Whether an old row can count as growing into a new one.

    A run stays a run of its ink, and a group a group of its number; else it is taken apart.
    """
    was, now = readings(old, rules), readings(new, rules)
    return not was or not now or any(is_run(a) == is_run(b) for a in was for b in now)


def _pair_rows(before: Sequence[Row], after: Sequence[Row], rules: Rules) -> dict[int, int]:
    """Which new set each old row becomes, so that the most tiles stay where they are."""
    pairs: dict[int, int] = {}
    unpaired = dict(enumerate(after))
    for i, old in enumerate(before):
        tiles = set(old)
        for j, new in unpaired.items():
            if len(new) == len(old) and tiles == set(new) and _is_same(old, new, rules):
                pairs[i] = j
                del unpaired[j]
                break
    # A whole set outweighs any part of one, so that no step breaks a set for nothing.
    overlaps = {
        (i, j): 4 * count + (count == len(old))
        for i, old in enumerate(before)
        if i not in pairs
        for j, new in unpaired.items()
        if not set(old).isdisjoint(new)
        and _can_become(old, new, rules)
        and (count := len(_staying(old, new, rules)))
    }
    favourites = dict(sorted(overlaps, key=overlaps.__getitem__))
    if len(set(favourites.values())) == len(favourites):
        return pairs | favourites
    program = Program()
    options = {pair: program.variable(1, gain) for pair, gain in overlaps.items()}
    for side in (0, 1):
        for row in sorted({pair[side] for pair in options}):
            program.require(total(x for pair, x in options.items() if pair[side] == row), high=1)
    values = program.solve(math.inf).values
    if values is None:
        raise SolverError("rows could not be paired")
    return pairs | {i: j for (i, j), x in options.items() if values[x]}


def _is_same(old: Row, new: Row, rules: Rules) -> bool:
    return old == new or len(_staying(old, new, rules)) == len(old)


def aligned(before: Sequence[Row], after: Sequence[Row], rules: Rules) -> list[Row]:
    """`after`, with each set in the place of the row it grew from; () where a row is gone."""
    pairs = _pair_rows(before, after, rules)
    rows = [after[pairs[i]] if i in pairs else () for i in range(len(before))]
    for i, old in enumerate(before):
        # A group's order means nothing, so leave its tiles as they lay.
        if (ways := readings(rows[i], rules)) and not is_run(ways[0]):
            rows[i] = tuple(sorted(rows[i], key=lambda t: old.index(t) if t in old else len(old)))
    return rows + [row for j, row in enumerate(after) if j not in pairs.values()]


def plan(
    before: Sequence[Row], goal: Sequence[Row], rules: Rules, spares_to: Place = "rack"
) -> tuple[Step, ...]:
    """Steps to a `goal` made by `aligned`. Tiles come from the rack as needed."""
    return _StepPlanner(before, goal, rules).work(spares_to)


def way_to(
    before: Table, after: Sequence[Row], rules: Rules, spares_to: Place = "rack"
) -> tuple[Table, tuple[Step, ...]]:
    goal = aligned(before, after, rules)
    return Table(filter(None, goal)), plan(before, goal, rules, spares_to)


class _StepPlanner:
    """Works out the steps to a goal, keeping track of where each physical tile lies."""

    def __init__(self, before: Sequence[Row], goal: Sequence[Row], rules: Rules) -> None:
        self.before, self.rules = before, rules
        self.rows = [[Piece(t, (i, k)) for k, t in enumerate(row)] for i, row in enumerate(before)]
        self.where: dict[Piece, Place] = {p: i for i, row in enumerate(self.rows) for p in row}
        self.steps: list[Step] = []
        self.known_as = list(before)  # each old row, as it lay when it was last a set
        self.goal = self._choose_pieces(goal)

    def _choose_pieces(self, goal: Sequence[Row]) -> list[list[Piece]]:
        """Decide which physical tile fills each place of the goal."""
        chosen: list[dict[int, Piece]] = [{} for _ in goal]
        for i, old in enumerate(self.before):
            chosen[i] = {p: self.rows[i][k] for p, k in _staying(old, goal[i], self.rules).items()}
        self.staying = {piece for places in chosen for piece in places.values()}
        loose = [[piece for piece in row if piece not in self.staying] for row in self.rows]
        # The biggest handful from one row goes first, which keeps the halves of a split whole.
        while any(loose):
            offers = [
                (self._handful(spare, goal[j], chosen[j]), spare, j)
                for spare in loose
                if spare
                for j in range(len(goal))
                if len(chosen[j]) < len(goal[j])
            ]
            handful, spare, j = max(offers, key=lambda offer: len(offer[0]), default=({}, [], 0))
            if not handful:
                break
            chosen[j] |= handful
            spare[:] = [piece for piece in spare if piece not in handful.values()]
        self.unwanted = loose
        for j, row in enumerate(goal):
            for place in set(range(len(row))) - chosen[j].keys():
                chosen[j][place] = Piece(row[place], None, len(self.where))
                self.where[chosen[j][place]] = "rack"
        return [[places[place] for place in sorted(places)] for places in chosen]

    @staticmethod
    def _handful(spare: list[Piece], row: Row, filled: dict[int, Piece]) -> dict[int, Piece]:
        left, handful = list(spare), {}
        for place, tile in enumerate(row):
            if place not in filled and (piece := next((p for p in left if p.tile == tile), None)):
                handful[place] = piece
                left.remove(piece)
        return handful

    def work(self, spares_to: Place) -> tuple[Step, ...]:
        for pieces in filter(None, self.unwanted):
            tiles = [piece.tile for piece in pieces]
            if spares_to == "rack":
                kind, text = "take-back", say("Take {tiles} back to the rack.", tiles=tiles)
            else:
                kind, text = "set-aside", say("Set {tiles} aside.", tiles=tiles)
            self._do(kind, text, pieces, spares_to)
        for i in range(len(self.before)):
            self._swap_jokers(i)
        waiting = list(range(len(self.goal)))
        while waiting:
            # A row gives its tiles away before it gets any, unless two wait on each other.
            j = min(waiting, key=self._has_tiles_to_give)
            waiting.remove(j)
            self._complete(j)
        return tuple(self.steps)

    def _has_tiles_to_give(self, j: int) -> bool:
        return j < len(self.rows) and not set(self.rows[j]) <= set(self.goal[j])

    def _name(self, place: Place) -> Text:
        if isinstance(place, int) and place < len(self.before):
            row = self.known_as[place]
            # A broken row goes by tiles that will still be there.
            staying = tuple(piece.tile for piece in self.rows[place] if piece in self.staying)
            if not readings(row, self.rules) and staying:
                return _short_name(staying[:2], self.rules)
            lying = (tuple(p.tile for p in r) for i, r in enumerate(self.rows) if i != place)
            return set_name(row, lying, self.rules)
        return say("the new set")

    def _swap_jokers(self, i: int) -> None:
        old = self.before[i]
        faces = {face for way in readings(old, self.rules) for face in joker_faces(old, way)}
        jokers = [p for p in self.rows[i] if p.tile == JOKER and p not in self.staying]
        stand_ins = [p for p in self.goal[i] if p.tile in faces and p not in self.staying]
        for joker, piece in zip(jokers, stand_ins, strict=False):
            text = say("Swap {tile} for the joker in {set}.", tile=piece.tile, set=self._name(i))
            self.rows[i].remove(joker)
            self.where[joker] = "aside"
            self._do("swap-joker", text, [piece], i)

    def _complete(self, j: int) -> None:
        arriving: dict[Place, list[Piece]] = defaultdict(list)
        for piece in self.goal[j]:
            if self.where[piece] != j:
                arriving[self.where[piece]].append(piece)
        for source, pieces in sorted(arriving.items(), key=lambda item: -len(item[1])):
            self._bring(pieces, source, j)
        if j < len(self.before) and not any(step.target == j for step in self.steps):
            lying = tuple(piece.tile for piece in self.rows[j] if piece in self.goal[j])
            wanted = tuple(piece.tile for piece in self.goal[j])
            if not set(readings(wanted, self.rules)) <= set(readings(lying, self.rules)):
                text = say("Put these in this order: {tiles}.", tiles=wanted)
                self._do("reorder", text, self.goal[j], j)

    def _bring(self, pieces: list[Piece], source: Place, j: int) -> None:
        tiles, is_new = [piece.tile for piece in pieces], j == len(self.rows)
        old, new = self._name(source), self._name(j)
        if source == "rack" and len(pieces) == len(self.goal[j]):
            kind, text = "new-set", say("Lay a new set: {tiles}.", tiles=tiles)
        elif is_new and isinstance(source, int) and len(pieces) > 1:
            kind, text = "split", say("Split {set}: slide {tiles} away.", set=old, tiles=tiles)
        elif is_new and isinstance(source, int):
            kind = "move"
            text = say("Take {tiles} out of {set} to start a new set.", tiles=tiles, set=old)
        elif is_new:
            kind, text = "new-set", say("Start a new set with {tiles}.", tiles=tiles)
        elif source == "rack":
            kind, text = "add", say("Add {tiles} to {set}.", tiles=tiles, set=new)
        elif source == "aside":
            kind, text = "move", say("Put the freed joker in {set}.", set=new)
        else:
            kind = "move"
            text = say("Move {tiles} from {old} to {new}.", tiles=tiles, old=old, new=new)
        self._do(kind, text, pieces, j)

    def _do(self, kind: str, text: Text, pieces: list[Piece], target: Place) -> None:
        source = self.where[pieces[0]]
        if isinstance(source, int):
            self.rows[source] = [piece for piece in self.rows[source] if piece not in pieces]
        self.where |= dict.fromkeys(pieces, target)
        if isinstance(target, int):
            if target == len(self.rows):
                self.rows.append([])
            goal, leaving = self.goal[target], self.rows[target]
            self.rows[target] = [piece for piece in goal if self.where[piece] == target]
            self.rows[target] += [piece for piece in leaving if piece not in goal]
        for i in (source, target):
            if isinstance(i, int) and i < len(self.before):
                row = tuple(piece.tile for piece in self.rows[i])
                self.known_as[i] = row if is_set(row, self.rules) else self.known_as[i]
        rows = tuple(map(tuple, self.rows))
        self.steps.append(Step(kind, str(text), tuple(pieces), source, target, rows))

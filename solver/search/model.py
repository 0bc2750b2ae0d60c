"""A turn as an integer program: which sets to leave on the table.

After Den Hertog and Hulshof, "Solving Rummikub Problems by Integer Linear Programming"
(2006), but with jokers as wildcards, so that no column is needed for each place of one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rummyscan.solver.game.jokers import lengthens
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, SetReading, every_set, joker_faces, readings
from rummyscan.solver.game.tiles import JOKER, Row, Table, Tile, in_order
from rummyscan.solver.search.program import Program, Terms, total

NOTHING: SetReading = frozenset()


@dataclass(frozen=True)
class Problem:
    """What the search is asked: a position in which every row of `table` is a set."""

    table: Table
    rack: Row
    rules: Rules
    opening: bool = False

    @property
    def may_use_table(self) -> bool:
        return not self.opening or self.rules.play_on_after_opening


class Column(NamedTuple):
    """A set that may be laid. Faces neither `real` nor `by_joker` may be either."""

    faces: SetReading
    real: SetReading = NOTHING
    by_joker: SetReading = NOTHING
    home: int | None = None  # the row that it carries on; a row carries on as one set at most
    gain: int = 0


@dataclass
class Stock:
    """Tiles, and the sets that they may make. An opening has its own, apart from the table's."""

    needed: Counter[Tile]
    columns: dict[int, Column] = field(default_factory=dict)
    played: dict[Tile, int] = field(default_factory=dict)  # rack tiles used
    wild: dict[Tile, int] = field(default_factory=dict)  # loose jokers standing for each face


class Model:
    """The integer program of one turn. `homes` are sets worth a gain for leaving tiles in place.

    With `exact_new_sets` it also holds the children's rule that a freed joker starts a new set.
    That is large, and seldom changes the answer, so it is not tried first.
    """

    def __init__(self, problem: Problem, homes: Iterable[Column], *, exact_new_sets: bool) -> None:
        self.problem, self.program = problem, Program()
        self.stocks: list[Stock] = []
        self._rack = Counter(problem.rack)
        self._exact = exact_new_sets
        if problem.may_use_table:
            self._add_stock(problem.table.tiles, homes)
        if problem.opening:
            stock = self._add_stock(Counter(), () if problem.may_use_table else homes)
            worth = {x: sum(face.number for face in c.faces) for x, c in stock.columns.items()}
            self.program.require(worth, low=max(1, problem.rules.opening_points))
        if len(self.stocks) > 1:
            for tile, held in self._rack.items():
                self.program.require(self.played(tile), high=held)
        if problem.may_use_table and problem.rules.joker_rule != "free":
            self._require_swaps()

    def played(self, tile: Tile | None = None) -> Terms:
        """How many copies of the tile leave the rack; or how many tiles in all."""
        return total(y for p in self.stocks for t, y in p.played.items() if tile in (None, t))

    def kept(self) -> Terms:
        """How many rows carry on with all their tiles in place."""
        return total(
            x
            for x, column in self.stocks[0].columns.items()
            if column.home is not None
            and len(column.real) + len(column.by_joker) == len(self.problem.table[column.home])
        )

    def reward(self, terms: Terms, gain: int) -> None:
        for variable, coefficient in terms.items():
            self.program.gains[variable] += gain * coefficient

    def _add_stock(self, needed: Counter[Tile], homes: Iterable[Column]) -> Stock:
        program, rules, stock = self.program, self.problem.rules, Stock(needed)
        at_hand = needed + self._rack
        jokers = at_hand.pop(JOKER, 0)
        present = frozenset(at_hand)
        # A longer run is two short ones, unless that could leave a set of only jokers.
        longest = rules.highest if self._exact or jokers >= SHORTEST_SET else 2 * SHORTEST_SET - 1
        uses: dict[Tile, Terms] = defaultdict(dict)
        by_home: dict[int, list[int]] = defaultdict(list)
        joker_uses: Terms = {}
        for column in [*homes, *map(Column, every_set(rules.inks, rules.highest, longest))]:
            shown = column.faces - column.by_joker if column.by_joker else column.faces
            if len(shown - present) + len(column.by_joker) > jokers:
                continue
            x = program.variable(rules.copies + jokers if column.home is None else 1, column.gain)
            stock.columns[x] = column
            for face in shown:
                uses[face][x] = 1
            if column.home is not None:
                by_home[column.home].append(x)
            if column.by_joker:
                joker_uses[x] = len(column.by_joker)
        for options in by_home.values():
            if len(options) > 1:
                program.require(total(options), high=1)

        # Each face is shown by the table's tiles, all of them, and by rack tiles and jokers.
        # Settling what is played, then what jokers stand for, leaves little to branch on.
        for face in in_order(uses.keys() | needed.keys() - {JOKER}):
            if face in self._rack:
                stock.played[face] = program.variable(self._rack[face], priority=2)
                uses[face][stock.played[face]] = -1
            if jokers:
                stock.wild[face] = program.variable(jokers, priority=1)
                uses[face][stock.wild[face]], joker_uses[stock.wild[face]] = -1, 1
            program.require(uses[face], needed[face], needed[face])
        if JOKER in self._rack:
            stock.played[JOKER] = program.variable(self._rack[JOKER], priority=2)
            joker_uses[stock.played[JOKER]] = -1
        if jokers:
            program.require(joker_uses, needed[JOKER], needed[JOKER])
            self._require_real_tiles(stock, every_set_needs_one=jokers >= SHORTEST_SET)
        self.stocks.append(stock)
        return stock

    def _require_real_tiles(self, stock: Stock, *, every_set_needs_one: bool) -> None:
        """Require that no wildcard takes the place of a tile that has to be a real one."""
        claims: dict[Tile, Terms] = defaultdict(dict)
        claimants: dict[Tile, set[int | None]] = defaultdict(set)
        for x, column in stock.columns.items():
            for face in column.real:
                claims[face][x] = 1
                claimants[face].add(column.home)
            if every_set_needs_one and not column.real:
                faces = in_order(column.faces - column.by_joker)
                anchors = {face: self.program.variable(self.problem.rules.copies) for face in faces}
                self.program.require({x: 1, **total(anchors.values(), -1)}, high=0)
                for face, anchor in anchors.items():
                    claims[face][anchor] = 1
        for face in in_order(claims):
            if every_set_needs_one or len(claimants[face]) > stock.needed[face]:
                supply = {stock.played[face]: -1} if face in stock.played else {}
                self.program.require(claims[face] | supply, high=stock.needed[face])

    def _require_swaps(self) -> None:
        """Require that whatever a joker stood for is still shown, by a rack tile or a joker."""
        if JOKER not in self.stocks[0].needed:
            return
        stood_for: dict[Tile, Terms] = defaultdict(dict)
        chosen: list[tuple[SetReading, int]] = []  # one reading of each row, as suits the player
        for row in self.problem.table:
            if JOKER in row or self._exact:
                ways = [
                    (way, self.program.variable(1)) for way in readings(row, self.problem.rules)
                ]
                self.program.require(total(z for _, z in ways), 1, 1)
                chosen += ways
                for way, z in ways:
                    for face in in_order(joker_faces(row, way)):
                        stood_for[face][z] = -1
        for face, before in stood_for.items():
            wild = total(stock.wild[face] for stock in self.stocks if face in stock.wild)
            fixed = total(x for x, c in self.stocks[0].columns.items() if face in c.by_joker)
            self.program.require(before | self.played(face) | wild | fixed, low=0)
        if self._exact:
            self._require_new_sets(chosen, stood_for)

    def _require_new_sets(
        self, chosen: Sequence[tuple[SetReading, int]], stood_for: dict[Tile, Terms]
    ) -> None:
        """Require the children's rule: a joker won from the table must go into a new set.

        Jokers are alike, so this counts them. A joker from the rack may make an old set longer, and
        one that still stands for its old tile has not been won. So the jokers that newly lengthen
        old sets may be no more than those laid from the rack.
        """
        program = self.program
        columns = {x: column for stock in self.stocks for x, column in stock.columns.items()}
        big = self.problem.rules.copies + self.problem.rules.jokers  # a set's most copies
        # First, the places that only make an old set longer: the 6 of 3 4 5 6, grown from 3 4 5.
        extra: dict[tuple[int, Tile], int] = {}
        for old, z in chosen:
            holders = [x for x, column in columns.items() if old <= column.faces]
            # A child may lay a second 3 4 5 from the rack. That one is new, however long it is,
            # so `copied` may be 1 only if more sets hold these tiles than did before.
            copied = program.variable(1)
            twins = total((other for way, other in chosen if way == old), -1)
            program.require(total(holders) | twins | {copied: -big - 1}, low=-big)
            for x in holders:
                for face in in_order(columns[x].faces - columns[x].real):
                    if lengthens(face, columns[x].faces, old):
                        if (x, face) not in extra:
                            extra[x, face] = program.variable(big)
                        # Each copy of the longer set has this place, unless the old set was
                        # copied, or its joker is read as another tile (`z` is 0).
                        program.require({extra[x, face]: 1, x: -1, copied: big, z: -big}, low=-big)
        # Then, for each tile, how many of those places a joker has to fill. Numbered tiles
        # take them first, which suits the child, unless a set that is kept has a claim on them.
        misplaced = []
        for face in in_order({face for _, face in extra}):
            jokers: Terms = {}
            for stock in self.stocks:
                places = {x: extra[x, face] for x in stock.columns if (x, face) in extra}
                loose = [place for x, place in places.items() if face not in columns[x].by_joker]
                taken = [x for x, column in stock.columns.items() if face in column.real]
                supply = {stock.played[face]: -1} if face in stock.played else {}
                short = program.variable(big)  # places left when the real tiles run out
                program.require(
                    total(loose + taken) | supply | {short: -1}, high=stock.needed[face]
                )
                jokers |= total([short, *(p for p in places.values() if p not in loose)])
            # A joker that stood for this very tile before the turn is let off.
            misplaced.append(program.variable(big))
            program.require(jokers | stood_for.get(face, {}) | {misplaced[-1]: -1}, high=0)
        # Whichever jokers are left over must have come from the rack.
        program.require(total(misplaced) | total(self.played(JOKER), -1), high=0)

"""The referee: a verdict, the smallest fix, and the penalty."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice, product
from typing import Any, Literal

from rummyscan.solver.game import explain
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_run, is_set, readings, tidied
from rummyscan.solver.game.tiles import JOKER, Row, Table, Tile
from rummyscan.solver.referee.doubts import Doubt, Part, reread
from rummyscan.solver.referee.faults import Fault
from rummyscan.solver.referee.mending import nearest_play, restore
from rummyscan.solver.referee.more import what_more
from rummyscan.solver.referee.turn_faults import table_faults, turn_faults
from rummyscan.solver.search.model import Problem
from rummyscan.solver.search.plays import Position
from rummyscan.solver.search.steps import Step, way_to
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, worded

_FIX_SECONDS = 2.0
_MOST_REREADINGS = 300


@dataclass(frozen=True)
class Attempt:
    """A table to check; with `after`, a turn. `rack` is the player's before that turn."""

    table: Table
    after: Table | None
    rack: Row | None
    rules: Rules
    opening: bool = False

    def __post_init__(self) -> None:
        if self.after is None and (self.rack is not None or self.opening):
            raise InputError(
                say(
                    "A rack or an opening belongs to a turn; "
                    "also give the table after it (--after)."
                )
            )

    def faults(self) -> list[Fault]:
        self.rules.check_box([*self.table.tiles.elements(), *(self.rack or ())])
        if self.after is None:
            return table_faults(self.table, self.rules)
        self.rules.check_box(self.after.tiles.elements())
        return turn_faults(self.table, self.after, self.rack, self.rules, self.opening)

    def causes(self, fault: Fault) -> bool:
        """Whether the fault is this turn's, and not that of a row which lay there before."""
        after = self.table if self.after is None else self.after
        new = Counter(after) - Counter(self.table)  # the twin of an old row is new
        return not fault.tiles or any(s.row is None or after[s.row] in new for s in fault.tiles)


@dataclass(frozen=True)
class Verdict:
    """What the referee makes of an attempt."""

    verdict: Literal["legal", "illegal", "unsure"]
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    fix: tuple[Step, ...] = ()
    penalty: int = 0
    questions: tuple[Doubt, ...] = ()

    @property
    def legal(self) -> bool:
        return self.verdict == "legal"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "faults": [fault.to_json() for fault in self.faults],
            "notes": list(self.notes),
            "fix": [step.to_json() for step in self.fix],
            "penalty": self.penalty,
            "questions": [doubt.to_json() for doubt in self.questions],
        }


def judge(
    attempt: Attempt, doubts: Sequence[Doubt] = (), *, tell_more: bool = False, mend: bool = True
) -> Verdict:
    """`tell_more` says whether more tiles could have gone down, and `mend` searches for a fix."""
    if questions := _deciding(attempt, doubts):
        return Verdict("unsure", notes=worded(d.question for d in questions), questions=questions)
    faults = tuple(attempt.faults())
    notes = list(notes_on(attempt))
    if not faults:
        return Verdict("legal", notes=worded([*notes, *(_more(attempt) if tell_more else ())]))
    penalty = attempt.rules.mistake_penalty if any(_is_a_misplay(f, attempt) for f in faults) else 0
    notes += [explain.penalty(penalty)] if penalty else []
    fix = smallest_fix(attempt) if mend else ()
    return Verdict("illegal", faults, worded(notes), fix, penalty)


def _is_a_misplay(fault: Fault, attempt: Attempt) -> bool:
    """Playing nothing is a reason to draw, and a row that was wrong before is not this player's."""
    if attempt.after is None or fault.code == "nothing-played" or fault.only_needs_a_space:
        return False
    return attempt.causes(fault)


def _is_legal(attempt: Attempt) -> bool | None:
    try:
        return not attempt.faults()
    except InputError:
        return None


def _deciding(attempt: Attempt, doubts: Sequence[Doubt]) -> tuple[Doubt, ...]:
    """The doubtful tiles whose other readings, one or a few at a time, change the verdict."""
    as_read = _is_legal(attempt) if doubts else None
    # A tile with no other reading lies beside one that could not be seen, which might mend its row.
    if not as_read and (blind := tuple(doubt for doubt in doubts if not doubt.others)):
        return blind
    trials = (
        (some, tiles)
        for size in range(1, len(doubts) + 1)
        for some in combinations(doubts, size)
        for tiles in product(*(doubt.others for doubt in some))
    )
    deciding: dict[Doubt, None] = {}
    for some, tiles in islice(trials, _MOST_REREADINGS):
        if len(some) > 1 and deciding:
            break
        if _is_legal(_reread(attempt, some, tiles)) not in (as_read, None):
            deciding |= dict.fromkeys(some)
    # With too many doubts to try them all, blame nobody.
    untried = not deciding and not as_read and next(trials, None)
    return tuple(doubts if untried else deciding)


def _reread(attempt: Attempt, doubts: Sequence[Doubt], tiles: Sequence[Tile | None]) -> Attempt:
    def again(part: Part, rows: Sequence[Row]) -> Table:
        readings = zip(doubts, tiles, strict=True)
        return reread(rows, ((doubt, tile) for doubt, tile in readings if doubt.part == part))

    return replace(
        attempt,
        table=again("table", attempt.table),
        after=attempt.after and again("after", attempt.after),
        rack=attempt.rack and tuple(chain(*again("rack", [attempt.rack]))),
    )


def notes_on(attempt: Attempt) -> Iterator[Text]:
    for row in attempt.table if attempt.after is None else attempt.after:
        ways = readings(row, attempt.rules)
        neat = tidied(row, attempt.rules)
        if ways and is_run(ways[0]) and JOKER not in row and row not in (neat, neat[::-1]):
            yield say("This run counts, but it is easier to read in order: {tiles}.", tiles=neat)
    if attempt.after is not None:
        for row in attempt.table:
            if not is_set(row, attempt.rules):
                yield say("The row with {tiles} was not a set before this turn either.", tiles=row)


def _more(attempt: Attempt) -> Iterator[Text]:
    if attempt.after is None or attempt.rack is None:
        yield say("Give the rack too, to hear whether more tiles could have gone down.")
        return
    position = Position(attempt.table, attempt.rack, attempt.rules, attempt.opening)
    yield what_more(position, attempt.after.tiles - attempt.table.tiles)


def smallest_fix(attempt: Attempt) -> tuple[Step, ...]:
    rules, after = attempt.rules, attempt.after
    if after is None or not all(is_set(row, rules) for row in attempt.table):
        return restore(attempt.table if after is None else after, rules, _FIX_SECONDS).steps
    undo = way_to(after, attempt.table, rules)[1]
    laid = after.tiles - attempt.table.tiles
    rack = tuple(laid.elements()) if attempt.rack is None else attempt.rack
    problem = Problem(attempt.table, rack, rules, attempt.opening and not rules.is_gin)
    sets = nearest_play(problem, after, _FIX_SECONDS) if laid else None
    if sets is None or replace(attempt, after=Table(sets)).faults():
        return undo
    fix = way_to(after, sets, rules)[1]
    # A fix that saves the turn is worth one move more than giving it up.
    return fix if _effort(fix) <= _effort(undo) + 1 else undo


def _effort(steps: Sequence[Step]) -> int:
    return Counter(p for s in steps if s.kind != "reorder" for p in s.pieces).total()

"""After a round: the turns on which a known rack could have laid more, as puzzles."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from rummyscan.solver.advice.turn import Advice, advise
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.sets import is_set, reordered, tidied
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.faults import Fault
from rummyscan.solver.referee.record import Record
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.round_state import Turn
from rummyscan.solver.referee.verdicts import Attempt
from rummyscan.solver.search.plays import Position
from rummyscan.solver.text.errors import InputError

MOST_MISSES = 3
_SECONDS = 8.0


@dataclass(frozen=True)
class Miss:
    """A turn in which more could have been laid, and the advice for it."""

    number: int  # of the turn, from 0
    turn: Turn
    advice: Advice

    @property
    def goal(self) -> int:
        """How many tiles solve the puzzle. For a child, any play does."""
        return 1 if self.advice.position.rules.is_for_children else len(self.advice.play.placed)

    @property
    def size(self) -> tuple[bool, int, int]:
        """A whole rack that could have gone down comes first, then tiles, then points."""
        position, placed, laid = self.advice.position, self.advice.play.placed, self.turn.laid
        value = position.rules.value
        return (
            len(placed) == len(position.rack),
            len(placed) - len(laid),
            value(placed) - value(laid),
        )


@dataclass(frozen=True)
class Misses:
    """The biggest misses of a round."""

    biggest: tuple[Miss, ...]
    thorough: bool  # every turn with a rack was searched to the end


def misses(record: Record) -> Misses:
    """A chance that was left for several turns is one miss, at its biggest."""
    deadline, rules = time.monotonic() + _SECONDS, record.rules
    found: list[Miss] = []
    thorough = True
    for number, (turn, rivals) in enumerate(() if rules.is_gin else _with_rivals(record)):
        if not turn.rack:
            continue
        if time.monotonic() > deadline:
            thorough = False
            break
        try:
            position = Position(turn.before, turn.rack, rules, turn.opening)
        except InputError:  # the rack was out of date: its tiles were on the table
            thorough = False
            continue
        miss = Miss(number, turn, advise(position, time_limit=_SECONDS / 4))
        thorough &= miss.advice.play.optimal
        is_short = miss.advice.play.placed and miss.goal > len(turn.laid)
        if is_short and not position.skipped_rows and not _was_to_win(turn, position, rivals):
            found.append(miss)
    biggest: list[Miss] = []
    for miss in sorted(found, key=lambda miss: miss.size, reverse=True):
        if len(biggest) < MOST_MISSES and not any(_repeats(miss, other) for other in biggest):
            biggest.append(miss)
    return Misses(tuple(biggest), thorough)


def _with_rivals(record: Record) -> Iterator[tuple[Turn, Rivals]]:
    """Each turn, and the others' counts as it began. A record with no rack needs no replay."""
    round_ = Round.deal(record.rules, record.players, timed=False)
    for turn in record.turns if any(turn.rack for turn in record.turns) else ():
        yield turn, Rivals.of(round_, turn.seat)
        table = None if turn.before == round_.state.table else str(turn.before)
        closing: dict[str, ev.Event] = {
            "played": ev.Played(turn.seat, str(turn.table), ask_if_out=True),
            "mistake": ev.Mistake(turn.seat, str(turn.table)),
            "late": ev.RanOutOfTime(turn.seat),
        }
        event = closing.get(turn.kind, ev.Drew(turn.seat))
        round_ = round_.replay([ev.Corrected(table, turn.seat), event])


def _was_to_win(turn: Turn, position: Position, rivals: Rivals) -> bool:
    """Whether the advice to win would have held back just as much."""
    if turn.kind in ("mistake", "late"):
        return False
    advice = advise(position, to_win=rivals, time_limit=_SECONDS / 4)
    return len(advice.play.placed) == len(turn.laid)


def _repeats(miss: Miss, bigger: Miss) -> bool:
    missed = set(miss.advice.play.placed) - set(miss.turn.laid)
    return miss.turn.seat == bigger.turn.seat and missed <= set(bigger.advice.play.placed)


@dataclass(frozen=True)
class Try:
    """A puzzle as it lies so far, with each row in the order that makes it a set, if one does."""

    table: Table
    sets: tuple[bool, ...]
    laid: int
    faults: tuple[Fault, ...]


def tried(position: Position, rows: Table) -> Try:
    rules = position.rules
    table = Table(
        row
        if row in position.table
        else tidied(row if is_set(row, rules) else reordered(row, rules) or row, rules)
        for row in rows
    )
    faults = Attempt(position.table, table, position.rack, rules, position.opening).faults()
    laid = (table.tiles - position.table.tiles).total()
    return Try(table, tuple(is_set(row, rules) for row in table), laid, tuple(faults))

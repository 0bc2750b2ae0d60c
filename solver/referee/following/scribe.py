"""Write a history's events into the round, and call out the turns that this changes."""

from collections.abc import Sequence

import msgspec

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import in_order
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.judging import rows
from rummyscan.solver.referee.following.prefixes import common_length
from rummyscan.solver.referee.following.remarks import one_fault
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.round_state import RoundState, Turn
from rummyscan.solver.referee.turn_faults import turn_faults


def _is_the_same(one: ev.Undoable, other: ev.Undoable) -> bool:
    """Whatever the order of the rows. A mistake may have been written as a draw."""
    if isinstance(one, ev.Mistake) and isinstance(other, ev.Drew):
        return one.seat == other.seat
    if isinstance(one, ev.Played | ev.Mistake) and isinstance(other, type(one)):
        same_seat = one.seat == other.seat
        return one == other or (
            same_seat and rows(parse_table(one.table)) == rows(parse_table(other.table))
        )
    return one == other


def in_common(one: Sequence[ev.Undoable], other: Sequence[ev.Undoable]) -> int:
    """How many events the two begin with alike."""
    return common_length(one, other, _is_the_same)


def are_the_same(one: Sequence[ev.Undoable], other: Sequence[ev.Undoable]) -> bool:
    return len(one) == len(other) == in_common(one, other)


def rewritten(
    round_: Round, undone: int, new: Sequence[ev.Undoable], sure: frozenset[int], at: float
) -> Round:
    """`sure` are the seats whose counts are right, so that only theirs can end the round."""
    for _ in range(undone):
        round_ = round_.undo(at)
    for event in new:
        round_ = trusting(round_, sure if event is new[-1] else frozenset(), None, at)
        round_ = round_.push(msgspec.structs.replace(event, at=at))
        if round_.state.over:
            break
    return round_


def trusting(round_: Round, sure: frozenset[int], maybe_out: int | None, at: float) -> Round:
    state = round_.state
    if state.over or (state.sure_seats, state.maybe_out) == (sure, maybe_out):
        return round_
    return round_.push(ev.Trusted(tuple(sorted(sure)), maybe_out, at=at))


def calls_between(old: RoundState, new: RoundState, at: float) -> list[Call]:
    def gist(turn: Turn) -> object:
        return turn.seat, turn.kind, rows(turn.table)

    same = common_length(old.turns, new.turns, lambda one, other: gist(one) == gist(other))
    gone, added = old.turns[same:], new.turns[same:]
    goes_on = (
        bool(gone and added and gone[0].laid and added[0].laid) and gone[0].seat == added[0].seat
    )
    calls = [Call("undo", at, turn.seat) for turn in reversed(gone[goes_on:])]
    for turn in added:
        if turn.kind == "played":
            told = gone[0].table if goes_on and turn is added[0] else turn.before
            laid = in_order((turn.table.tiles - told.tiles).elements())
            calls.append(Call("play", at, turn.seat, laid, turn.table))
        elif turn.kind == "mistake":
            faults = turn_faults(turn.before, turn.table, None, new.rules, turn.opening)
            faults = faults and [one_fault(turn.before, turn.table, faults, new.rules)]
            calls.append(
                Call("mistake", at, turn.seat, (), turn.table, tuple(faults), turn.penalty)
            )
        else:
            calls.append(Call("draw", at, turn.seat, penalty=turn.penalty))
    return calls + [Call("out", at, new.out)] * (new.out is not None)

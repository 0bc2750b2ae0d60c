"""A round: its rules, its players and its events. Everything else comes from replaying them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import LARGEST_TOTAL
from rummyscan.solver.game.sets import split_into_sets
from rummyscan.solver.game.tiles import Table, without
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.round_state import RoundState, after, dealt
from rummyscan.solver.referee.verdicts import Attempt, Verdict, judge
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say

MOST_EVENTS = 5000
_MISREAD = 2  # tiles that a photo may lose
_HALF_MADE = 7  # tiles that a wrong opening may leave outside any set


class TooManyTilesError(InputError):
    """A table has more new tiles than its player held, so turns must have been missed."""


@dataclass(frozen=True)
class Round:
    """One round, from the deal on. It is a value, so each method that changes it gives another."""

    start: RoundState
    players: tuple[str, ...]
    events: tuple[ev.Event, ...]
    state: RoundState
    revision: int  # counts the events that change whose turn it is, or what is legal in it

    @classmethod
    def deal(
        cls, rules: Rules, players: Sequence[str], starter: int = 0, *, timed: bool = True
    ) -> "Round":
        start = dealt(rules, len(players), starter, timed)
        return cls(start, tuple(players), (), start, 0)

    def replay(self, events: Iterable[ev.Event]) -> "Round":
        """The round with more events, which were accepted before and are not judged again."""
        new = tuple(events)
        revisions = sum(isinstance(each, ev.Undoable | ev.Repaired | ev.Undone) for each in new)
        state, revision = reduce(after, new, self.state), self.revision + revisions
        return replace(self, events=self.events + new, state=state, revision=revision)

    def after_events(self, count: int) -> "Round":
        """The round as it stood after only so many of its events."""
        return Round(self.start, self.players, (), self.start, 0).replay(self.events[:count])

    def push(self, event: ev.Event) -> "Round":
        """The round with one more event. An impossible one is refused; `done` judges tables."""
        self._refuse_impossible(event)
        return self.replay([event])

    @property
    def rules(self) -> Rules:
        return self.state.rules

    @property
    def starter(self) -> int:
        return self.state.turns[0].seat if self.state.turns else self.state.current

    def is_late(self, at: float) -> bool:
        return self.state.deadline is not None and at >= self.state.deadline

    def attempt(self, table: Table, seat: int | None = None) -> Attempt:
        """The turn that would leave this table. A rack may be stale, so it is never evidence."""
        opened = self.state.seats[self.check_seat(seat)].opened
        return Attempt(self.state.table, table, None, self.rules, not opened)

    def done(
        self,
        table: Table,
        at: float,
        *,
        seat: int | None = None,
        doubts: Sequence[Doubt] = (),
        ask_if_out: bool = False,
    ) -> tuple["Round", Verdict]:
        """Close a turn on the table as it lies. If the player may try again, nothing changes."""
        seat = self.check_seat(seat)
        self._refuse_if_over()
        attempt = self.attempt(table, seat)
        self._refuse_more_than_held(table, seat)
        verdict = judge(attempt, doubts, mend=False)
        if verdict.legal:
            return self.push(ev.Played(seat, str(table), ask_if_out, at=at)), verdict
        if verdict.penalty:
            return self.push(ev.Mistake(seat, str(table), at=at)), verdict
        if is_untouched(verdict) and seat == self.state.current and self.is_late(at):
            return self.draw(at), verdict
        return self, verdict

    def draw(self, at: float, *, seat: int | None = None, took_discard: bool = False) -> "Round":
        """Close a turn with nothing laid. After the deadline, that is running out of time."""
        seat = self.check_seat(seat)
        if seat == self.state.current and self.is_late(at):
            return self.push(ev.RanOutOfTime(seat, at=at))
        return self.push(ev.Drew(seat, took_discard, at=at))

    def passed_to(self, seat: int, at: float) -> "Round":
        """Make it this seat's turn. Those before it drew without saying so."""
        if self.check_seat(seat) == self.state.current:
            return self
        return self.push(ev.Drew((seat - 1) % len(self.players), at=at))

    def undo(self, at: float) -> "Round":
        return self.push(ev.Undone(at=at))

    def could_lead_to(self, table: Table) -> bool:
        """Whether these tiles could be this table some turns on. A rack could not."""
        known = self.state.table.tiles
        if (known - table.tiles).total() > max(_MISREAD, known.total() // 4):
            return False
        held = max(seat.tiles for seat in self.state.seats) + 1
        if self.state.exact and table.tiles.total() - known.total() > held:
            return False
        strays = sum(len(row) for row in table if not split_into_sets(row, self.rules))
        return bool(known) or strays <= max(_HALF_MADE, table.tiles.total() // 2)

    def check_seat(self, seat: int | None) -> int:
        """That seat, or else the one whose turn it is."""
        if seat is not None and seat not in range(len(self.players)):
            raise InputError(say("There is no such seat in this round; reload the page."))
        return self.state.current if seat is None else seat

    def _refuse_if_over(self) -> None:
        if self.state.over:
            raise InputError(say("This round is over; start the next one, or undo its last turn."))

    def _refuse_more_than_held(self, table: Table, seat: int) -> None:
        held, new = self.state.may_lay(seat), table.tiles.total() - self.state.table.tiles.total()
        if self.state.exact and new > held:
            raise TooManyTilesError(
                say(
                    "That table has {new} new tiles, and {name} held only {held}; "
                    "correct the table, or the count.",
                    new=new,
                    name=self.players[seat],
                    held=held,
                )
            )

    def _refuse_impossible(self, event: ev.Event) -> None:
        if (
            len(self.events) >= MOST_EVENTS
            and not self.state.over
            and not isinstance(event, ev.Ended)
        ):
            raise InputError(
                say("A round holds {most} turns and changes; end this one.", most=MOST_EVENTS)
            )
        for name in ("seat", "current", "out"):
            self.check_seat(getattr(event, name, None))
        if isinstance(event, ev.Undoable | ev.Repaired):
            self._refuse_if_over()
        match event:
            case ev.Undone() if not self.state.can_undo:
                raise InputError(say("Nothing has happened yet, so there is nothing to undo."))
            case ev.Played():
                self._refuse_more_than_held(parse_table(event.table), event.seat)
            case ev.Corrected():
                self._refuse_wrong_correction(event)
            case ev.CountsGiven():
                given = {self.check_seat(seat): tiles or 0 for seat, tiles in event.counts.items()}
                self._refuse_too_many([*given.values()], self.state.table)
            case ev.RackSeen():
                self.rules.check_box(parse_tiles(event.tiles or ""))
            case ev.RackChanged():
                rack = *(self.state.seats[event.seat].rack or ()), *parse_tiles(event.drew or "")
                self.rules.check_box(rack)
                if lacking := without(parse_tiles(event.gave or ""), rack):
                    raise InputError(say("Your rack did not have {tiles}.", tiles=lacking))
            case ev.Counted() if not 0 <= (event.total or 0) <= LARGEST_TOTAL:
                raise InputError(
                    say("A rack's total runs from 0 to {most}; correct it.", most=LARGEST_TOTAL)
                )

    def _refuse_wrong_correction(self, event: ev.Corrected) -> None:
        table = self.state.table if event.table is None else parse_table(event.table)
        self.rules.check_box(table.tiles.elements())
        if any(v is not None and len(v) != len(self.players) for v in (event.opened, event.tiles)):
            raise InputError(say("There is no such seat in this round; reload the page."))
        self._refuse_too_many(event.tiles or (), table)

    def _refuse_too_many(self, counts: Sequence[int], table: Table) -> None:
        room = self.rules.box.total() - table.tiles.total()
        if counts and (min(counts) < 0 or sum(counts) > room):
            raise InputError(
                say("The racks can hold {most} tiles between them; count again.", most=room)
            )


def is_untouched(verdict: Verdict) -> bool:
    """Whether the only fault is that nothing was laid. That is no mistake."""
    return [fault.code for fault in verdict.faults] == ["nothing-played"]

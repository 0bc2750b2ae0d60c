"""One legal account of a round, and the ways in which it can go on."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.following import counts, rates
from rummyscan.solver.referee.following.counts import Count
from rummyscan.solver.referee.following.judging import Judgement, LeftLying, judge
from rummyscan.solver.referee.following.observations import TableChanged
from rummyscan.solver.referee.round_state import RoundState, after, skipped_to

_A_LAP_WORTH_COUNTING = 0.001
Value = TypeVar("Value")


class Step(NamedTuple):
    """An event of the round, and the time of the observation that led to it."""

    event: ev.Undoable
    at: float


@dataclass(frozen=True, slots=True)
class History:
    """`state` follows from `steps`. `counts` also allows for the histories merged into this."""

    state: RoundState
    counts: tuple[Count, ...]
    owed: tuple[int, ...]  # visits to the pool: for a penalty, or to give a tile back
    weight: float = 1
    steps: tuple[Step, ...] = ()
    player: int | None = None  # who has begun a turn that is not closed
    may_go_on: bool = False  # the last step closed a turn that its seat may yet add to
    has_drawn: bool = False  # the player has made the draw that starts a turn
    knows_the_turn: bool = True  # or else whoever acts next is right to
    dealing: bool = False
    unseen: int = 0  # draws in a row that were only inferred
    left: tuple[LeftLying, ...] = ()

    @classmethod
    def starting_at(cls, state: RoundState, *, knows_the_turn: bool) -> "History":
        def count(seat: int) -> Count:
            tiles = state.seats[seat].tiles
            if state.is_sure_of(seat):
                return counts.exactly(tiles)
            return counts.roughly(tiles) if state.followed else counts.unknown(state.rules.dealt)

        seats, last = range(len(state.seats)), state.turns[-1] if state.turns else None
        owed = [0] * len(seats)
        if last and state.turn_just_closed:  # a tap may come before the hand goes to the pool
            owed[last.seat] = last.penalty or int(last.kind == "drew")
        mistake = last and last.kind == "mistake" and LeftLying(last.before, last.table)
        return cls(
            # So that no count ends the round, or empties the pool.
            replace(state, exact=False, sure=frozenset(), followed=False, timed=False),
            tuple(map(count, seats)),
            tuple(owed),
            knows_the_turn=knows_the_turn,
            left=(mistake,) if mistake else (),
        )

    @property
    def key(self) -> Hashable:
        """Histories with the same key go on alike, and differ only in the past and the counts."""
        state, start = self.state, self._start(self.last_seat)
        return (
            (
                state.current,
                state.table,
                tuple(seat.opened for seat in state.seats),
                self.steps[-1:],
            ),
            (start.table, self.player, self.may_go_on, self.has_drawn, self.knows_the_turn),
            (self.dealing, self.unseen, self.left, self.owed),
        )

    @property
    def last_seat(self) -> int | None:
        """Who may go on with the last turn."""
        return self.state.turns[-1].seat if self.may_go_on else None

    def times(self, chance: float) -> "History":
        return replace(self, weight=self.weight * chance)

    def _start(self, seat: int | None) -> RoundState:
        """How the round stood as that seat's present turn began."""
        earlier = self.state.earlier
        return earlier if earlier and seat is not None and seat == self.last_seat else self.state

    def judge(self, seen: TableChanged, seat: int | None) -> Judgement:
        """The table as that seat's turn, or with no seat, as anybody's."""
        start = self._start(seat)
        opening = seat is not None and not start.seats[seat].opened
        return judge(seen, start.table, self.left, start.rules, opening)

    # Beginning a turn

    def unseen_before(self, seat: int, *, by_drawing: bool) -> int:
        """How many draws must have gone unseen, if that seat begins a turn now."""
        if not self.knows_the_turn:
            return 0
        state = self.state
        if self.player is None or self.player == self.last_seat:
            skipped = (seat - state.current) % len(state.seats)
        else:
            skipped = (seat - self.player - 1) % len(state.seats) + (not self.has_drawn)
        return skipped + (state.rules.turn_start != "play" and not by_drawing)

    def begun_by(self, seat: int, at: float, unseen: int, a_lap: float) -> "History":
        """`a_lap` is the odds that everybody drew once more, unseen, before this turn."""
        history = self
        if self.player is not None and self.player != self.last_seat:
            history = self.closed(ev.Drew(self.player), at)
        if not self.knows_the_turn and seat != history.state.current:
            history = history.after(ev.Corrected(current=seat), at)
        state, weight = history.state, history.weight
        ready = skipped_to(state, seat)
        drawn, given = ready.opening_draw(seat)
        gains = [new.tiles - old.tiles for old, new in zip(state.seats, ready.seats, strict=True)]
        gains[seat] += drawn - given
        held = []
        for count, gain in zip(history.counts, gains, strict=True):
            count, chance = counts.at_least(count, 1, rates.COUNT_IS_LOST)  # nobody was out
            held.append(counts.plus(count, gain))
            weight *= chance
        return replace(
            history,
            counts=tuple(held),
            weight=weight,
            owed=_with(history.owed, seat, 0),
            player=seat,
            may_go_on=False,
            has_drawn=False,
            knows_the_turn=True,
            dealing=False,
            unseen=min(history.unseen + unseen, len(rates.MISSES_A_DRAW) - 1),
        ).with_a_lap(a_lap)

    def with_a_lap(self, odds: float) -> "History":
        """Allow for everybody having drawn, with these odds. That changes only the counts."""
        if odds < _A_LAP_WORTH_COUNTING:
            return self
        state = self.state
        gain = (
            after(state, ev.Drew(state.current)).seats[state.current].tiles
            - state.seats[state.current].tiles
        )
        held = (counts.mixed([(1, c), (odds, counts.plus(c, gain))]) for c in self.counts)
        return replace(self, counts=tuple(held))

    # Closing one

    def after(self, event: ev.Undoable, at: float) -> "History":
        steps = (*self.steps, Step(event, at))
        return replace(self, state=after(self.state, event), steps=steps, may_go_on=False)

    def closed(self, event: ev.Drew | ev.Mistake | ev.RanOutOfTime, at: float) -> "History":
        """The player's turn ends with nothing laid."""
        seat, history = event.seat, self
        if seat == self.last_seat:  # what was called of it stands
            history = self.after(ev.Corrected(current=seat), at)
        ready, later = skipped_to(history.state, seat), history.after(event, at)
        drawn, given = ready.opening_draw(seat)  # these were counted as the turn began
        gain = later.state.seats[seat].tiles - ready.seats[seat].tiles - drawn + given
        return replace(
            later,
            counts=_with(self.counts, seat, counts.plus(self.counts[seat], gain)),
            owed=_with(self.owed, seat, later.state.turns[-1].penalty),
            player=None,
            has_drawn=False,
        )

    def reopened(self, seat: int) -> "History":
        """As it was before the last step, with that seat still to close its turn."""
        if seat != self.last_seat:
            return self
        start, turn = self._start(seat), self.state.turns[-1]
        ready = skipped_to(start, seat)
        drawn, given = ready.opening_draw(seat)
        gained = self.state.seats[seat].tiles - ready.seats[seat].tiles - drawn + given
        back = len(turn.laid) or -gained
        return replace(
            self,
            state=start,
            steps=self.steps[:-1],
            counts=_with(self.counts, seat, counts.plus(self.counts[seat], back)),
            owed=_with(self.owed, seat, 0),
            player=seat,
            may_go_on=False,
        )

    def played(self, seat: int, table: Table, at: float) -> "History":
        start = self.reopened(seat)
        later = start.after(ev.Played(seat, str(table)), at)
        count = counts.plus(start.counts[seat], -len(later.state.turns[-1].laid))
        count, chance = counts.at_least(count, 0, rates.COUNT_IS_LOST)
        return replace(
            later,
            counts=_with(start.counts, seat, count),
            weight=self.weight * chance,
            player=None,
            may_go_on=True,
            has_drawn=False,
        )

    def leaving(self, table: Table) -> "History":
        """What is wrong with this table is not held against those who play next."""
        return replace(self, left=(*self.left, LeftLying(self.state.table, table)))

    def taking_up(self, table: Table, at: float) -> "History":
        """Turns went unseen, so this table is taken as given. Anyone may have opened."""
        seats = len(self.counts)
        return replace(
            self.after(ev.Corrected(str(table), opened=(True,) * seats), at),
            counts=(counts.unknown(self.state.rules.dealt),) * seats,
            player=None,
            knows_the_turn=False,
        )

    def doubting(self, seat: int, tiles: int) -> "History":
        """That seat may have laid so many tiles, where it was taken to have drawn."""
        ways = ((1, counts.plus(self.counts[seat], -less)) for less in range(tiles + 2))
        count = counts.at_least(counts.mixed(ways), 0, rates.COUNT_IS_LOST)[0]
        return replace(self, counts=_with(self.counts, seat, count))

    def owing(self, seat: int, visits: int) -> "History":
        return replace(self, owed=_with(self.owed, seat, visits))


def _with(values: tuple[Value, ...], seat: int, value: Value) -> tuple[Value, ...]:
    return (*values[:seat], value, *values[seat + 1 :])

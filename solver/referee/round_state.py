"""How a round stands after some events. `after` is the only way from one state to the next."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal, NamedTuple

from msgspec import structs

from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import joker_faces, readings
from rummyscan.solver.game.tiles import JOKER, Row, Table, in_order, without
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.chain import Chain
from rummyscan.solver.referee.seats import Seat

_AMPLE = 10  # tiles: enough for any penalty
Kind = Literal["played", "drew", "passed", "mistake", "late"]


@dataclass(frozen=True)
class Turn:
    """A closed turn. `opening` and `rack` are the player's as it began."""

    seat: int
    kind: Kind
    before: Table
    table: Table  # for a mistake, the table that went back
    laid: Row
    penalty: int
    opening: bool
    rack: Row | None
    assumed: bool = False  # nobody announced it


class _LastRepair(NamedTuple):
    """What it takes to undo a repair: the state before it, and the length of the log after it."""

    before: "RoundState"
    logged: int


@dataclass(frozen=True)
class RoundState:
    """Whose turn it is, the last legal table, and what is known of each seat."""

    rules: Rules
    seats: tuple[Seat, ...]
    current: int
    table: Table = field(default_factory=Table)  # the last legal one
    turns: Chain[Turn] = field(default_factory=Chain)
    discards: int = 0  # in gin: the one on offer, and those that have left the game
    passed: frozenset[int] = frozenset()
    out: int | None = None
    maybe_out: int | None = None  # by a count that may be wrong
    over: bool = False
    exact: bool = True  # every count is right
    sure: frozenset[int] = frozenset()  # or else, the seats whose counts still are
    unknown: frozenset[int] = frozenset()  # the seats whose counts are not even near
    followed: bool = True  # every play was seen, so melded points are known
    declared: ev.Declared = field(default_factory=ev.Declared)
    timed: bool = False
    deadline: float | None = None
    paused: float | None = None  # the seconds that were left
    clock_passes: int = 0  # where no turns are followed, how often the clock was handed on
    # The events that lead here from the deal, with every repair worked in.
    log: Chain[ev.Event] = field(default_factory=Chain, compare=False, repr=False)
    # The state before the last entry, whose position in the log is the length of that one's.
    earlier: "RoundState | None" = field(default=None, compare=False, repr=False)
    repair: _LastRepair | None = field(default=None, compare=False, repr=False)

    @property
    def can_undo(self) -> bool:
        return bool(self.earlier or self.repair)

    @property
    def turn_just_closed(self) -> Turn | None:
        """The last turn, unless something has been corrected since."""
        return self.turns[-1] if self.earlier and self.earlier.turns is not self.turns else None

    @property
    def was_ended_by_hand(self) -> bool:
        return self.earlier is not None and isinstance(self.log[len(self.earlier.log)], ev.Ended)

    @property
    def pool(self) -> int:
        held = sum(seat.tiles for seat in self.seats) + sum(map(len, self.table)) + self.discards
        # After unseen plays the counts are too high, and must not make the pool look empty.
        return max(0 if self.exact or self.followed else _AMPLE, self.rules.box.total() - held)

    @property
    def on_the_clock(self) -> int:
        """The seat whose time is running."""
        return (self.current + self.clock_passes) % len(self.seats)

    def is_sure_of(self, seat: int) -> bool:
        return self.exact or seat in self.sure

    @property
    def sure_seats(self) -> frozenset[int]:
        return frozenset(filter(self.is_sure_of, range(len(self.seats))))

    def trusting(self, seats: frozenset[int]) -> "RoundState":
        """With only these seats' counts taken to be right."""
        exact = len(seats) == len(self.seats)
        sure = frozenset() if exact else seats
        return replace(self, exact=exact, sure=sure, unknown=self.unknown - seats)

    def may_lay(self, seat: int) -> int:
        """How many tiles that seat could lay in its next turn, by its count."""
        state = skipped_to(self, seat)
        drawn, given = state.opening_draw(seat)
        return state.seats[seat].tiles + drawn - (0 if self.rules.is_gin else given)

    def with_seat(self, number: int, seat: Seat) -> "RoundState":
        return replace(self, seats=(*self.seats[:number], seat, *self.seats[number + 1 :]))

    def opening_draw(self, seat: int) -> tuple[int, int]:
        """The tiles drawn, and given back, at the start of that seat's turn."""
        rules = self.rules
        if rules.is_gin and self.out is not None:
            return 0, 0
        if rules.turn_start == "draw-and-discard" and self._holds_the_extra_tile(seat):
            return 0, 1
        if rules.turn_start == "play" or not self.pool:
            return 0, 0
        return 1, int(rules.turn_start == "draw-and-discard")

    def _holds_the_extra_tile(self, seat: int) -> bool:
        return self.rules.starter == "dealers-left" and not self.turns and seat == self.current


def dealt(rules: Rules, players: int, starter: int, timed: bool) -> RoundState:
    extra = rules.starter == "dealers-left"
    seats = tuple(Seat(rules.dealt + (extra and seat == starter)) for seat in range(players))
    return RoundState(rules, seats, starter, timed=timed)


def after(state: RoundState, event: ev.Event) -> RoundState:
    """The state that an event leads to. The event is not judged."""
    if isinstance(event, ev.Repaired):
        return _new_turn(_repaired(state, event), event.at)
    if isinstance(event, ev.Undone) and state.repair:
        since = state.log[state.repair.logged :]
        return _new_turn(reduce(after, since, state.repair.before), event.at)
    later, log = _changed(state, event), state.log.plus(event)
    if isinstance(event, ev.Undoable):
        return replace(later, log=log, earlier=state, repair=None)
    return replace(later, log=log)


def _repaired(state: RoundState, repair: ev.Repaired) -> RoundState:
    """Replay the log from the first entry that changes. Racks and rules are replayed with it."""
    first, later = min(repair.changes), state
    while len(later.log) > first and later.earlier:
        later = later.earlier
    for position, old in enumerate([*state.log[first:], None], first):
        for event in repair.changes.get(position, (old,) if old else ()):
            # Counts have changed, and nobody has vouched for the new ones.
            is_a_play = isinstance(event, ev.Played)
            later = after(later, structs.replace(event, ask_if_out=True) if is_a_play else event)
    return replace(later, repair=_LastRepair(state, len(later.log)))


def _changed(state: RoundState, event: ev.Event) -> RoundState:
    match event:
        case ev.Played() | ev.Drew() | ev.Mistake() | ev.RanOutOfTime():
            return _new_turn(_closed(skipped_to(state, event.seat), event), event.at)
        case ev.Corrected():
            later = _corrected(state, event)
            return later if later.current == state.current else _new_turn(later, event.at)
        case ev.CountsGiven():
            return reduce(_counted, event.counts.items(), state)
        case ev.NotOut():
            return _not_out(state)
        case ev.Ended():
            return _new_turn(_ended(state, event.out), event.at)
        case ev.Undone():
            return _new_turn(_undone(state), event.at)
        case ev.RackSeen():
            rack = None if event.tiles is None else parse_tiles(event.tiles)
            on_turn = event.seat == state.current and not state.over
            seat = state.seats[event.seat].showing(rack, on_turn=on_turn)
            return state.with_seat(
                event.seat, replace(seat, revealed=state.over and rack is not None)
            )
        case ev.RackChanged():
            drew, gave = parse_tiles(event.drew or ""), parse_tiles(event.gave or "")
            return state.with_seat(event.seat, state.seats[event.seat].naming(drew, gave))
        case ev.Counted():
            return state.with_seat(event.seat, replace(state.seats[event.seat], total=event.total))
        case ev.Declared():
            return replace(state, declared=event)
        case ev.Trusted():
            return replace(state.trusting(frozenset(event.seats)), maybe_out=event.maybe_out)
        case ev.RulesChanged():
            return _under(state, Rules(**event.rules), event.at)
        case ev.Clock():
            return _clocked(state, event)
    raise TypeError(event)


def skipped_to(state: RoundState, seat: int) -> RoundState:
    """Everyone before that seat's turn is taken to have drawn."""
    for _ in range((seat - state.current) % len(state.seats)):
        state = replace(_closed(state, ev.Drew(state.current)), over=False)
    return state


def _closed(state: RoundState, event: ev.Closing) -> RoundState:
    """The state once the current seat's turn is closed: the table, the counts, and who is next."""
    state = _not_out(state)  # play goes on
    rules, number, seat = state.rules, event.seat, state.seats[event.seat]
    shown = parse_table(event.table) if isinstance(event, ev.Played | ev.Mistake) else state.table
    table = shown if isinstance(event, ev.Played) else state.table
    laid = in_order((table.tiles - state.table.tiles).elements())
    drawn, given = state.opening_draw(number)
    kind, penalty = _cost(state, event, state.pool - drawn + given)
    if kind == "drew" and rules.turn_start == "play":
        drawn, given = 1, int(rules.no_play == "draw-and-give-back")
    if rules.is_gin and laid:
        given = 0  # going down takes the place of the discard
    assumed = isinstance(event, ev.Drew | ev.RanOutOfTime) and event.assumed
    turn = Turn(
        number, kind, state.table, shown, laid, penalty, not seat.opened, seat.rack, assumed
    )
    seat = seat.after_turn(laid, drawn + penalty, given)
    if laid:
        melded = seat.melded + _value(laid, state.table, table, rules)
        seat = replace(seat, opened=True, melded=melded, plays=seat.plays + 1)
    passes = not laid and kind != "mistake" and not state.pool
    later = replace(
        state.with_seat(number, seat),
        current=(number + 1) % len(state.seats),
        table=table,
        turns=state.turns.plus(turn),
        passed=frozenset() if laid else state.passed | ({number} if passes else set()),
    )
    if rules.is_gin:
        return _in_gin(later, turn, isinstance(event, ev.Drew) and event.took_discard, given)
    if isinstance(event, ev.Played) and laid and not seat.tiles:
        if state.is_sure_of(number) and not event.ask_if_out:
            return replace(later, out=number, over=True)
        return replace(later, maybe_out=number)
    return replace(
        later, over=state.exact and not assumed and len(later.passed) == len(state.seats)
    )


def _cost(state: RoundState, event: ev.Closing, pool: int) -> tuple[Kind, int]:
    if isinstance(event, ev.Played):
        return "played", 0
    if isinstance(event, ev.Mistake):
        return "mistake", min(pool, state.rules.mistake_penalty)
    if isinstance(event, ev.RanOutOfTime) and state.rules.late_penalty:
        return "late", min(pool, state.rules.late_penalty)
    return "drew" if state.pool and state.out is None else "passed", 0


def _in_gin(state: RoundState, turn: Turn, took_discard: bool, given: int) -> RoundState:
    """After somebody goes down, the others each have one turn to reveal."""
    if state.out is not None:
        return replace(state, over=state.current == state.out)
    if turn.laid:
        return replace(state, out=turn.seat)
    # With more than two players, an untaken discard goes back into the pool.
    if given and (not state.discards or (len(state.seats) == 2 and not took_discard)):
        state = replace(state, discards=state.discards + 1)
    return replace(state, over=not state.pool)


def _joker_numbers(table: Table, rules: Rules) -> Counter[int]:
    numbers = Counter[int]()
    for row in table:
        if JOKER in row and (ways := readings(row, rules)):
            best = max(ways, key=lambda way: sum(tile.number for tile in way))
            numbers.update(tile.number for tile in joker_faces(row, best))
    return numbers


def _value(laid: Row, before: Table, table: Table, rules: Rules) -> int:
    """A joker counts as the tile it stands for. If several moved, the best is the player's."""
    new = (
        _joker_numbers(table, rules) - _joker_numbers(before, rules) if JOKER in laid else Counter()
    )
    jokers = sorted(new.elements(), reverse=True)[: laid.count(JOKER)]
    return sum(tile.number for tile in laid) + sum(jokers)


def _corrected(state: RoundState, event: ev.Corrected) -> RoundState:
    if event.table is not None:
        table = parse_table(event.table)
        # With as many tiles as before, only a misreading was mended.
        same = table.tiles.total() == (before := state.table.tiles.total())
        state = replace(
            state, table=table, exact=state.exact and same, followed=state.followed and same
        )
        state = state if same else replace(state, sure=frozenset())
        if table.tiles.total() > before:
            state = _after_unseen_plays(state, event.current)
    if event.opened is not None:
        pairs = zip(state.seats, event.opened, strict=True)
        state = replace(state, seats=tuple(replace(seat, opened=opened) for seat, opened in pairs))
    if event.current is not None and state.rules.starter == "dealers-left" and not state.turns:
        fresh = dealt(state.rules, len(state.seats), event.current, state.timed).seats
        pairs_dealt = zip(state.seats, fresh, strict=True)
        state = replace(
            state, seats=tuple(replace(old, tiles=new.tiles) for old, new in pairs_dealt)
        )
    if event.tiles is not None:
        counts = zip(state.seats, event.tiles, strict=True)
        seats = tuple(
            seat if seat.tiles == tiles else replace(seat, tiles=tiles, to_add=0, to_give=0)
            for seat, tiles in counts
        )
        state = replace(state, seats=seats, maybe_out=None)
    return replace(
        state,
        current=state.current if event.current is None else event.current,
        exact=state.exact if event.exact is None else event.exact,
    )


def _counted(state: RoundState, given: tuple[int, int | None]) -> RoundState:
    number, tiles = given
    seat, others = state.seats[number], state.sure_seats - {number}
    if tiles == 0:
        return replace(state.trusting(others), maybe_out=number)
    state = replace(state, maybe_out=None) if state.maybe_out == number else state
    if tiles is None:
        state = state.with_seat(number, replace(seat, tiles=max(1, seat.tiles)))
        return replace(state.trusting(others), unknown=state.unknown | {number})
    seat = seat if seat.tiles == tiles else replace(seat, tiles=tiles, to_add=0, to_give=0)
    return state.with_seat(number, seat).trusting(others | {number})


def _not_out(state: RoundState) -> RoundState:
    return state if state.maybe_out is None else _counted(state, (state.maybe_out, None))


def _after_unseen_plays(state: RoundState, teller: int | None) -> RoundState:
    """Anyone may have opened, except those who keep their own plays up to date."""
    seats = (
        seat if number == teller or seat.rack is not None else replace(seat, opened=True)
        for number, seat in enumerate(state.seats)
    )
    return replace(state, seats=tuple(seats))


def _ended(state: RoundState, out: int | None) -> RoundState:
    if state.rules.is_gin:
        out = state.out if state.out is not None else out
    elif out is not None and state.seats[out].tiles:
        # Their last plays went unseen, and so may the others' turns have.
        emptied = state.with_seat(out, replace(state.seats[out], tiles=0))
        state = replace(emptied, exact=False, sure=frozenset(), followed=False)
    return replace(state, out=out, maybe_out=None, over=True)


def _undone(state: RoundState) -> RoundState:
    earlier = state.earlier
    assert earlier
    seats = [
        seat.with_rack_of(later) for seat, later in zip(earlier.seats, state.seats, strict=True)
    ]
    for turn in state.turns[len(earlier.turns) :]:
        held = turn.laid if turn.rack is None else without(turn.laid, without(turn.laid, turn.rack))
        seats[turn.seat] = earlier.seats[turn.seat].taking_back(state.seats[turn.seat], held)
        seats[turn.seat] = replace(seats[turn.seat], revealed=False, total=None)
    # Racks that were given for the tally stay, in case the round ends again before they change.
    declared = ev.Declared(agreed=state.declared.agreed)
    return replace(
        earlier, seats=tuple(seats), rules=state.rules, timed=state.timed, declared=declared
    )


def _under(state: RoundState, rules: Rules, at: float) -> RoundState:
    later = replace(state, rules=rules)
    if not state.earlier:  # nothing has happened, so the deal may still change
        fresh = dealt(rules, len(state.seats), state.current, state.timed).seats
        seats = tuple(seat.with_rack_of(old) for seat, old in zip(fresh, state.seats, strict=True))
        later = replace(later, seats=seats)
    return later if rules.timer == state.rules.timer else _new_turn(later, at)


def _new_turn(state: RoundState, at: float) -> RoundState:
    """The first turn is not timed unless somebody starts the clock: tiles are still being dealt."""
    runs = state.timed and state.rules.timer and state.turns and not state.over
    return replace(state, deadline=at + state.rules.timer if runs else None, paused=None)


def _clocked(state: RoundState, event: ev.Clock) -> RoundState:
    if state.over or not state.rules.timer:
        return state
    if event.action == "pause":
        left = state.paused if state.deadline is None else max(0, state.deadline - event.at)
        return replace(state, deadline=None, paused=left)
    if event.action == "start" and state.deadline is not None:
        return state
    seconds = state.paused if event.action == "start" and state.paused else state.rules.timer
    passes = state.clock_passes + (event.action == "pass")
    return replace(state, timed=True, deadline=event.at + seconds, paused=None, clock_passes=passes)

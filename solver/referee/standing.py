"""How a round stands after some events. `after` is the only way from one standing to the next."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import joker_faces, readings
from rummyscan.solver.game.tiles import JOKER, Row, Table, in_order, without
from rummyscan.solver.referee import events as ev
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


@dataclass(frozen=True)
class Standing:
    rules: Rules
    seats: tuple[Seat, ...]
    current: int
    table: Table = field(default_factory=Table)  # the last legal one
    turns: tuple[Turn, ...] = ()
    discards: int = 0  # in gin: the one on offer, and those that have left the game
    passed: frozenset[int] = frozenset()
    out: int | None = None
    maybe_out: int | None = None  # by a count that may be wrong
    over: bool = False
    exact: bool = True  # every count is right
    sure: frozenset[int] = frozenset()  # or else, the seats whose counts still are
    followed: bool = True  # every play was seen, so melded points are known
    declared: ev.Declared = field(default_factory=ev.Declared)
    timed: bool = False
    deadline: float | None = None
    paused: float | None = None  # the seconds that were left
    earlier: "Standing | None" = field(default=None, compare=False, repr=False)  # for an undo

    @property
    def pool(self) -> int:
        held = sum(seat.tiles for seat in self.seats) + sum(map(len, self.table)) + self.discards
        # After unseen plays the counts are too high, and must not make the pool look empty.
        return max(0 if self.exact or self.followed else _AMPLE, self.rules.box.total() - held)

    def is_sure_of(self, seat: int) -> bool:
        return self.exact or seat in self.sure

    def with_seat(self, number: int, seat: Seat) -> "Standing":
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


def dealt(rules: Rules, players: int, starter: int, timed: bool) -> Standing:
    extra = rules.starter == "dealers-left"
    seats = tuple(Seat(rules.dealt + (extra and seat == starter)) for seat in range(players))
    return Standing(rules, seats, starter, timed=timed)


def after(now: Standing, event: ev.Event) -> Standing:
    match event:
        case ev.Played() | ev.Drew() | ev.Mistake() | ev.RanOutOfTime():
            later = _closed(skipped_to(now, event.seat), event)
            return _new_turn(replace(later, earlier=now), event.at)
        case ev.Corrected():
            later = replace(_corrected(now, event), earlier=now)
            return later if later.current == now.current else _new_turn(later, event.at)
        case ev.Ended():
            return _new_turn(replace(_ended(now, event.out), earlier=now), event.at)
        case ev.Undone():
            return _new_turn(_undone(now), event.at)
        case ev.RackSeen():
            rack = None if event.tiles is None else parse_tiles(event.tiles)
            on_turn = event.seat == now.current and not now.over
            seat = now.seats[event.seat].showing(rack, on_turn=on_turn)
            return now.with_seat(event.seat, replace(seat, revealed=now.over and rack is not None))
        case ev.RackChanged():
            drew, gave = parse_tiles(event.drew or ""), parse_tiles(event.gave or "")
            return now.with_seat(event.seat, now.seats[event.seat].naming(drew, gave))
        case ev.Counted():
            return now.with_seat(event.seat, replace(now.seats[event.seat], total=event.total))
        case ev.Declared():
            return replace(now, declared=event)
        case ev.Trusted():
            exact = len(event.seats) == len(now.seats)
            sure = frozenset(() if exact else event.seats)
            return replace(now, exact=exact, sure=sure, maybe_out=event.maybe_out)
        case ev.RulesChanged():
            return _under(now, Rules(**event.rules), event.at)
        case ev.Clock():
            return _clocked(now, event)


def skipped_to(now: Standing, seat: int) -> Standing:
    """Everyone before that seat's turn is taken to have drawn."""
    for _ in range((seat - now.current) % len(now.seats)):
        now = replace(_closed(now, ev.Drew(now.current)), over=False)
    return now


def _closed(now: Standing, event: ev.Closing) -> Standing:
    rules, number, seat = now.rules, event.seat, now.seats[event.seat]
    shown = parse_table(event.table) if isinstance(event, ev.Played | ev.Mistake) else now.table
    table = shown if isinstance(event, ev.Played) else now.table
    laid = in_order((table.tiles - now.table.tiles).elements())
    drawn, given = now.opening_draw(number)
    kind, penalty = _cost(now, event, now.pool - drawn + given)
    if kind == "drew" and rules.turn_start == "play":
        drawn, given = 1, int(rules.no_play == "draw-and-give-back")
    if rules.is_gin and laid:
        given = 0  # going down takes the place of the discard
    turn = Turn(number, kind, now.table, shown, laid, penalty, not seat.opened, seat.rack)
    seat = seat.after_turn(laid, drawn + penalty, given)
    if laid:
        melded = seat.melded + _value(laid, now.table, table, rules)
        seat = replace(seat, opened=True, melded=melded, plays=seat.plays + 1)
    passes = not laid and kind != "mistake" and not now.pool
    later = replace(
        now.with_seat(number, seat),
        current=(number + 1) % len(now.seats),
        table=table,
        turns=(*now.turns, turn),
        passed=frozenset() if laid else now.passed | ({number} if passes else set()),
        maybe_out=None,
    )
    if rules.is_gin:
        return _in_gin(later, turn, isinstance(event, ev.Drew) and event.took_discard, given)
    if laid and not seat.tiles:
        if now.is_sure_of(number):
            return replace(later, out=number, over=True)
        return replace(later, maybe_out=number)
    return replace(later, over=now.exact and len(later.passed) == len(now.seats))


def _cost(now: Standing, event: ev.Closing, pool: int) -> tuple[Kind, int]:
    if isinstance(event, ev.Played):
        return "played", 0
    if isinstance(event, ev.Mistake):
        return "mistake", min(pool, now.rules.mistake_penalty)
    if isinstance(event, ev.RanOutOfTime) and now.rules.late_penalty:
        return "late", min(pool, now.rules.late_penalty)
    return "drew" if now.pool and now.out is None else "passed", 0


def _in_gin(now: Standing, turn: Turn, took_discard: bool, given: int) -> Standing:
    """After somebody goes down, the others each have one turn to reveal."""
    if now.out is not None:
        return replace(now, over=now.current == now.out)
    if turn.laid:
        return replace(now, out=turn.seat)
    # With more than two players, an untaken discard goes back into the pool.
    if given and (not now.discards or (len(now.seats) == 2 and not took_discard)):
        now = replace(now, discards=now.discards + 1)
    return replace(now, over=not now.pool)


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


def _corrected(now: Standing, event: ev.Corrected) -> Standing:
    if event.table is not None:
        table = parse_table(event.table)
        # With as many tiles as before, only a misreading was mended.
        same = table.tiles.total() == (before := now.table.tiles.total())
        now = replace(now, table=table, exact=now.exact and same, followed=now.followed and same)
        now = now if same else replace(now, sure=frozenset())
        if table.tiles.total() > before:
            now = _after_unseen_plays(now, event.current)
    if event.opened is not None:
        pairs = zip(now.seats, event.opened, strict=True)
        now = replace(now, seats=tuple(replace(seat, opened=opened) for seat, opened in pairs))
    if event.current is not None and now.rules.starter == "dealers-left" and not now.turns:
        fresh = dealt(now.rules, len(now.seats), event.current, now.timed).seats
        pairs_dealt = zip(now.seats, fresh, strict=True)
        now = replace(now, seats=tuple(replace(old, tiles=new.tiles) for old, new in pairs_dealt))
    if event.tiles is not None:
        counts = zip(now.seats, event.tiles, strict=True)
        seats = tuple(
            seat if seat.tiles == tiles else replace(seat, tiles=tiles, to_add=0, to_give=0)
            for seat, tiles in counts
        )
        now = replace(now, seats=seats, maybe_out=None)
    return replace(
        now,
        current=now.current if event.current is None else event.current,
        exact=now.exact if event.exact is None else event.exact,
    )


def _after_unseen_plays(now: Standing, teller: int | None) -> Standing:
    """Anyone may have opened, except those who keep their own plays up to date."""
    seats = (
        seat if number == teller or seat.rack is not None else replace(seat, opened=True)
        for number, seat in enumerate(now.seats)
    )
    return replace(now, seats=tuple(seats))


def _ended(now: Standing, out: int | None) -> Standing:
    if now.rules.is_gin:
        out = now.out if now.out is not None else out
    elif out is not None and now.seats[out].tiles:
        # Their last plays went unseen, and so may the others' turns have.
        emptied = now.with_seat(out, replace(now.seats[out], tiles=0))
        now = replace(emptied, exact=False, sure=frozenset(), followed=False)
    return replace(now, out=out, maybe_out=None, over=True)


def _undone(now: Standing) -> Standing:
    earlier = now.earlier
    assert earlier
    seats = [seat.with_rack_of(later) for seat, later in zip(earlier.seats, now.seats, strict=True)]
    for turn in now.turns[len(earlier.turns) :]:
        held = turn.laid if turn.rack is None else without(turn.laid, without(turn.laid, turn.rack))
        seats[turn.seat] = earlier.seats[turn.seat].taking_back(now.seats[turn.seat], held)
    hidden = tuple(replace(seat, revealed=False, total=None) for seat in seats)
    return replace(earlier, seats=hidden, rules=now.rules, timed=now.timed)


def _under(now: Standing, rules: Rules, at: float) -> Standing:
    later = replace(now, rules=rules)
    if not now.earlier:  # nothing has happened, so the deal may still change
        fresh = dealt(rules, len(now.seats), now.current, now.timed).seats
        seats = tuple(seat.with_rack_of(old) for seat, old in zip(fresh, now.seats, strict=True))
        later = replace(later, seats=seats)
    return later if rules.timer == now.rules.timer else _new_turn(later, at)


def _new_turn(now: Standing, at: float) -> Standing:
    """The first turn is not timed unless somebody starts the clock: tiles are still being dealt."""
    runs = now.timed and now.rules.timer and now.turns and not now.over
    return replace(now, deadline=at + now.rules.timer if runs else None, paused=None)


def _clocked(now: Standing, event: ev.Clock) -> Standing:
    if now.over or not now.rules.timer:
        return now
    if event.action == "pause":
        left = now.paused if now.deadline is None else max(0, now.deadline - event.at)
        return replace(now, deadline=None, paused=left)
    if event.action == "start" and now.deadline is not None:
        return now
    seconds = now.paused if event.action == "start" and now.paused else now.rules.timer
    return replace(now, timed=True, deadline=event.at + seconds, paused=None)

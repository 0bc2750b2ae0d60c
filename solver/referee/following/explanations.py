"""The ways in which an observation can extend a history.

It may be a play, more of the same play, a draw, a penalty, help, tidying or nothing at all.
`rates` says how likely each is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.following import rates
from rummyscan.solver.referee.following.beliefs import HOPELESS, Beliefs
from rummyscan.solver.referee.following.history import History
from rummyscan.solver.referee.following.judging import rows
from rummyscan.solver.referee.following.observations import PoolTouched, TableChanged, TimeUp
from rummyscan.solver.referee.following.remarks import is_past_mending
from rummyscan.solver.referee.following.seats import seat_odds

_DEAL_PAUSES = 6  # seconds without a visit to the pool, after which a deal is likely over


def explained(
    before: Beliefs, new: TableChanged | PoolTouched | TimeUp, hours: Sequence[float | None]
) -> Iterator[History]:
    if isinstance(new, TimeUp):
        yield from (_out_of_time(history, new, before.seen) for history in before.histories)
        return
    turns = _NewTurns(before, new, seat_odds(new.arms, hours))
    for history in before.histories:
        if isinstance(new, TableChanged):
            ways = _at_the_table(history, new, before, turns)
        else:
            ways = _at_the_pool(history, new, before.seen, turns)
        for way in ways:
            turns.least = max(turns.least, way.weight * HOPELESS / 3)
            yield way


class _NewTurns:
    """The ways in which a reach can begin a turn. `odds` are the chances of whose arm it was."""

    def __init__(self, before: Beliefs, new: TableChanged | PoolTouched, odds: list[float]) -> None:
        self.odds, self.gap = odds, new.at - before.at
        self.least = 0.0  # the weight below which a history is not worth working out
        self._seen, self._new = before.seen, new
        # With no arm seen, or after a lapse, nothing says that there were no draws.
        in_view = isinstance(new, PoolTouched) or new.pool_in_view
        self._sees_draws = in_view and bool(new.arms) and not before.blind_for

    @property
    def seats(self) -> list[tuple[int, float]]:
        return sorted(enumerate(self.odds), key=lambda each: -each[1])

    def begun(self, history: History, seat: int, chance: float) -> Iterator[History]:
        """Whatever was left unfinished is closed first, and those who were skipped drew."""
        if history.dealing and self.gap < _DEAL_PAUSES:
            chance *= rates.PLAYS_DURING_THE_DEAL
        if history.weight * chance < self.least:
            return
        for closed in self._closings(history):
            unseen = closed.unseen_before(seat, by_drawing=isinstance(self._new, PoolTouched))
            odds = self._all_unseen(closed, unseen)
            if closed.weight * chance * odds >= self.least:
                lap = self._all_unseen(closed, unseen + len(self.odds)) / odds
                yield closed.times(chance * odds).begun_by(
                    seat, self._new.at, unseen * self._sees_draws, lap * bool(closed.state.turns)
                )

    def _all_unseen(self, history: History, draws: int) -> float:
        """The chance that so many turns in a row were draws that went unseen."""
        chance, most = rates.DRAWS**draws, len(rates.MISSES_A_DRAW) - 1
        if self._sees_draws and history.unseen < most:
            chance *= rates.has_time_for(draws, self.gap)
            for earlier in range(history.unseen, history.unseen + draws):
                chance *= rates.MISSES_A_DRAW[min(earlier, most)]
        return chance

    def _closings(self, history: History) -> list[History]:
        """A table that is not legal, when somebody else goes on, is a mistake or a misreading."""
        seat, new = history.player, self._new
        judged = self._seen and history.judge(self._seen, seat)
        if not judged or judged.kind in ("legal", "untouched"):
            return [history]
        wrong = history.leaving(judged.table)
        if seat is None:  # tiles were moved, and may be moved back
            return [history, wrong.times(rates.MISREADS_A_TURN)]
        if isinstance(new, TableChanged) and not wrong.left[-1].still_lies_in(
            parse_table(new.table)
        ):
            return []  # it is being put right, which is help
        if judged.is_plainly_wrong:
            left = rates.LEAVES_A_BROKEN_RULE if judged.breaks_a_rule else rates.LEAVES_A_MISTAKE
            return [wrong.closed(ev.Mistake(seat, str(judged.table)), new.at).times(left)]
        went_on = seat == history.last_seat
        passed = replace(wrong, player=None) if went_on else wrong.closed(ev.Drew(seat), new.at)
        laid = (judged.table.tiles - history.state.table.tiles).total()
        return [passed.doubting(seat, laid).times(rates.MISREADS_A_TURN)]


def _at_the_table(
    history: History, seen: TableChanged, before: Beliefs, turns: _NewTurns
) -> Iterator[History]:
    table, state = parse_table(seen.table), history.state
    left = tuple(mistake for mistake in history.left if mistake.still_lies_in(table))
    history = replace(history, left=left).times(rates.MISTAKE_STAYS_LYING ** len(left))
    anybodys = history.judge(seen, None)
    old = history.judge(before.seen, None).table if before.seen else Table()
    lays = bool(anybodys.table.tiles - (old.tiles | state.table.tiles))

    if (owner := history.last_seat if history.player is None else history.player) is not None:
        is_unfinished = rows(old) != rows(state.table) or history.has_drawn
        since = before.at if history.player is not None else history.steps[-1].at
        goes_on = 1 if is_unfinished else rates.goes_on_after(seen.at - since)
        if lays and any(is_past_mending(row, state.rules) for row in rows(old) & rows(table)):
            goes_on *= rates.LAYS_BESIDE_A_MISTAKE
        own, helped = turns.odds[owner], rates.LAYS_FOR_ANOTHER if lays else rates.MOVES_TILES
        yield _worked_on(history.times(goes_on * (own + helped * (1 - own))), owner, seen)
    if history.player is None and not lays:
        yield _tidied(history.times(rates.MOVES_TILES), seen)
    if before.blind_for and not seen.arms and anybodys.kind == "legal":
        several_turns = rates.odds_of(2, before.blind_for)
        yield history.times(several_turns).taking_up(anybodys.table, seen.at)
    for seat, odds in turns.seats:
        for begun in turns.begun(history, seat, odds * rates.PLAYS):
            yield _worked_on(begun, seat, seen)


def _worked_on(history: History, seat: int, seen: TableChanged) -> History:
    judged = history.judge(seen, seat)
    if judged.kind == "untouched":
        return _tidied(history.reopened(seat), seen)
    if judged.kind != "legal":
        chance = rates.BREAKS_A_RULE if judged.breaks_a_rule else 1
        return replace(history, player=seat).times(chance)
    if rows(judged.table) == rows(history.state.table):
        return replace(history, player=None)
    return history.played(seat, judged.table, seen.at)


def _tidied(history: History, seen: TableChanged) -> History:
    """Sets that are only laid out otherwise are not held against the next opening."""
    judged = history.judge(seen, None)
    if judged.kind != "untouched" or rows(judged.table) == rows(history.state.table):
        return history
    return history.after(ev.Corrected(table=str(judged.table)), seen.at)


def _at_the_pool(
    history: History, touch: PoolTouched, seen: TableChanged | None, turns: _NewTurns
) -> Iterator[History]:
    state, anybody = history.state, 1 / len(turns.odds)
    yield history.times(rates.STIRS_THE_POOL * anybody)
    if not state.turns and not state.table and history.player is None:
        goes_on = history.dealing and turns.gap < _DEAL_PAUSES
        chance = 1 if goes_on or touch.handful else rates.STARTS_DEALING
        yield replace(history, dealing=True).times(chance * touch.lost * anybody)
    for seat, odds in turns.seats:
        if history.owed[seat]:  # a tile that is given back leaves the pool looking stirred
            yield history.times(odds * max(touch.lost, 1)).owing(seat, history.owed[seat] - 1)
        took = odds * touch.lost * (rates.DRAWS_A_HANDFUL if touch.handful else 1)
        if seat != history.player or history.has_drawn:
            for begun in turns.begun(history, seat, took * rates.DRAWS):
                yield _drawn(begun, seat, touch.at)
        elif seen and (judged := history.judge(seen, seat)).kind != "untouched":
            unfinished = history.reopened(seat).leaving(judged.table)
            yield _drawn(unfinished.times(took * rates.DRAWS_BEFORE_PUTTING_BACK), seat, touch.at)
        else:
            yield _drawn(history.times(took), seat, touch.at)


def _drawn(history: History, seat: int, at: float) -> History:
    history, state = replace(history, unseen=0), history.state
    if state.rules.turn_start == "play":
        gives_back = state.rules.no_play == "draw-and-give-back"
        return history.closed(ev.Drew(seat), at).owing(seat, int(gives_back))
    # Where every turn starts with a draw, that closes the turns before it.
    if seat != state.current:
        history = history.after(ev.Drew((seat - 1) % len(state.seats)), at)
    discards = state.rules.turn_start == "draw-and-discard"
    return replace(history, has_drawn=True).owing(seat, int(discards))


def _out_of_time(history: History, late: TimeUp, seen: TableChanged | None) -> History:
    """With the pool out of view they may have drawn long ago, so then nobody is blamed."""
    seat, state = late.seat, history.state
    if state.current != seat or history.player not in (None, seat):
        return history
    judged = seen and history.judge(seen, history.player)
    if not judged or judged.kind == "untouched":
        event = ev.RanOutOfTime(seat) if late.pool_in_view else ev.Drew(seat)
        begun = history if history.player == seat else history.begun_by(seat, late.at, 0, 0)
        return replace(begun.closed(event, late.at), may_go_on=True).owing(seat, 1)
    is_theirs = history.player == seat and late.pool_in_view
    if is_theirs and judged.is_plainly_wrong and state.rules.mistake_penalty:
        return history.leaving(judged.table).closed(ev.Mistake(seat, str(judged.table)), late.at)
    return history

"""The hands-free referee: it follows a round from a camera's reports, and keeps it up to date."""

from collections.abc import Sequence

from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.following import scribe
from rummyscan.solver.referee.following.beliefs import Beliefs
from rummyscan.solver.referee.following.caller import Caller
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.decoder import Decoder
from rummyscan.solver.referee.following.history import History, Step
from rummyscan.solver.referee.following.journal import Journal, Notes
from rummyscan.solver.referee.following.observations import (
    HOURS,
    CameraReport,
    TableChanged,
    TimeUp,
)
from rummyscan.solver.referee.following.seats import is_free
from rummyscan.solver.referee.round import Round

_EXACT, _OUT_AT_ONCE = (
    0.05,
    0.015,
)  # the most odds against a count that is exact, and against a zero
_REMEMBERED = 20  # remarks and questions


class Referee:
    """Follows one round, from its `notes` if it has been followed before.

    `hours` says where each seat is. `remark` and `question` are the calls that still stand.
    With `quiet`, nothing is said about a wrong table until its turn is closed.
    """

    def __init__(
        self,
        round_: Round,
        hours: Sequence[float | None],
        notes: Notes | None = None,
        *,
        knows_starter: bool = True,
    ) -> None:
        self.round, self.hours, self.quiet = round_, list(hours), False
        self._knows_starter = knows_starter
        self._report, self._deadline_met = CameraReport(0), 0.0
        self._has_looked = bool(notes and notes.revision == round_.revision)
        self._begin(notes if notes and self._has_looked else self._fresh_notes(0, None))

    def _fresh_notes(self, at: float, lying: TableChanged | None) -> Notes:
        return Notes(len(self.round.events), self.round.revision, at, at, (lying,) if lying else ())

    def _begin(self, notes: Notes) -> None:
        """Start from the round as a tap left it, which is certain."""
        round_ = self.round
        self.remark: Call | None = None
        self.question: Call | None = None
        self._events, self._written, self._said = notes.events, notes.written, notes.said
        self._journal = Journal(notes.since, notes.at, notes.observations)
        start = round_.after_events(notes.events) if notes.written else round_
        self._asked_by_a_tap = start.state.maybe_out
        knows_the_turn = self._knows_starter or bool(start.state.turns)
        history = History.starting_at(start.state, knows_the_turn=knows_the_turn)
        self._decoder = Decoder(history, may_join=not start.revision)
        self._decode()

    def _decode(self) -> None:
        self._beliefs = self._decoder.decode(self._journal.observations, self.hours)

    @property
    def _caller(self) -> Caller:
        return Caller(self._beliefs, self._journal, self._report, self.hours, self._written)

    @property
    def _maybe_out(self) -> int | None:
        """Who is asked about being out. A question that a tap raised stands until play goes on."""
        if self._asked_by_a_tap is not None and not self._written:
            return self._asked_by_a_tap
        return self.question.seat if self.question else None

    @property
    def notes(self) -> Notes:
        journal = self._journal
        times, observations = (journal.since, journal.at), tuple(journal.observations)
        return Notes(
            self._events, self.round.revision, *times, observations, self._written, self._said
        )

    @property
    def player(self) -> int | None:
        """Who has laid the tiles that are not called yet, if that is clear."""
        return self._caller.player

    def see(self, round_: Round, report: CameraReport) -> tuple[Round, list[Call]]:
        """The round may have changed since the last report, by a tap on Done or Undo."""
        self._take_up(round_)
        if round_.state.over:
            return round_, []
        self._observe(report)
        self._keep_time()
        self._write(self._caller.steps(), self._beliefs, report.at)
        if not (self.round.state.over or self.question) and self._maybe_out is None:
            winner = self._caller.winner(self.round.state)
            if winner is not None:
                self.round = self.round.push(ev.Ended(winner, at=report.at))
        calls = scribe.calls_between(round_.state, self.round.state, report.at)
        calls += [] if self.round.state.over else self._speak()
        return self.round, calls

    def answer(self, round_: Round, seat: int, at: float) -> tuple[Round, list[Call]]:
        """The players say who laid the tiles."""
        self._take_up(round_)
        beliefs = self._beliefs
        if self.question and self.question.seat is None and beliefs.seen:
            self._learn_seat(seat, beliefs.seen.at)
            if theirs := next((h for h in beliefs.histories if h.last_seat == seat), None):
                self._write(theirs.steps, Beliefs((theirs,)), at)
            else:  # it was no legal play for them
                self.round = round_.passed_to(seat, at)
            self._begin(self._fresh_notes(self._journal.at, beliefs.seen))
        return self.round, scribe.calls_between(round_.state, self.round.state, at)

    def _take_up(self, round_: Round) -> None:
        tapped = (round_.revision, round_.rules) != (self.round.revision, self.round.rules)
        self.round = round_
        if tapped:
            self._begin(self._fresh_notes(self._journal.at, self._beliefs.seen))

    def _observe(self, report: CameraReport) -> None:
        if not self._has_looked:  # what came before is none of this round's business
            self._has_looked = True
            self._begin(
                self._fresh_notes(
                    report.at, TableChanged.of(report.table, report.doubts, report.at)
                )
            )
        if report.turned:
            self.hours = [None if h is None else (h + report.turned) % HOURS for h in self.hours]
        if self._journal.see(report) and self.round.is_late(report.at):  # nobody pays for that time
            self.round = self.round.push(ev.Clock("restart", at=report.at))
        self._report = report
        self._decode()

    def _keep_time(self) -> None:
        state, caller, at = self.round.state, self._caller, self._report.at
        if state.deadline is None or state.deadline == self._deadline_met or self.question:
            return
        if not caller.has_rested(state.deadline, 0, state.current) or caller.has_more_to_call:
            return
        self._deadline_met, lap = state.deadline, self._journal.observations[-len(state.seats) :]
        if len(lap) == len(state.seats) and all(isinstance(each, TimeUp) for each in lap):
            self.round = self.round.push(ev.Clock("pause", at=at))  # everybody has left the table
        else:
            self._journal.add(TimeUp(at, state.current, self._report.pool_in_view))
            self._decode()

    def _write(self, steps: Sequence[Step] | None, beliefs: Beliefs, at: float) -> None:
        """Make these the round's events since the last tap, and say which counts are right."""
        events = self._written if steps is None else tuple(step.event for step in steps)
        same = scribe.in_common(events, self._written)
        undone, new, old = len(self._written) - same, events[same:], self.round.state
        later = scribe.rewritten(self.round, undone, new, frozenset(), at).state
        best = beliefs.best
        is_up_to_date = best.player is None and scribe.are_the_same(
            [s.event for s in best.steps], events
        )

        def is_sure(seat: int) -> bool:
            tiles = later.seats[seat].tiles
            if is_up_to_date:
                return beliefs.doubt_about(seat, tiles) <= (_EXACT if tiles else _OUT_AT_ONCE)
            # While something has yet to be called, a count is that of the turns that have been.
            return old.is_sure_of(seat) and tiles > 0 and not beliefs.blind_for and not undone

        sure = frozenset(filter(is_sure, range(len(later.seats))))
        self.round, self._written = scribe.rewritten(self.round, undone, new, sure, at), events
        self.round = scribe.trusting(self.round, sure, None if new or undone else old.maybe_out, at)
        for event, when in steps[same:] if steps else ():
            if isinstance(event, ev.Played | ev.Drew):
                self._learn_seat(event.seat, when)

    def _learn_seat(self, seat: int, at: float) -> None:
        """The arm that was observed at this time was that seat's."""
        observed = (each for each in self._journal.observations if each.at == at)
        arms = next((getattr(each, "arms", ()) for each in observed), ())
        if arms and self.hours[seat] is None and is_free(arms[0][0], self.hours):
            self.hours[seat] = arms[0][0]

    def _speak(self) -> list[Call]:
        caller, state, seen = self._caller, self.round.state, self._beliefs.seen
        self.remark = None if self.quiet else caller.remark(self.remark)
        self.question = caller.question(state, is_asking=bool(self.question))
        self.round = scribe.trusting(self.round, state.sure_seats, self._maybe_out, self._report.at)
        calls = []
        for call in filter(None, (self.remark, self.question)):
            meant = [spot.tile for fault in call.faults for spot in fault.tiles]
            about = (len(state.turns), meant) if meant else seen and seen.table
            if (said := f"{call.event} {call.seat} {about}") not in self._said:
                self._said = (*self._said[-_REMEMBERED:], said)
                calls.append(call)
        return calls

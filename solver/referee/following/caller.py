"""Decide what is clear enough to say now: which turns, which remark and which question."""

from collections.abc import Sequence
from dataclasses import dataclass

from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.following import scribe
from rummyscan.solver.referee.following.beliefs import Beliefs
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.history import Step
from rummyscan.solver.referee.following.journal import Journal
from rummyscan.solver.referee.following.observations import CameraReport, TimeUp, hours_apart
from rummyscan.solver.referee.following.remarks import remark_on
from rummyscan.solver.referee.round_state import RoundState

# Seconds for which things rest before each call.
DRAW_AFTER, PLAY_AFTER, ASK_WHO_AFTER, REMARK_AFTER = 1.2, 2.5, 4, 6
ASK_IF_OUT_AFTER, ASK_IF_OUT_AT_LAST = 7, 20  # if they well may be, and if they just may
_WELL_MAY, _JUST_MAY = 0.1, 0.002
_REREAD_WITHIN = 0.8  # seconds in which a better reading may follow
_FOR_A_READING, _FOR_THEIR_HAND, _FOR_A_NAME = 1.5, 4, 2  # seconds for which a call is held up
_NEAR_A_SEAT = 1.5  # hours
# The share of the histories that must agree: on a call, on one that has waited, and on blame
# or on withdrawing a call.
_AGREED, _LIKELY, _TO_BLAME = 0.85, 0.7, 0.95
_STEPS_TO_SETTLE = 3
_OUT = 0.035  # the most odds against a winner


@dataclass(frozen=True)
class Caller:
    """The referee's view at one report. `written` are the events that it has put in the round."""

    beliefs: Beliefs
    journal: Journal
    report: CameraReport
    hours: Sequence[float | None]
    written: Sequence[ev.Undoable]

    def has_rested(self, since: float, seconds: float, seat: int | None = None) -> bool:
        """A change that is yet to be read holds a call up for a while, as does that seat's hand."""
        report, hour = self.report, None if seat is None else self.hours[seat]
        at_work = hour is not None and any(
            hours_apart(h, hour) < _NEAR_A_SEAT for h in report.hands
        )
        calm = report.clear and not self._may_be_reread
        held_up = _FOR_THEIR_HAND if at_work else 0 if calm else _FOR_A_READING
        return report.at - since >= seconds + held_up

    @property
    def _may_be_reread(self) -> bool:
        return self.report.at - self.journal.changed_at < _REREAD_WITHIN

    @property
    def has_more_to_call(self) -> bool:
        return not scribe.are_the_same(
            [step.event for step in self.beliefs.best.steps], self.written
        )

    @property
    def player(self) -> int | None:
        """Who has laid the tiles that are not called yet, if that is clear."""
        best = self.beliefs.best
        seat = best.last_seat if best.player is None and self.has_more_to_call else best.player
        agreed = self.beliefs.chance(lambda history: seat in (history.player, history.last_seat))
        return seat if agreed >= _AGREED else None

    def steps(self) -> Sequence[Step] | None:
        """The steps that the round should now have, unless it should stay as it is."""
        best = self.beliefs.best
        same = scribe.in_common([step.event for step in best.steps], self.written)
        if same < len(self.written) and self._may_be_reread:
            return None
        steps = self._without_doubtful_blame(best.steps, same)
        for count in range(len(steps), same, -1):
            if self._can_call(steps[count - 1]):
                return steps[:count]
        if same < len(self.written):  # a call may have to go, with nothing in its place
            is_withdrawn = self.beliefs.chance(lambda h: len(h.steps) <= same) >= _TO_BLAME
            if is_withdrawn and self.has_rested(self.beliefs.at, PLAY_AFTER):
                return steps[:same]
        return None

    def _without_doubtful_blame(self, steps: Sequence[Step], same: int) -> list[Step]:
        """A mistake waits until it is beyond doubt. If play goes on first, it passes for a draw."""
        kept = [
            Step(event, step.at) for event, step in zip(self.written[:same], steps, strict=False)
        ]
        for number, (event, at) in enumerate(steps[same:], same):
            if isinstance(event, ev.Mistake) and self.beliefs.agreement(steps[number]) < _TO_BLAME:
                if len(steps) - number <= _STEPS_TO_SETTLE:
                    break
                event = ev.Drew(event.seat)
            kept.append(Step(event, at))
        return kept

    def _can_call(self, step: Step) -> bool:
        best, event, agreement = self.beliefs.best, step.event, self.beliefs.agreement(step)
        if agreement < _AGREED:  # but it may not be in enough doubt to be worth a question
            is_a_likely_play = isinstance(event, ev.Played) and agreement > _LIKELY
            is_a_table = isinstance(event, ev.Corrected) and event.table is not None
            waited = best.player is None and self.has_rested(step.at, ASK_WHO_AFTER)
            return (is_a_likely_play or is_a_table) and waited
        if isinstance(event, ev.Corrected):
            return self.has_rested(step.at, PLAY_AFTER)
        if isinstance(self.journal.observations[-1], TimeUp):
            return True
        if step != best.steps[-1]:
            return self.report.at - step.at >= DRAW_AFTER
        if isinstance(event, ev.Played) and best.may_go_on:
            return best.player is None and self.has_rested(step.at, PLAY_AFTER, event.seat)
        return self.has_rested(step.at, DRAW_AFTER)

    def winner(self, state: RoundState) -> int | None:
        """Play that stops at a count of zero bears it out, if this family seldom pauses so long."""
        best, idle = self.beliefs.best, self.journal.idle
        seat = best.last_seat
        if (
            seat is None
            or state.seats[seat].tiles
            or idle < ASK_IF_OUT_AFTER
            or self.has_more_to_call
        ):
            return None
        pauses = self.journal.pauses_after([step.at for step in best.steps])
        as_long = (sum(pause >= idle for pause in pauses) + 1) / (len(pauses) + 1)
        return seat if self.beliefs.doubt_about(seat, 0) * as_long <= _OUT else None

    def remark(self, last: Call | None) -> Call | None:
        """The remark to make now. The `last` one, if it still holds, is not held up again."""
        best, seen = self.beliefs.best, self.beliefs.seen
        if not seen or best.player is None:
            return None
        judged, state = best.judge(seen, best.player), best.state
        if judged.kind == "illegal":
            fault, seat = remark_on(state.table, judged.table, state.rules), self.player
        else:
            fault, seat = next(iter(judged.faults), None) if self.report.clear else None, None
        if not fault:
            return None
        stands = last and last.faults[0].message == fault.message
        if stands or self.has_rested(seen.at, REMARK_AFTER + _FOR_A_NAME * (seat is None), seat):
            return Call("remark", self.report.at, seat, (), judged.table, (fault,))
        return None

    def question(self, state: RoundState, *, is_asking: bool) -> Call | None:
        chances = [self.beliefs.count(seat).get(0, 0) for seat in range(len(state.seats))]
        last = self.beliefs.best.last_seat
        if last is not None and not state.seats[last].tiles:
            chances[last] += 1  # it is what the screen shows
        asks_who, chance = self._is_anybodys_play(is_asking=is_asking), max(chances)
        soon = chance > _WELL_MAY and not asks_who
        if chance > _JUST_MAY and self.journal.idle >= (
            ASK_IF_OUT_AFTER if soon else ASK_IF_OUT_AT_LAST
        ):
            return Call("question", self.report.at, chances.index(chance))
        return Call("question", self.report.at, None) if asks_who else None

    def _is_anybodys_play(self, *, is_asking: bool) -> bool:
        best = self.beliefs.best
        if best.last_seat is None or best.player is not None or not self.has_more_to_call:
            return False
        step = best.steps[-1]
        is_a_play = self.beliefs.chance(lambda h: h.may_go_on and h.steps[-1].at == step.at)
        rested = is_asking or self.has_rested(step.at, ASK_WHO_AFTER)
        return rested and is_a_play > _LIKELY >= self.beliefs.agreement(step)

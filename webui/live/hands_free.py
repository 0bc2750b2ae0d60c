"""Follow the round from the camera's reports. Call these with the host's lock."""

from contextlib import suppress

import msgspec

from rummyscan.solver.game.sets import is_set
from rummyscan.solver.play import commands
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.observations import CameraReport
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.round import Round
from rummyscan.solver.text.errors import InputError
from rummyscan.webui import clock
from rummyscan.webui.host import GameHost
from rummyscan.webui.live.seating import Seating

_NOTE_THE_TIME_EVERY = 3  # seconds, so that a restart knows how long the camera was gone


class HandsFree:
    """The referee of the current round, and the settings that it follows."""

    def __init__(self, host: GameHost) -> None:
        self._host = host
        self.seating = Seating(host.home)
        self._referee: Referee | None = None
        self._deadline_met: float | None = None

    @property
    def _round(self) -> Round:
        return self._host.state.round

    @property
    def is_on(self) -> bool:
        return self._host.state.mode == "hands-free"

    @property
    def is_quiet(self) -> bool:
        """Whether remarks wait until the turn ends."""
        return self._host.home.settings.get("quiet", False)

    @property
    def hours(self) -> list[float | None]:
        return self.seating.hours(self._round.players)

    @property
    def calling(self) -> int | None:
        """Who is asked to hold a hand in: each player, as their first turn begins."""
        game, hours = self._host.state, self.hours
        state = game.round.state
        if not self.is_on or None not in hours or state.over:
            return None
        if self.seating.asked_for:
            return hours.index(None)
        is_beginning = len(state.turns) < len(hours) and not game.new_tiles
        return state.current if is_beginning and hours[state.current] is None else None

    @property
    def _current(self) -> Referee | None:
        """The referee, if it is this round's under these names, and has not been switched off."""
        if not (referee := self._referee) or not self._host.state.referee_notes:
            return None
        theirs, ours = referee.round, self._round
        return referee if theirs.start is ours.start and theirs.players == ours.players else None

    @property
    def _up_to_date(self) -> Referee | None:
        """The referee, unless somebody has tapped since its last report."""
        referee = self._current
        return referee if referee and referee.round.revision == self._round.revision else None

    @property
    def asks_who(self) -> bool:
        question = referee.question if (referee := self._up_to_date) else None
        return question is not None and question.seat is None

    @property
    def player(self) -> int | None:
        """Who has been seen laying the tiles that are not called yet."""
        return referee.player if (referee := self._up_to_date) else None

    @property
    def nobodys_remark(self) -> Call | None:
        """A remark that names no player. The others are the table's notice."""
        remark = referee.remark if (referee := self._up_to_date) else None
        return remark if remark and remark.seat is None else None

    def see(self, report: CameraReport, held_hand: float | None) -> None:
        hours, players = self.hours, self._round.players
        if report.turned:
            self.seating.turn(players, report.turned)
        if not self.is_on:
            return self._press_done_when_time_is_up(report)
        if held_hand is not None and (seat := self.calling) is not None:
            self.seating.seat(players, seat, held_hand)
            hours = self.hours
        if not self._current and self._is_being_cleared(report):
            return None
        self._referee = referee = self._current or Referee(
            self._round, hours, self._host.state.referee_notes, knows_starter=False
        )
        referee.hours, referee.quiet = hours, self.is_quiet
        return self._follow(referee, *referee.see(self._round, report))

    def answer(self, seat: int) -> None:
        """Tell the referee who played."""
        if referee := self._up_to_date:
            self._follow(referee, *referee.answer(self._round, seat, clock.now()))

    def _is_being_cleared(self, report: CameraReport) -> bool:
        """Whether the last round's table still lies there, though the next has been dealt."""
        if not self._referee or self._round.state.can_undo:
            return False
        old, rules = self._referee.round.state.table, self._round.rules
        sets = [row for row in report.table if is_set(row, rules)]
        return bool(report.table) and all(any(set(row) <= set(was) for was in old) for row in sets)

    def _follow(self, referee: Referee, later: Round, calls: list[Call]) -> None:
        notes, kept = referee.notes, self._host.state.referee_notes
        if kept and msgspec.structs.replace(kept, at=notes.at) == notes:
            is_due = abs(notes.at - kept.at) > _NOTE_THE_TIME_EVERY and not later.state.over
            notes = notes if is_due else kept  # so that not every frame is written to disk
        is_new_remark = any(call.event == "remark" for call in calls)
        self._host.apply(commands.FollowCamera(later, notes, referee.remark, is_new_remark))
        if referee.hours != self.hours:
            self.seating.keep(later.players, referee.hours)

    def _press_done_when_time_is_up(self, report: CameraReport) -> None:
        """In a game with taps, the clock presses Done once no hand is at work on the table."""
        game, deadline = self._host.state, self._round.state.deadline
        is_due = game.follows_turns and game.round.is_late(report.at) and report.clear
        if is_due and deadline != self._deadline_met:
            self._deadline_met = deadline
            with suppress(InputError):
                self._host.apply(commands.TimeIsUp())

"""Feed the evening's round from the camera's reports. Call these with the evening's lock."""

import time
from contextlib import suppress

import msgspec

from rummyscan.solver.game.sets import is_set
from rummyscan.solver.referee.events import Clock
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.observations import CameraReport
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.webui.evening import refereeing, rounds
from rummyscan.webui.evening.holder import GameHost
from rummyscan.webui.live.seating import Seating
from rummyscan.webui.storage.scene import OpenVerdict

_NOTE_THE_TIME_EVERY = 3  # seconds, so that a restart knows how long the camera was gone


class HandsFree:
    """The referee of the current round, and the settings that it follows."""

    def __init__(self, host: GameHost) -> None:
        self._host = host
        self.seating = Seating(host.home)
        self._referee: Referee | None = None
        self._deadline_met: float | None = None
        self._lapses = 0  # turns in a row that the clock has closed

    @property
    def is_on(self) -> bool:
        wanted = self._host.home.recall("hands_free") is not False
        return wanted and not self._host.round.rules.is_gin

    @property
    def is_quiet(self) -> bool:
        """Whether remarks wait until the turn ends."""
        return bool(self._host.home.recall("quiet"))

    def switch(self, *, on: bool | None, quiet: bool | None) -> None:
        if quiet is not None:
            self._host.home.remember("quiet", quiet)
        if on is not None:
            self._host.home.remember("hands_free", on)
            self._referee = None
            self._host.commit(notes=None)

    @property
    def hours(self) -> list[float | None]:
        return self.seating.hours(self._host.round.players)

    @property
    def calling(self) -> int | None:
        """Who is asked to hold a hand in. Once play begins, seats are learnt from the plays."""
        now, hours = self._host.round.state, self.hours
        wanted = self.seating.asked_for or not (now.turns or now.table or self._host.lying)
        return hours.index(None) if self.is_on and wanted and None in hours else None

    @property
    def _current(self) -> Referee | None:
        referee = self._referee
        return referee if referee and referee.round.start is self._host.round.start else None

    @property
    def _up_to_date(self) -> Referee | None:
        """The referee, unless somebody has tapped since its last report."""
        referee = self._current
        return referee if referee and referee.round.revision == self._host.round.revision else None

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
        """One that names no player. The others are the table's notice."""
        remark = referee.remark if (referee := self._up_to_date) else None
        return remark if remark and remark.seat is None else None

    def see(self, report: CameraReport, held_hand: float | None) -> None:
        host, hours = self._host, self.hours
        if report.turned:
            self.seating.turn(host.round.players, report.turned)
        if host.round.state.over and not host.deal.game and not report.table:
            rounds.next_round(host)
        if refereeing.is_joining(host) and not report.table:
            host.commit(midway=False)
        if not self.is_on:
            return self._tap_for_the_players(report)
        if held_hand is not None and (seat := self.calling) is not None:
            self.seating.seat(host.round.players, seat, held_hand)
            hours = self.hours
        if not self._current and self._is_being_cleared(report):
            return None
        self._referee = referee = self._current or Referee(
            host.round, hours, host.scene.notes, knows_starter=False
        )
        referee.hours, referee.quiet = hours, self.is_quiet
        return self._commit(referee, *referee.see(host.round, report))

    def answer(self, seat: int) -> None:
        if referee := self._up_to_date:
            self._commit(referee, *referee.answer(self._host.round, seat, time.time()))

    def _is_being_cleared(self, report: CameraReport) -> bool:
        """The next round is dealt on the screen while the last one still lies on the table."""
        if not self._referee or self._host.round.state.earlier or self._host.scene.midway:
            return False
        old, rules = self._referee.round.state.table, self._host.round.rules
        sets = [row for row in report.table if is_set(row, rules)]
        return bool(report.table) and all(any(set(row) <= set(was) for was in old) for row in sets)

    def _commit(self, referee: Referee, later: Round, calls: list[Call]) -> None:
        host, notes, kept = self._host, referee.notes, self._host.scene.notes
        is_news = not kept or msgspec.structs.replace(kept, at=notes.at) != notes
        is_due = kept and abs(notes.at - kept.at) > _NOTE_THE_TIME_EVERY and not later.state.over
        if later is not host.round or is_news or is_due:
            host.commit(later, notes=notes)
        if referee.hours != self.hours:
            self.seating.keep(later.players, referee.hours)
        remark, said = referee.remark, host.scene.said
        if remark and remark.seat is not None:
            table = str(remark.table)
            if not said or any(call.event == "remark" for call in calls):
                host.tell(OpenVerdict("remark", remark.seat, table))
            elif said.kind == "remark" and said.table != table:
                host.commit(said=msgspec.structs.replace(said, table=table))
        elif said and said.kind == "remark":
            host.commit(said=None)

    def _tap_for_the_players(self, report: CameraReport) -> None:
        """With hands-free off, the camera still gives the first table, and the clock still runs."""
        host = self._host
        if not refereeing.is_joining(host):
            self._keep_time(report)
        elif report.clear and not table_faults(report.table, host.round.rules):
            with suppress(InputError):
                host.commit(host.round.joined_at(report.table, report.at))

    def _keep_time(self, report: CameraReport) -> None:
        """The clock presses Done once, as soon as no hand is at work on the table."""
        host, now = self._host, self._host.round.state
        if (
            not (host.round.is_late(report.at) and report.clear)
            or now.deadline == self._deadline_met
        ):
            return
        self._deadline_met = now.deadline
        with suppress(InputError):
            refereeing.done(host)
        turns = host.round.state.turns
        self._lapses = self._lapses + 1 if turns and not turns[-1].laid else 0
        if self._lapses >= len(now.seats):  # everybody has left the table
            self._lapses = 0
            host.commit(host.round.push(Clock("pause", at=report.at)))

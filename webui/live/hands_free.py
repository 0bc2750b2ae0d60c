"""Feed the evening's round from the camera's looks. Call these with the evening's lock."""

import time
from contextlib import suppress

import msgspec

from rummyscan.solver.game.sets import is_set
from rummyscan.solver.referee.events import Clock
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.observations import Look
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.turns import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.webui.evening import refereeing, rounds
from rummyscan.webui.evening.holder import Evening
from rummyscan.webui.live.seating import Seating
from rummyscan.webui.storage.scene import Said

_NOTE_THE_TIME_EVERY = 3  # seconds, so that a restart knows how long the camera was gone


class HandsFree:
    """The referee of the current round, and the settings that it follows."""

    def __init__(self, night: Evening) -> None:
        self._night = night
        self.seating = Seating(night.home)
        self._referee: Referee | None = None
        self._deadline_met: float | None = None
        self._lapses = 0  # turns in a row that the clock has closed

    @property
    def is_on(self) -> bool:
        wanted = self._night.home.recall("hands_free") is not False
        return wanted and not self._night.round.rules.is_gin

    @property
    def is_quiet(self) -> bool:
        """Whether remarks wait until the turn ends."""
        return bool(self._night.home.recall("quiet"))

    def switch(self, *, on: bool | None, quiet: bool | None) -> None:
        if quiet is not None:
            self._night.home.remember("quiet", quiet)
        if on is not None:
            self._night.home.remember("hands_free", on)
            self._referee = None
            self._night.commit(notes=None)

    @property
    def hours(self) -> list[float | None]:
        return self.seating.hours(self._night.round.players)

    @property
    def calling(self) -> int | None:
        """Who is asked to hold a hand in. Once play begins, seats are learnt from the plays."""
        now, hours = self._night.round.now, self.hours
        wanted = self.seating.asked_for or not (now.turns or now.table or self._night.lying)
        return hours.index(None) if self.is_on and wanted and None in hours else None

    @property
    def _current(self) -> Referee | None:
        referee = self._referee
        return referee if referee and referee.round.start is self._night.round.start else None

    @property
    def _up_to_date(self) -> Referee | None:
        """The referee, unless somebody has tapped since its last look."""
        referee = self._current
        return referee if referee and referee.round.revision == self._night.round.revision else None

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

    def see(self, look: Look, held_hand: float | None) -> None:
        night, hours = self._night, self.hours
        if look.turned:
            self.seating.turn(night.round.players, look.turned)
        if night.round.now.over and not night.deal.game and not look.table:
            rounds.next_round(night)
        if refereeing.is_joining(night) and not look.table:
            night.commit(midway=False)
        if not self.is_on:
            return self._tap_for_the_players(look)
        if held_hand is not None and (seat := self.calling) is not None:
            self.seating.seat(night.round.players, seat, held_hand)
            hours = self.hours
        if not self._current and self._is_being_cleared(look):
            return None
        self._referee = referee = self._current or Referee(
            night.round, hours, night.scene.notes, knows_starter=False
        )
        referee.hours, referee.quiet = hours, self.is_quiet
        return self._commit(referee, *referee.see(night.round, look))

    def answer(self, seat: int) -> None:
        if referee := self._up_to_date:
            self._commit(referee, *referee.answer(self._night.round, seat, time.time()))

    def _is_being_cleared(self, look: Look) -> bool:
        """The next round is dealt on the screen while the last one still lies on the table."""
        if not self._referee or self._night.round.now.earlier or self._night.scene.midway:
            return False
        old, rules = self._referee.round.now.table, self._night.round.rules
        sets = [row for row in look.table if is_set(row, rules)]
        return bool(look.table) and all(any(set(row) <= set(was) for was in old) for row in sets)

    def _commit(self, referee: Referee, later: Round, calls: list[Call]) -> None:
        night, notes, kept = self._night, referee.notes, self._night.scene.notes
        is_news = not kept or msgspec.structs.replace(kept, at=notes.at) != notes
        is_due = kept and abs(notes.at - kept.at) > _NOTE_THE_TIME_EVERY and not later.now.over
        if later is not night.round or is_news or is_due:
            night.commit(later, notes=notes)
        if referee.hours != self.hours:
            self.seating.keep(later.players, referee.hours)
        remark, said = referee.remark, night.scene.said
        if remark and remark.seat is not None:
            table = str(remark.table)
            if not said or any(call.event == "remark" for call in calls):
                night.tell(Said("remark", remark.seat, table))
            elif said.kind == "remark" and said.table != table:
                night.commit(said=msgspec.structs.replace(said, table=table))
        elif said and said.kind == "remark":
            night.commit(said=None)

    def _tap_for_the_players(self, look: Look) -> None:
        """With hands-free off, the camera still gives the first table, and the clock still runs."""
        night = self._night
        if not refereeing.is_joining(night):
            self._keep_time(look)
        elif look.clear and not table_faults(look.table, night.round.rules):
            with suppress(InputError):
                night.commit(night.round.joined_at(look.table, look.at))

    def _keep_time(self, look: Look) -> None:
        """The clock presses Done once, as soon as no hand is at work on the table."""
        night, now = self._night, self._night.round.now
        if not (night.round.is_late(look.at) and look.clear) or now.deadline == self._deadline_met:
            return
        self._deadline_met = now.deadline
        with suppress(InputError):
            refereeing.done(night)
        turns = night.round.now.turns
        self._lapses = self._lapses + 1 if turns and not turns[-1].laid else 0
        if self._lapses >= len(now.seats):  # everybody has left the table
            self._lapses = 0
            night.commit(night.round.push(Clock("pause", at=look.at)))

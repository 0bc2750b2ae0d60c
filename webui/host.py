"""The host of the only copy of the game state. It locks, stores, and wakes the screens."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Protocol

from flask import current_app

from rummyscan.solver.game.tiles import Table
from rummyscan.solver.play import commands, scores
from rummyscan.solver.play.apply import NOBODY, apply
from rummyscan.solver.play.refusals import ConflictError, GoneError
from rummyscan.solver.play.state import GameState, Sender
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui import clock
from rummyscan.webui.household import Household
from rummyscan.webui.storage import games, rounds
from rummyscan.webui.storage.settings import Settings
from rummyscan.webui.storage.store import StorageError

_LONGEST_READING = 30  # seconds


class Camera(Protocol):
    """Whatever watches the table live."""

    @property
    def state(self) -> str | None:
        """That of its last frame, or None while no camera is sending."""

    @property
    def player(self) -> int | None:
        """The seat that the new tiles were seen to come from."""

    def settle(self) -> None:
        """Wait, without the lock, until the table shown is the one at rest; or raise InputError."""

    def correct(self, table: Table, doubts: Sequence[Doubt]) -> None:
        """Take a player's word for what lies there. Called without the lock."""


class GameHost:
    """Holds the game `state`. Each change is one transaction, on disk before a screen hears of it.

    Hold `lock` from reading the state to committing what follows from it.
    """

    def __init__(self, home: Household) -> None:
        self.home = home
        self.lock = threading.Condition()
        self.camera: Camera | None = None
        self._run, self._changes = secrets.token_hex(6), 0
        self._photos_being_read = 0
        self._breaks = -1  # the time for which the server was off is one too
        self._state = GameState.with_no_game(home.rules)
        try:
            with home.store.transaction() as database:
                self._state = self._stored_state(database) or self._state
            # An earlier release wrote a round's end and its score apart, and may have died between.
            if self._state.game and (scored := scores.scored(self._state)) != self._state:
                self.commit(scored)
            elif self._state.game and not self._state.round_id:
                self.commit(self._state)
        except StorageError as error:
            home.warning = error.text
        self.give_back_lost_time()

    def _stored_state(self, database: sqlite3.Connection) -> GameState | None:
        if stored := rounds.load_current(database):
            return stored
        # Format 1 kept only which game was being played.
        with suppress(GoneError):
            game = games.load(database, self.home.settings.get("game") or 0)
            if game.rules.name == self.home.rules.name:
                return GameState.dealt(game, "hands-free", self.home.rules)
        return None

    @property
    def version(self) -> str:
        """A name for what the screens show, which tells the newer of two screens."""
        return f"{self._run}-{self._changes}"

    @property
    def is_watched(self) -> bool:
        return bool(self.camera and self.camera.state)

    @property
    def state(self) -> GameState:
        state, watched = self._state, self.is_watched
        return state if state.watched == watched else replace(state, watched=watched)

    def apply(
        self, command: commands.Command, sender: Sender = NOBODY, changes: Settings | None = None
    ) -> None:
        """Carry out one command and any `changes` that go with it, or raise and change nothing."""
        with self.lock:
            self.give_back_lost_time()
            state = self.state
            if isinstance(command, commands.Done) and self.camera and state.watched:
                state = replace(state, arm=self.camera.player)
            later = replace(apply(state, command, clock.now(), sender), arm=None)
            if later != self.state:
                self.commit(later, changes)

    def give_back_lost_time(self) -> None:
        """Restart a running clock if the laptop has slept, or its time has jumped."""
        with self.lock:
            breaks, state = clock.heartbeat.breaks(), self.state
            if breaks != self._breaks and state.round.state.deadline is not None:
                restart = commands.WorkClock("restart", revision=state.revision)
                with suppress(
                    InputError
                ):  # a full round, or a full disk; the next call tries again
                    self.commit(apply(state, restart, clock.now()))
                    self._breaks = breaks
            else:
                self._breaks = breaks

    def commit(self, later: GameState, changes: Settings | None = None) -> None:
        """Store a state, and any changes of the settings with it, and make it the current one."""
        with self.lock:
            changes, is_rescored = changes or Settings(), later.game != self._state.game
            try:
                with self.home.saving(changes, thoroughly=is_rescored) as database:
                    if later.game and is_rescored:
                        later = replace(later, game=games.save(database, later.game))
                    stored = rounds.save(database, later)
            except StorageError as error:
                if later.game:
                    raise
                # With no game there is no score to lose, so answers go on without the disk.
                stored, self.home.warning = later, error.text
                self.home.adopt(changes)
            self._state = stored
            self.announce()

    def announce(self) -> None:
        """Wake every screen."""
        with self.lock:
            self._changes += 1
            self.lock.notify_all()

    def wait_for_news(self, since: str | None, seconds: float) -> None:
        with self.lock:
            self.lock.wait_for(lambda: self.version != since, seconds)

    @contextmanager
    def reading_a_photo(self) -> Iterator[None]:
        with self.lock:
            self._photos_being_read += 1
        try:
            yield
        finally:
            with self.lock:
                self._photos_being_read -= 1
                self.lock.notify_all()

    def settle(self) -> None:
        """Wait for the table as it really lies. Call this without the lock."""
        with self.lock:
            if not self.lock.wait_for(lambda: not self._photos_being_read, _LONGEST_READING):
                raise ConflictError(say("A photo is still being read; try again in a moment."))
        if self.camera and self.is_watched:
            self.camera.settle()


def game_host() -> GameHost:
    current: GameHost = current_app.extensions["host"]
    return current

"""The only copy of the round. Every change is on disk before any screen hears of it."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Protocol

import msgspec
from flask import current_app

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.events import Clock
from rummyscan.solver.referee.round import Round
from rummyscan.solver.text.words import say
from rummyscan.webui.household import Household
from rummyscan.webui.storage.deals import Deals, StoredRound
from rummyscan.webui.storage.games import ConflictError, Game, Games, GoneError
from rummyscan.webui.storage.scene import OpenVerdict, Scene, Unsure, doubts_in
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
        """A player says that this is what lies there. Called without the lock."""


def moved_on() -> ConflictError:
    return ConflictError(say("The game has moved on; look again before you tap."))


def unnamed(rules: Rules, count: int = 0) -> Round:
    """A round for people who have set nothing up, so its clock waits to be started."""
    players = [f"Player {number + 1}" for number in range(count or rules.min_players)]
    return Round.deal(rules, players, timed=False)


class GameHost:
    """Hold `lock` from reading `round` to committing what follows from it."""

    def __init__(self, home: Household) -> None:
        self.home, self.deals = home, Deals(home.store)
        self.lock = threading.Condition()
        self.camera: Camera | None = None
        self.listeners: list[Callable[[], None]] = []  # called, locked, when the round changes
        self._run, self._changes = secrets.token_hex(6), 0
        self._photos_being_read = 0
        self.deal = self._first_deal()
        if self.round.is_late(time.time()):  # nobody pays for the time that the server was off
            with suppress(StorageError):
                self.commit(self.round.push(Clock("restart", at=time.time())))

    def _first_deal(self) -> StoredRound:
        try:
            if stored := self.deals.current():
                return stored
            # Format 1 kept only which game was being played.
            with suppress(GoneError):
                game = Games(self.home.store).get(self.home.recall("game") or 0)
                if game.rules.name == self.home.rules.name:
                    return StoredRound(Round.deal(self.home.rules, game.players), game.id)
        except StorageError as error:
            self.home.warning = error.text
        return StoredRound(unnamed(self.home.rules), scene=Scene(midway=True))

    @property
    def version(self) -> str:
        """Changes with anything that a screen shows, and tells the newer of two screens."""
        return f"{self._run}-{self._changes}"

    @property
    def round(self) -> Round:
        return self.deal.round

    @property
    def scene(self) -> Scene:
        return self.deal.scene

    @property
    def game(self) -> Game | None:
        with suppress(GoneError, StorageError):
            return Games(self.home.store).get(self.deal.game) if self.deal.game else None
        return None

    @property
    def is_watched(self) -> bool:
        return bool(self.camera and self.camera.state)

    @property
    def lying(self) -> Table:
        return self.deal.lying

    @property
    def doubts(self) -> list[Doubt]:
        return doubts_in(self.lying, self.scene.unsure, "after")

    @contextmanager
    def acting(self, revision: int) -> Iterator[Round]:
        """For a command, which must be meant for the turn that is being played."""
        with self.lock:
            if revision != self.deal.revision:
                raise moved_on()
            yield self.round

    def commit(self, later: Round | None = None, **scene: Any) -> None:
        """Keep a later state of this round, and any changes to the scene."""
        with self.lock:
            later = later or self.round
            if later.revision != self.round.revision:
                scene = self._for_a_new_turn(later) | scene
            changed = later is not self.round
            self._keep(
                replace(self.deal, round=later, scene=msgspec.structs.replace(self.scene, **scene))
            )
            for listener in self.listeners if changed else ():
                listener()

    def _for_a_new_turn(self, later: Round) -> dict[str, Any]:
        """A camera still sees what it saw. A photo is out of date."""
        scene: dict[str, Any] = {"said": None, "took_discard": False}
        now = self.round.state
        if len(later.state.turns) != len(now.turns) and now.seats[now.current].to_give >= 0:
            scene["discard"] = None  # whatever was discarded has not been named
        if later.state.table != self.round.state.table:
            scene["accepted"] = self.scene.unsure if later.state.table == self.lying else ()
        if self.is_watched:
            return scene | {"table": str(self.lying)}
        return scene | {"table": None, "unsure": ()}

    def show(self, table: Table, doubts: Iterable[Doubt] = (), *, photo: bool = False) -> None:
        """This is how the table lies now. What was said of another table no longer holds."""
        with self.lock:
            unsure, said = tuple(map(Unsure.of, doubts)), self.scene.said
            if (self.scene.table, self.scene.unsure) != (str(table), unsure):
                holds = said and said.table == str(table) and said.kind != "unsure"
                holds = holds or (said and said.kind == "remark")  # the referee withdraws that
                said = said if holds else None
                self.commit(table=str(table), unsure=unsure, said=said, photographed=photo)

    def tell(self, said: OpenVerdict) -> None:
        with self.lock:
            self.commit(said=msgspec.structs.replace(said, number=secrets.randbits(30)))

    def begin(self, deal: StoredRound) -> None:
        """Make another round, new or stored, the current one."""
        with self.lock:
            self._keep(replace(deal, offset=self.deal.revision + 1))
            for listener in self.listeners:
                listener()

    def _keep(self, deal: StoredRound) -> None:
        try:
            self.deal = self.deals.save(deal)
        except StorageError as error:
            if deal.game:
                raise
            # A photo and an answer need no disk.
            self.deal, self.home.warning = deal, error.text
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


def evening() -> GameHost:
    current: GameHost = current_app.extensions["evening"]
    return current

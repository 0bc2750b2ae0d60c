"""The settings that every browser in the house shares."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from flask import current_app

from rummyscan.calibration import profile_file
from rummyscan.solver.game.rules import PRESETS, Rules, preset
from rummyscan.solver.play.game import Game
from rummyscan.solver.text.words import Text
from rummyscan.vision.profile import Profile
from rummyscan.webui.known_boxes import KnownBoxes
from rummyscan.webui.storage import games, settings
from rummyscan.webui.storage.settings import Settings
from rummyscan.webui.storage.store import StorageError, Store


class Household:
    """The `settings`, which are written through to the store, and the rules that they choose."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.warning: Text | None = None  # why the store cannot be used
        self.settings = Settings()
        self._lock = threading.RLock()
        try:
            with store.transaction() as database:
                self.adopt(settings.load(database))
        except StorageError as error:
            self.warning = error.text
        self.boxes = KnownBoxes(self.settings.get("boxes"), self.save)
        # Boxes that could not be loaded must not be saved over.
        self.boxes.problem = self.boxes.problem or self.warning
        if (stored := self.settings.get("profile")) and not self.boxes.problem:
            profile = profile_file.from_dict(stored)
            names = [name for name in PRESETS if profile.suits(self.rules_of(name))]
            self.boxes.calibrate(profile, self.taking_inks(profile, names) | {"profile": None})

    def adopt(self, changes: Settings) -> None:
        """Change settings in memory only."""
        with self._lock:
            self.settings = self.settings | changes

    @contextmanager
    def saving(self, changes: Settings, *, thoroughly: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction for these changes and whatever else is written. It may be refused."""
        with self._lock:
            with self.store.transaction(write=True, thoroughly=thoroughly) as database:
                settings.save(database, changes)
                yield database
            self.adopt(changes)
            self.warning = None

    def save_or_refuse(self, changes: Settings) -> None:
        """Save changes that a restart must not undo. On a `StorageError`, nothing changes."""
        with self.saving(changes):
            pass

    def save(self, changes: Settings) -> None:
        """Save changes if the store allows. If it does not, they hold for now, with a warning."""
        try:
            self.save_or_refuse(changes)
        except StorageError as error:
            self.adopt(changes)
            self.warning = error.text

    def stored_game(self, game_id: int) -> Game:
        with self.store.transaction() as database:
            return games.load(database, game_id)

    @property
    def has_chosen(self) -> bool:
        return "rules" in self.settings

    @property
    def rules(self) -> Rules:
        return Rules(**self.settings.get("rules", {}))

    def rules_of(self, name: str) -> Rules:
        """That game, with the house rules that it was last played by."""
        usual, last = preset(name), self.settings.get("rules", {})
        others = self.settings.get("house_rules", {})
        kept = last if last.get("name") == usual.name else others.get(usual.name)
        return Rules(**kept) if kept else usual

    def choosing(self, rules: Rules) -> Settings:
        """The changes that make these the chosen rules."""
        changes = Settings(rules=asdict(rules))
        if (last := self.settings.get("rules")) and last["name"] != rules.name:
            changes["house_rules"] = self.settings.get("house_rules", {}) | {last["name"]: last}
        return changes

    def taking_inks(self, profile: Profile, names: Iterable[str]) -> Settings:
        """The changes that give those games a calibrated box's inks."""
        changes, others = Settings(), dict(self.settings.get("house_rules", {}))
        for rules in map(self.rules_of, names):
            if profile.has_inks_of(rules):
                continue
            if rules.name == self.rules.name:
                changes["rules"] = asdict(profile.fit(rules))
            else:
                changes["house_rules"] = others = others | {rules.name: asdict(profile.fit(rules))}
        return changes

    @property
    def profile(self) -> Profile | None:
        """The calibration that names and colours the inks: that of the box last seen, if any."""
        last = next(iter(self.boxes.shelf.boxes), None)
        profile = last and last.calibration
        return profile if profile and profile.has_inks_of(self.rules) else None


def household() -> Household:
    current: Household = current_app.extensions["household"]
    return current

"""The settings that every browser in the house shares."""

import threading
from dataclasses import asdict
from typing import Any

from flask import current_app

from rummyscan.solver.game.rules import Rules, preset
from rummyscan.solver.text.words import Text
from rummyscan.vision.profile import Profile
from rummyscan.webui.profiles import Profiles
from rummyscan.webui.storage.store import StorageError, Store
from rummyscan.webui.storage.together import together


class Household:
    """Settings are written through to the store. If it fails, play goes on, with a warning."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.warning: Text | None = None
        self._lock = threading.RLock()
        try:
            self._settings = store.settings()
        except StorageError as error:
            self._settings, self.warning = {}, error.text
        self.profiles = Profiles(self.recall("profile"), self.remember)

    def recall(self, name: str) -> Any:
        return self._settings.get(name)

    def remember(self, name: str, value: object) -> None:
        with self._lock:
            self._settings[name] = value
            try:
                self.store.remember(name, value)
                self.warning = None
            except StorageError as error:
                self.warning = error.text

    def remember_or_refuse(self, **settings: object) -> None:
        """For changes that a restart must not undo. Raises StorageError, and then changes none."""
        with self._lock:
            with together(self.store) as store:
                for name, value in settings.items():
                    store.remember(name, value)
            self._settings |= settings

    @property
    def has_chosen(self) -> bool:
        return "rules" in self._settings

    @property
    def rules(self) -> Rules:
        return self.for_this_box(Rules(**self._settings.get("rules", {})))

    def for_this_box(self, rules: Rules) -> Rules:
        return profile.fit(rules) if (profile := self.profiles.for_game(rules)) else rules

    def rules_of(self, name: str) -> Rules:
        """That game, with the house rules that it was last played by."""
        usual, last = preset(name), self._settings.get("rules", {})
        kept = last if last.get("name") == usual.name else self._house_rules.get(usual.name)
        return Rules(**kept) if kept else usual

    @property
    def _house_rules(self) -> dict[str, dict[str, Any]]:
        return dict(self._settings.get("house_rules", {}))

    def choose(self, rules: Rules) -> None:
        with self._lock:
            if (last := self._settings.get("rules")) and last["name"] != rules.name:
                self.remember("house_rules", self._house_rules | {last["name"]: last})
            self.remember("rules", asdict(rules))

    @property
    def profile(self) -> Profile | None:
        """The calibration, if it is of the box that the chosen game is played with."""
        return self.profiles.for_game(self.rules)


def household() -> Household:
    current: Household = current_app.extensions["household"]
    return current

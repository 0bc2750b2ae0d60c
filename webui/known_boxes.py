"""The boxes of tiles that the household plays with. They are learnt as it plays, and stored."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rummyscan.calibration import shelf_format
from rummyscan.calibration.lessons import Lesson
from rummyscan.calibration.shelf import Shelf
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.profile import Profile
from rummyscan.vision.result import Scan
from rummyscan.webui.storage.settings import Settings
from rummyscan.webui.storage.store import StorageError

_PHOTOS_IN_MIND = 24


class KnownBoxes:
    """Holds the `shelf` of boxes, and saves each change to it.

    The last few scans stay in memory, since a correction may come long after its photo.
    """

    def __init__(self, stored: dict[str, Any] | None, save: Callable[[Settings], None]) -> None:
        shelf = shelf_format.from_dict(stored) if stored else Shelf()
        self.shelf = shelf or Shelf()
        self.edition = 0  # counts the changes after which a live table is read afresh
        self.problem: Text | None = None  # why nothing can be saved
        if not shelf:
            self.problem = say(
                "Your boxes were saved by a newer rummyscan, or are damaged; "
                "update rummyscan, or put back a backup."
            )
        self._save, self._lock = save, threading.Lock()
        self._scans: dict[str, Scan] = {}

    @property
    def profiles(self) -> list[Profile]:
        return self.shelf.profiles

    @property
    def last_calibration(self) -> Profile | None:
        calibrated = (box for box in self.shelf.boxes if box.calibration)
        latest = max(calibrated, key=lambda box: box.number, default=None)
        return latest.calibration if latest else None

    def to_download(self, number: int | None) -> Profile | None:
        """That box's profile; or else the one that was last seen, of those calibrated if any."""
        whole = [
            b for b in self.shelf.boxes if b.profile.has_every_ink and number in (None, b.number)
        ]
        box = min(whole, key=lambda box: not box.calibration, default=None)
        return box.profile if box else None

    def remember(self, photo: str, scan: Scan) -> None:
        with self._lock:
            self._scans = dict([*self._scans.items(), (photo, scan)][-_PHOTOS_IN_MIND:])

    def scan_of(self, photo: str) -> Scan | None:
        return self._scans.get(photo)

    def learn(self, lesson: Lesson, matched: Profile | None) -> None:
        """Take a lesson from tiles that `matched` a known box, or none."""
        with self._lock:
            self._keep(self.shelf.taught(lesson, matched.box if matched else None))

    def calibrate(self, profile: Profile, changes: Settings) -> None:
        """Keep a calibration, and save those other changes with it."""
        if self.problem:
            raise StorageError(self.problem)
        with self._lock:
            self._keep(self.shelf.calibrated(profile), changes)
            self.edition += 1

    def forget(self, *numbers: int) -> None:
        with self._lock:
            self._scans = {}
            self._keep(self.shelf.without(*numbers))
            self.edition += 1

    def may_offer(self, colours: str, rules: Rules) -> bool:
        """Whether the players have yet to refuse these inks for that game."""
        return f"{rules.name} {colours}" not in self.shelf.refused_inks

    def refuse_inks(self, colours: str, rules: Rules) -> None:
        with self._lock:
            refused = dict.fromkeys([*self.shelf.refused_inks, f"{rules.name} {colours}"])
            self._keep(replace(self.shelf, refused_inks=tuple(refused)))

    def _keep(self, shelf: Shelf, changes: Settings | None = None) -> None:
        is_new, self.shelf = shelf != self.shelf, shelf
        if is_new and not self.problem:
            self._save((changes or Settings()) | Settings(boxes=shelf_format.to_dict(shelf)))

"""Teach the household's boxes from the table that a live camera reads."""

import uuid
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from rummyscan.calibration.lessons import Example, example_of, lesson_of
from rummyscan.solver.game.tiles import JOKER, Tile
from rummyscan.vision.live.tracks import Track
from rummyscan.vision.live.watcher import Watcher
from rummyscan.vision.profile import Profile
from rummyscan.vision.result import SeenTile
from rummyscan.webui.known_boxes import KnownBoxes

# Seconds between two looks at the table, and for which each takes the place of the one before.
_BETWEEN_LOOKS, _ONE_LESSON = 20, 600


@dataclass
class _Correction:
    """A tile as it was read, what a player last said that it is, and the key of that lesson."""

    seen: SeenTile
    key: str
    told: Tile | None = None


class Teacher:
    """Turns a watched table's good sets, and each correction to it, into lessons."""

    def __init__(self, boxes: KnownBoxes) -> None:
        self._boxes, self._name = boxes, uuid.uuid4().hex
        self._looked_at, self._version = -float(_BETWEEN_LOOKS), -1
        self._fullest = "", 0  # the last lesson's key, and how many tiles it had
        self._corrections: WeakKeyDictionary[Track, _Correction] = WeakKeyDictionary()

    def start_afresh(self) -> None:
        """Take the next table as another box's."""
        self._name = uuid.uuid4().hex

    def see(self, watcher: Watcher, at: float) -> None:
        """Learn from a table at rest, if it has changed."""
        is_due = abs(at - self._looked_at) >= _BETWEEN_LOOKS
        if is_due and watcher.state == "steady" and watcher.version != self._version:
            self._learn_the_table(watcher, at)

    def corrected(self, watcher: Watcher, at: float, *, added_a_joker: bool) -> None:
        """Learn from the tiles that a player has just put right.

        Each has a lesson of its own, which outlasts the tile, and is emptied if it is put back.
        """
        if not (watcher.tabletop and watcher.scan):
            return
        matched = self._learn_the_table(watcher, at)
        for track in watcher.tabletop.layout.tracks:
            if track.correction is None:
                continue
            old = self._corrections.setdefault(track, _Correction(track.seen, uuid.uuid4().hex))
            if old.told != track.correction:
                is_put_back = old.told is not None and track.correction == old.seen.tile
                told = example_of(old.seen, track.correction, is_in_a_set=False)
                self._boxes.learn(lesson_of(old.key, [] if is_put_back else [told]), matched)
                old.told = track.correction
        # An odd joker may be only a mark. Which mark was meant is plain only if there is one.
        looks = watcher.scan.unreadable_looks
        if len(looks) == len(watcher.scan.unreadable) == 1:
            jokers = [Example(looks[0], JOKER, None, True, False)] * added_a_joker
            self._boxes.learn(lesson_of(f"{self._name} {hash(looks)}", jokers), matched)

    def _learn_the_table(self, watcher: Watcher, at: float) -> Profile | None:
        """Learn from the tiles that nobody has corrected, and give their box."""
        if not (watcher.tabletop and watcher.scan):
            return None
        self._looked_at, self._version = at, watcher.version
        layout, matched = watcher.tabletop.layout, watcher.scan.profile
        examples = [
            example_of(track.seen, None, is_in_a_set=layout.is_a_set(row))
            for row in layout.rows
            for track in row
            if track.correction is None
        ]
        key = f"{self._name} {at // _ONE_LESSON:.0f} {matched and matched.box}"
        # A table that is being cleared has less to teach than it had.
        if key != self._fullest[0] or 2 * len(examples) > self._fullest[1]:
            self._boxes.learn(lesson_of(key, examples), matched)
            self._fullest = key, max(len(examples), self._fullest[1] * (key == self._fullest[0]))
        return box.profile if (box := self._boxes.shelf.box_with(key)) else matched

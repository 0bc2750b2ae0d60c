"""The one watcher, fed by whichever device was last made the camera. Nothing is stored."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np
from flask import current_app

from rummyscan.solver.game.tiles import JOKER, Table, Tiles
from rummyscan.solver.play.commands import ShowTable
from rummyscan.solver.play.refusals import ConflictError
from rummyscan.solver.referee.doubts import Doubt, UnsureTile
from rummyscan.solver.referee.following.observations import CameraReport, Observation, TableChanged
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.arrays import Picture
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.live.overlay import outlines_to_draw
from rummyscan.vision.live.watcher import Watcher
from rummyscan.vision.result import Scan, SeenRow, Tip
from rummyscan.vision.scanner import scan_photo
from rummyscan.webui import clock, other_inks
from rummyscan.webui.host import GameHost
from rummyscan.webui.live import edits
from rummyscan.webui.live.hands_free import HandsFree
from rummyscan.webui.live.rack_search import RackSearch
from rummyscan.webui.live.teacher import Teacher
from rummyscan.webui.photos import is_for_the_page

GONE_AFTER = 10  # seconds without a frame; a camera pauses for less while it reads a rack
LONGEST_SETTLING = 10  # seconds


class CameraView(NamedTuple):
    """What screens show of the camera."""

    is_live: bool
    advice: Text | None
    is_quiet: bool  # remarks wait until the turn ends
    places: dict[str, Any] | None
    is_marked: bool  # the players drew the play area
    hours: list[float | None]  # each seat's side, on a clock face laid over the picture
    calling: int | None  # the seat that is asked to hold a hand in
    calls_the_roll: bool  # every seat is asked in turn, and not only the one that is to play
    asks_who: bool
    remark: Text | None  # one that names no player
    other_inks: str | None  # those to offer, since the camera sees one that the game lacks


class LiveCamera:
    """The camera in use. Take its `lock` before the host's, never after it."""

    def __init__(self, host: GameHost) -> None:
        self.lock = threading.Condition()
        self.watcher = Watcher(host.state.round.rules)
        self.hands_free = HandsFree(host)
        self.state: str | None = None  # that of the last frame, while frames are coming
        self._host, self._teacher = host, Teacher(host.home.boxes)
        self._inks = other_inks.InksInView()
        self._names: deque[str] = deque(maxlen=16)  # the last is the camera in use
        self._frames, self._at = 0, 0.0
        self._places: dict[str, Any] | None = None
        self._told: list[Observation] = []  # by the players, since the last frame
        self._rewrite: edits.Rewrite | None = None
        self._is_shared = False  # the table read is fit for everybody to see
        self._advice: tuple[Tip, ...] = ()
        self._announced: object = None
        self.rack_search: RackSearch | None = None
        self._table_picture: Picture | None = None  # the last frame of the table at rest

    @property
    def player(self) -> int | None:
        return self.hands_free.player

    @property
    def _other_inks(self) -> str | None:
        rules, colours = self._host.state.round.rules, self._inks.colours(self._host.state)
        return colours if colours and self._host.home.boxes.may_offer(colours, rules) else None

    def see(self, name: str, picture: Picture, angle: int | None = None) -> None:
        """Take a frame. A new camera takes over, and the one before waits until it has gone."""
        with self.lock:
            if not self._names or name != self._names[-1]:
                if name in self._names and self.state:
                    raise ConflictError(
                        say("Another camera is watching the table; close one of them.")
                    )
                self._names.append(name)
                self.watcher.start_afresh()
                self._teacher.start_afresh()
                self._table_picture = None
            if (now := clock.now()) < self._at:  # the laptop's clock was put back
                self.watcher = Watcher(self._host.state.round.rules)
            self._at = now
            boxes = self._host.home.boxes
            self.watcher.use(self._host.state.round.rules, boxes.profiles, boxes.edition)
            self._mark_play_area()
            # While a rack is held up, the referee goes on seeing the table as it was.
            table = self._table_picture
            if table is not None and self._shows_the_rack(picture, table):
                picture = table
            report = self.watcher.see(picture, now, angle)
            if self.watcher.state == "steady" and not (report and report.hands):
                self._table_picture = picture
            self._places = outlines_to_draw(top) if (top := self.watcher.tabletop) else None
            if not self.state:
                threading.Thread(target=self._notice_silence, daemon=True).start()
            self.state = self.watcher.state
            if (scan := self.watcher.scan) and report:
                self._inks.see("table", scan.tiles, self._host.state)
            tips = self.watcher.advice
            self._advice = tuple(tip for tip in tips if not scan or is_for_the_page(tip, scan))
            self._teacher.see(self.watcher, now)
            self._frames += 1
            self.lock.notify_all()
            with self._host.lock:
                if report:
                    self._pass_on(report)
                self._announce()

    def look_for_a_rack(self, key: str) -> None:
        """Search every camera's frames for the rack of the player on turn, for this hint."""
        game, profiles = self._host.state, self._host.home.boxes.profiles
        state, counts = game.round.state, None
        if game.follows_turns and state.is_sure_of(state.current):
            held = state.seats[state.current].tiles
            counts = range(held - len(game.new_tiles), held + 2)

        def read(picture: Picture) -> Scan:
            scan = scan_photo(Photo.of(picture), state.rules, profiles, second_opinion=False)
            self._inks.see("rack", scan.tiles, game)
            return scan

        self.rack_search = RackSearch(key, read, counts, game.seen_table.tiles)

    def see_rack(self, key: str, picture: Picture) -> None:
        """Take a frame from a camera that is on only for that hint."""
        if self.rack_search and self.rack_search.key == key:
            self._shows_the_rack(picture, None)

    def _shows_the_rack(self, picture: Picture, before: Picture | None) -> bool:
        if not (search := self.rack_search):
            return False
        known, shows_it = search.rack, search.see(picture, before)
        if search.rack != known:
            self._host.announce()
        return shows_it

    def _mark_play_area(self) -> None:
        corners, marked = self.hands_free.seating.play_area, self.watcher.marked
        if corners is None and marked is not None:
            self.watcher.mark_play_area(None)
        elif corners and (marked is None or not np.array_equal(corners, marked)):
            self.watcher.mark_play_area(np.array(corners))

    def _pass_on(self, report: CameraReport) -> None:
        host = self._host
        host.give_back_lost_time()
        if self._rewrite and not self._rewrite.holds_for(report):
            self._rewrite = None
        report = self._rewrite.applied(report) if self._rewrite else report
        report, self._told = replace(report, settled=(*report.settled, *self._told)), []
        is_strange = report.table.tiles - host.state.round.state.table.tiles and table_faults(
            report.table, host.state.round.rules
        )
        self._is_shared = not is_strange or host.state.round.could_lead_to(report.table)
        if self._is_shared and not self._other_inks:
            unsure = tuple(map(UnsureTile.of, report.doubts))
            host.apply(ShowTable(str(report.table), unsure, "camera", revision=host.state.revision))
        else:  # it may be a rack, or the game's inks may be wrong, so the referee is to keep quiet
            report = replace(report, recent=tuple(map(_unclear, report.recent)), clear=False)
        self.hands_free.see(report, self.watcher.held_hand)

    def _notice_silence(self) -> None:
        with self.lock:
            while self._next_frame(GONE_AFTER):
                pass
            self.state = None
            with self._host.lock:
                self._announce()

    def _next_frame(self, seconds: float) -> bool:
        last = self._frames
        return self.lock.wait_for(lambda: self._frames != last, seconds)

    def _announce(self) -> None:
        if (shown := self.for_screens()) != self._announced:
            self._announced = shown
            self._host.announce()

    def settle(self) -> None:
        """Wait for two steady frames, since the first may have been taken before the tap."""
        end, steady = time.monotonic() + LONGEST_SETTLING, 0
        with self.lock:
            while steady < 2:
                if not self._next_frame(end - time.monotonic()):
                    break
                steady = steady + 1 if self.state == "steady" else 0
            if steady < 2:
                raise InputError(
                    say("The table is not holding still; clear it of hands, then press Done.")
                )
            if not self._is_shared:
                raise InputError(
                    say("The camera does not see this round's table; point it at the tiles.")
                )

    def correct(self, table: Table, doubts: Sequence[Doubt]) -> None:
        with self.lock:
            self._rewrite = edits.correct(self.watcher, table, doubts, self._at)
            rewrite = self._rewrite
            added = Table(rewrite.meant).tiles - Table(rewrite.read).tiles if rewrite else Tiles()
            self._teacher.corrected(self.watcher, self._at, added_a_joker=JOKER in added)
            self._told = [TableChanged.of(table, doubts, self._at)]

    def public_picture(self) -> Picture | None:
        with self.lock:
            return self.watcher.public_picture(with_tiles=self._is_shared) if self.state else None

    def public_rows(self) -> tuple[tuple[int, int] | None, list[SeenRow]]:
        """The picture's size, and where the table's tiles lie in it."""
        with self.lock:
            top = self.watcher.tabletop if self.state and self._is_shared else None
            height, width = top.background.shape if top else (0, 0)
            return ((width, height), self.watcher.public_rows) if top else (None, [])

    def for_screens(self) -> CameraView | None:
        """What screens show of the camera; None until one is used. Call it with the host's lock."""
        if not self._frames:
            return None
        following, is_live = self.hands_free, self.state is not None
        remark, marked = following.nobodys_remark, following.seating.play_area
        # An area that was just marked shows before the next frame.
        places = self._places | {"area": marked} if self._places and marked else self._places
        return CameraView(
            is_live=is_live,
            advice=self._advice[0].text if is_live and self._advice else None,
            is_quiet=following.is_quiet,
            places=places if is_live else None,
            is_marked=marked is not None,
            hours=following.hours if following.is_on else [],
            calling=following.calling if is_live else None,
            calls_the_roll=following.seating.asked_for,
            asks_who=following.asks_who,
            remark=remark.text(self._host.state.round.players) if remark and is_live else None,
            other_inks=self._other_inks,
        )


def live_camera() -> LiveCamera:
    camera: LiveCamera = current_app.extensions["camera"]
    return camera


def _unclear(seen: Observation) -> Observation:
    is_a_table = isinstance(seen, TableChanged)
    return msgspec.structs.replace(seen, partly_unread=True) if is_a_table else seen

"""Watch a table through a stream of frames, and read it only when and where it has changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.referee.following.observations import HOURS, CameraReport, Observation
from rummyscan.solver.text.errors import InputError
from rummyscan.vision.advice.quality import TOO_DARK
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.input.scaling import halve
from rummyscan.vision.live.blanking import PublicPicture
from rummyscan.vision.live.focus import Focus
from rummyscan.vision.live.pace import TOO_SLOW, Pace
from rummyscan.vision.live.reading import FrameReader, FrameReading, moved, moved_tile
from rummyscan.vision.live.tabletop import Tabletop
from rummyscan.vision.live.thumbnails import SIDE, Thumbnail, grown
from rummyscan.vision.live.turning import turn_between
from rummyscan.vision.live.when_to_read import ReadingPlan
from rummyscan.vision.plane import Rectangle
from rummyscan.vision.profile import Profile
from rummyscan.vision.result import Scan, SeenRow, SeenTile, Tip

State = Literal["steady", "changing", "covered", "dark"]

_TRY_AGAIN, _HANDLING = 0.7, 1  # seconds
_A_TURN = 0.7  # hours; less is a bump
_TOO_MUCH_MISSED = 0.08  # of the picture, changed while the camera was gone
_IN_ONE_SET, _IN_SEVERAL = 3, 6  # tiles; one set may have been turned by hand


class Watcher:
    """Turns a camera's frames into scans of the table, and into reports for the referee.

    `scan` is the table as it last rested, and `version` counts the times its tiles changed.
    """

    def __init__(self, rules: Rules, profiles: Sequence[Profile] = ()) -> None:
        self.rules, self.profiles = rules, profiles
        self._edition = 0
        self.state: State = "changing"
        self.scan: Scan | None = None
        self.version = 0
        self.readings = 0
        self.trouble: InputError | None = None  # why the last picture could not be read
        self.tabletop: Tabletop | None = None
        self.marked: Array | None = None  # the play area's corners, in shares of the picture
        self._plan: ReadingPlan | None = None
        self._reader, self._focus, self._pace = FrameReader(), Focus(), Pace()
        self._public: PublicPicture | None = None
        self._to_frame: Array | None = None
        self._settled: list[Observation] = []  # not yet told
        self._old_tiles: list[SeenTile] = []  # as the camera saw them before it was moved
        self._angle: int | None = None
        self._turned = 0.0  # not yet told
        self._tried_at = 0.0

    @property
    def advice(self) -> tuple[Tip, ...]:
        if self.state == "dark":
            return (TOO_DARK,)
        if self.trouble:
            return (Tip("no-colour", self.trouble.text),)
        # An empty table is not another game, and a tile in the pool is not meant to be read.
        in_a_row = self.scan and any(seen.by_a_gap for seen in self.scan.tiles)
        idle = {"other-game"} if in_a_row else {"other-game", "unreadable"}
        if self.scan and self.scan.tiles and not self.scan.table:
            idle.add("blurred")  # a rack near the lens is out of focus, and need not be read
        tips = (tip for tip in (self.scan.advice if self.scan else ()) if tip.code not in idle)
        return (*[TOO_SLOW] * self._pace.is_slow, *tips)

    def use(self, rules: Rules, profiles: Sequence[Profile], edition: int = 0) -> None:
        """Change the rules and the profiles.

        Other inks may give other tiles, so everything is then read afresh. So it is with a new
        `edition` of the profiles, but not when they have only learnt a little more.
        """
        if (rules.box, edition) != (self.rules.box, self._edition):
            self.start_afresh()
        self.rules, self.profiles, self._edition = rules, profiles, edition

    def start_afresh(self) -> None:
        """Take the next frames as another camera's."""
        if self.tabletop and self.tabletop.first_read:
            self._settled += self.tabletop.observations(settle=True)[0]
            self._old_tiles = _table_tiles(self.tabletop)
        self.tabletop, self.state = None, "changing"

    @property
    def held_hand(self) -> float | None:
        """The hour of a hand that is being held still over the table."""
        return self.tabletop.arms.held_hand if self.tabletop else None

    @property
    def public_rows(self) -> list[SeenRow]:
        """The table's rows, in the background's pixels."""
        shown = self.tabletop.layout.shown if self.tabletop else []
        return [row for row in shown if row[0].place == "table"]

    def public_picture(self, *, with_tiles: bool = True) -> Picture | None:
        """The table as it was last read, and shadows where it has changed. No rack shows."""
        rows = self.public_rows if with_tiles else []
        tiles = [np.array(seen.corners) for row in rows for seen in row]
        return self._public.showing(tiles) if self._public else None

    def correct(self, seen: SeenTile, tile: Tile) -> None:
        """Say what a tile of `scan` really is. That holds for as long as it lies on the table."""
        if self.tabletop and self.scan and seen in self.scan.tiles:
            self.tabletop.correct(self.scan.tiles.index(seen), tile)
            self._show(self.tabletop, self.scan)

    def mark_play_area(self, corners: Array | None) -> None:
        """Set the play area's corners, in shares of the picture's sides, or None to learn it."""
        self.marked = corners
        if tabletop := self.tabletop:
            tabletop.mark_play_area(corners)
            if self.scan and tabletop.first_read:
                self._show(tabletop, self.scan)

    def see(self, picture: Picture, at: float, angle: int | None = None) -> CameraReport | None:
        """Take one frame, and report what it shows.

        `at` is in seconds, and must rise. `angle` is the phone's, in degrees, if it is one. There
        is no report while the table cannot be read.
        """
        small = halve(picture) if max(picture.shape) > 2.5 * SIDE else picture
        thumbnail = Thumbnail.of(small)
        if thumbnail.is_dark:
            self.state = "dark"
            return None
        self._pace.see(at)
        tabletop, plan = self._tabletop_for(thumbnail, at, angle)
        tabletop.see(thumbnail, at, after_a_gap=self._pace.has_resumed)
        if self._pace.has_resumed and tabletop.background.changed.mean() > _TOO_MUCH_MISSED:
            self.start_afresh()  # or what changed unseen would pass for one great arm
            return None
        wanted = plan.wanted(at)
        may_try = not self.trouble or at - self._tried_at > _TRY_AGAIN
        if wanted and may_try and self._focus.is_sharp(small, tabletop.background.changed, at):
            self._tried_at = at
            if reading := self._read(picture, wanted.region, tabletop):
                plan.was_read(reading.region, at)
        if self.trouble or self.tabletop is None or not tabletop.first_read:
            self.state = "changing"
            return None
        covered = (
            tabletop.foreground.limbs & grown(tabletop.layout.mask, tabletop.tile_width / 2)
        ).any()
        self.state = "covered" if covered else "changing" if plan.waiting else "steady"
        return self._report(tabletop, at, waiting=plan.waiting)

    def _tabletop_for(
        self, thumbnail: Thumbnail, at: float, angle: int | None
    ) -> tuple[Tabletop, ReadingPlan]:
        turn = 0 if angle is None or self._angle is None else self._angle - angle
        self._angle, self._turned = angle, self._turned + turn / 360 * HOURS
        background = self.tabletop and self.tabletop.background
        if background and (
            turn or background.shape != thumbnail.grey.shape or background.is_out_of_view
        ):
            self.start_afresh()
        if self.tabletop is None or self._plan is None:
            self.tabletop = Tabletop(thumbnail, at, self.rules)
            self.tabletop.mark_play_area(self.marked)
            self._public = PublicPicture(self.tabletop.background)
            self._plan = ReadingPlan(self.tabletop, at)
            self._reader, self._focus = FrameReader(), Focus()
        return self.tabletop, self._plan

    def _read(
        self, picture: Picture, region: Rectangle | None, tabletop: Tabletop
    ) -> FrameReading | None:
        self.readings += 1
        to_frame = tabletop.background.shift * picture.shape[1] / tabletop.background.shape[1]
        try:
            reading = self._reader.read(picture, region, to_frame, self.rules, self.profiles)
        except InputError as error:  # such as a picture with no colour; the next may be better
            self.trouble = error
            return None
        self.trouble = None
        if not tabletop.first_read:
            self._notice_a_turn(reading)
        elif _shows_another_view(reading, tabletop):
            self.start_afresh()
            return None
        tabletop.update(reading)
        self._to_frame = to_frame
        if self._public:
            self._public.renew(picture, to_frame)
        # Advice about the whole picture stands until the whole picture is read again.
        whole = self.scan if reading.region and self.scan else reading.scan
        looks = reading.scan.unreadable_looks or whole.unreadable_looks * bool(reading.region)
        self._show(
            tabletop,
            replace(
                whole, size=reading.scan.size, profile=reading.scan.profile, unreadable_looks=looks
            ),
        )
        return reading

    def _notice_a_turn(self, reading: FrameReading) -> None:
        """Work out how far the picture has turned since the camera was moved.

        The tiles know better than the phone, which may have been turned with its frames.
        """
        turn = turn_between(self._old_tiles, reading.table_tiles, _IN_ONE_SET)
        if turn is not None:
            self._turned = turn if abs(turn) > _A_TURN else 0
        if self._turned % HOURS:
            self.mark_play_area(None)
        self._old_tiles = []

    def _show(self, tabletop: Tabletop, scan: Scan) -> None:
        def summary(scan: Scan) -> Counter[object]:
            return Counter((row[0].place, *((s.tile, s.unsure) for s in row)) for row in scan.rows)

        to_frame = self._to_frame
        assert to_frame is not None
        rows = tuple(
            tuple(moved_tile(seen, to_frame) for seen in row) for row in tabletop.layout.shown
        )
        marks = (
            tuple(map(tuple, moved(outline, to_frame).tolist()))
            for outline in tabletop.layout.unreadable
        )
        scan = replace(scan, rows=rows, unreadable=tuple(marks))
        self.version += not self.scan or summary(scan) != summary(self.scan)
        self.scan = scan

    def _report(self, tabletop: Tabletop, at: float, *, waiting: bool) -> CameraReport:
        assert self.scan
        settled, recent = tabletop.observations()
        settled, self._settled = [*self._settled, *settled], []
        turned, self._turned = self._turned, 0
        return CameraReport(
            at,
            self.scan.table,
            tuple(self.scan.doubts_in(self.scan.rows_at("table"), "after")),
            tuple(settled),
            tuple(recent),
            clear=not waiting
            and not (tabletop.arms.paused_at[tabletop.foreground.limbs] > at - _HANDLING).any(),
            hands=tuple(arm.hour for arm in tabletop.arms.at_work),
            pool_in_view=tabletop.pool.is_in_view(at),
            too_slow=self._pace.is_slow,
            turned=turned,
        )


def _table_tiles(tabletop: Tabletop) -> list[SeenTile]:
    return [track.shown for track in tabletop.layout.tracks]


def _shows_another_view(reading: FrameReading, tabletop: Tabletop) -> bool:
    """Whether the camera was moved, or the lamp; and not just something held in front of it."""
    foreground, known, found = tabletop.foreground, _table_tiles(tabletop), reading.table_tiles
    if abs(turn_between(known, found, _IN_SEVERAL) or 0) > _A_TURN:
        return True
    if not foreground.fills_the_view or reading.scan.looks_like_rack:
        return False
    missing = Counter(seen.tile for seen in known) - Counter(seen.tile for seen in found)
    still_there = bool(known) and 2 * missing.total() < len(known)
    return still_there or foreground.is_a_cut or (bool(found) and not foreground.limbs.any())

"""Everything that one fixed camera has learnt of the table: its tiles, its places and its arms."""

from collections.abc import Iterable

import cv2
import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.referee.following.observations import Arms, Observation, TableChanged
from rummyscan.vision.arrays import Array
from rummyscan.vision.live.arms import ArmLog
from rummyscan.vision.live.background import Background
from rummyscan.vision.live.evidence import FrameEvidence
from rummyscan.vision.live.foreground import Foreground
from rummyscan.vision.live.layout import TableLayout
from rummyscan.vision.live.places import TableZones, around
from rummyscan.vision.live.pool import Pool, PoolChange, pale
from rummyscan.vision.live.reaches import OPEN_TO_REVISION, Reaches
from rummyscan.vision.live.reading import FrameReading
from rummyscan.vision.live.thumbnails import Thumbnail, as_bytes, closed, grown, mask_of
from rummyscan.vision.live.tracker import Tracker
from rummyscan.vision.live.tracks import Moment, Track, in_place_of

_FRINGE = 0.75, 0.7  # a tile with its side and shadow, in widths and heights from its centre
_SHADOW_OF_A_HAND = 2.0  # tile widths
_RECOMPUTE_EVERY, _TIDY_EVERY = 3, 1  # seconds
_A_HAND_WAS_THERE = 0.2  # odds


class Tabletop:
    """One camera's background, tiles, zones, pool and arms, kept up to date together.

    `foreground` is that of the last frame, and `first_read` is when the table was first read.
    """

    def __init__(self, first: Thumbnail, at: float, rules: Rules) -> None:
        self.background = Background(first, at)
        shape = self.background.shape
        self.arms, self.zones, self.pool = ArmLog(shape), TableZones(shape), Pool(shape)
        self._rules, self._tracker, self._reaches = rules, Tracker(), Reaches()
        self.layout = TableLayout(self._tracker, self.zones, rules)
        self.foreground = Foreground(self.background, self.layout.mask, self.tile_width, at)
        self.first_read: Moment | None = None
        self.read_at = np.full(shape, -np.inf)  # what has not moved since then has been read
        self._at = self._blind_until = self._tidied_at = at
        self._recent: tuple[list[Observation], float] | None = None  # the recent ones, and when

    @property
    def tile_width(self) -> float:
        return self.layout.tile_width

    def see(self, thumbnail: Thumbnail, at: float, *, after_a_gap: bool) -> None:
        self._at, self._blind_until = at, at if after_a_gap else self._blind_until
        self.background.see(thumbnail, at)
        self.foreground = foreground = Foreground(
            self.background, self.layout.mask, self.tile_width, at
        )
        self.arms.see(foreground.arms, self.background, self.tile_width, at)
        for arm in self.arms.at_work:
            if arm.paused and self.pool.holds(arm.tip) and self.pool.is_in_view(at):
                self._reaches.at_the_pool(Moment(at, ((arm.hour, arm.newness),)))
                self._recent = None
        if self.first_read and at - self._tidied_at > _TIDY_EVERY and foreground.limbs.any():
            self._tidied_at = at
            is_read = (self.background.moved_at <= self.read_at) | ~self.may_be_tiles
            if (mask := foreground.lasting & foreground.limbs & is_read).any():
                self._absorb(mask, self._evidence())

    @property
    def may_be_tiles(self) -> Array:
        """Where what rests among hands is pale as a tile is, or is where a tile was."""
        foreground = self.foreground
        if not foreground.at_rest.any():
            return foreground.at_rest
        new = pale(self.background.now) & ~grown(self.zones.racks, self.tile_width / 2)
        is_a_hand = foreground.solid & foreground.at_the_edge & ~self.arms.handled
        return np.asarray(self.layout.mask | (new & ~is_a_hand))

    @property
    def shaded_pool(self) -> Array:
        """The part of the pool that is by a hand. A shadow there could pass for a draw."""
        return np.asarray(
            grown(self.foreground.solid, _SHADOW_OF_A_HAND * self.tile_width) & self.pool.mask
        )

    def update(self, reading: FrameReading) -> None:
        """Bring the tiles, the zones and the background up to date with a reading."""
        first = None if self.first_read else Moment(self._at)
        self.first_read = self.first_read or first
        evidence, foreground, lying = self._evidence(), self.foreground, self._tracker.lying
        rows = [
            tuple(
                s for s in row if evidence.can_be_believed(s, is_known=bool(in_place_of(s, lying)))
            )
            for row in reading.rows
        ]
        self.zones.learn([row for row in rows if row], reading.left_out, self._rules)
        expected = [track for track in lying if reading.holds(track.outline)]
        found = self._tracker.update(
            [seen for row in rows for seen in row], expected, evidence, first
        )
        unread = [outline for outline in self.layout.unreadable if not reading.holds(outline)]
        self.layout.unreadable = unread + reading.unreadable
        self._arrange()

        read = reading.mask(self.background.shape)
        self.arms.forget_handling(read & ~foreground.limbs)
        self.read_at[read & (foreground.at_rest | ~foreground.limbs)] = self.background.settled_at
        faces = mask_of([track.outline for track in found], read.shape)
        vacated = self._with_fringes(track for track in expected if track.went) & evidence.bare
        tiles = faces | (self._with_fringes(found) & ~foreground.solid) | vacated
        self._absorb((tiles & ~evidence.moving) | (foreground.lasting & read), evidence)
        not_here = self._with_fringes(self._tracker.lying) | grown(
            self.zones.racks, self.tile_width
        )
        not_here |= self.background.provisional & ~self.pool.mask
        self.pool.learn(self.background.reference, not_here, self.tile_width, self._at)

    def _evidence(self) -> FrameEvidence:
        times = self._blind_until, self._reaches.settled_at + 0.01
        knows_the_size = bool(self.layout.rows)
        return FrameEvidence(
            self.background, self.foreground, self.arms, self.tile_width, knows_the_size, *times
        )

    def _with_fringes(self, tracks: Iterable[Track]) -> Array:
        return mask_of([around(track.outline, *_FRINGE) for track in tracks], self.background.shape)

    def _absorb(self, mask: Array, evidence: FrameEvidence) -> None:
        """Make changes part of the background, noting those that are in the pool."""
        background, foreground, width = self.background, self.foreground, self.tile_width
        faces = self._with_fringes(self._tracker.tracks)
        mask = mask & ~((self.shaded_pool | (foreground.limbs & self.pool.mask)) & ~faces)
        in_the_pool = mask & self.pool.mask & ~faces
        count, labels = cv2.connectedComponents(as_bytes(closed(in_the_pool, width / 2)))
        for label in range(1, count):
            part = (labels == label) & in_the_pool
            if change := PoolChange(background.reference, background.now, part, width):
                moment = evidence.moment_at(*np.nonzero(part))
                by_hand = sum(odds for _, odds in moment.arms) > _A_HAND_WAS_THERE
                if by_hand and self.pool.is_in_view(moment.at):
                    self._reaches.at_the_pool(moment, change)
        mask = mask | (grown(mask, 2) & ~foreground.limbs & ~foreground.stirring)
        background.absorb(mask, tiles=faces, provisional=foreground.at_the_edge & ~faces)

    def _arrange(self) -> None:
        self._tracker.forget_until(self._reaches.settled_at)
        self.layout.arrange()
        self._recent = None

    def correct(self, number: int, tile: Tile) -> None:
        """Say what a tile really is. `number` counts through the table's tiles."""
        for track in self.layout.tracks[number : number + 1]:
            track.correction = tile
        self._arrange()

    def mark_play_area(self, corners: Array | None) -> None:
        """Set the play area's corners, in shares of the picture's sides, or None to learn it."""
        self.zones.marked = None if corners is None else corners * self.background.shape[::-1]
        self._arrange()

    def observations(self, *, settle: bool = False) -> tuple[list[Observation], list[Observation]]:
        """The observations now settled, which with `settle` is all, and the recent ones."""
        if self._recent and self._at - self._recent[1] < _RECOMPUTE_EVERY and not settle:
            return [], self._recent[0]

        def table_at(at: float, arms: Arms) -> TableChanged:
            return self.layout.table_at(
                at, arms, self.foreground.limbs, pool_in_view=self.pool.is_in_view(at)
            )

        tracks = (t for t in self._tracker.tracks if t.went is not t.came)
        moments = [m for t in tracks if not self.zones.racks_hold(t.seen) for m in (t.came, t.went)]
        until = np.inf if settle else self._at - OPEN_TO_REVISION
        observations = self._reaches.observations(
            [m for m in (*moments, self.first_read) if m], table_at, until
        )
        self._recent = observations[1], self._at
        return observations

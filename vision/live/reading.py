"""Read a frame, or part of one, with the results in the background's pixels."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Ink, Tile
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.live.thumbnails import mask_of
from rummyscan.vision.plane import Plane, Rectangle
from rummyscan.vision.profile import Profile, contains
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.result import Outline, Scan, SeenRow, SeenTile
from rummyscan.vision.scanner import shipped

_SOUND_PLANE = 3  # tiles
_TO_NAME_INKS = 30  # tiles from earlier readings


def moved(outline: Outline | Array, matrix: Array) -> Array:
    return np.asarray(np.array(outline) @ matrix[:, :2].T + matrix[:, 2])


def moved_tile(seen: SeenTile, matrix: Array) -> SeenTile:
    return replace(seen, corners=tuple(map(tuple, moved(seen.corners, matrix).tolist())))


def _teal_as_blue(seen: SeenTile) -> SeenTile:
    """The tile, with its chances of green counted as blue.

    Beside another box's true blue, on a rack or a lid, a teal is read as green.
    """
    chances = defaultdict[Tile, float](float)
    for tile, chance in [(seen.tile, seen.confidence), *seen.alternatives]:
        chances[Tile(Ink.BLUE, tile.number) if tile.ink == Ink.GREEN else tile] += chance
    (tile, confidence), *others = sorted(chances.items(), key=lambda item: -item[1])
    return replace(seen, tile=tile, confidence=confidence, alternatives=tuple(others))


@dataclass(frozen=True)
class FrameReading:
    """What was read in one frame, in the background's pixels."""

    scan: Scan  # in the frame's pixels
    rows: list[SeenRow]
    left_out: list[Array]
    unreadable: list[Array]
    region: Rectangle | None  # None is the whole picture

    def holds(self, outline: Array) -> bool:
        return not self.region or all(contains(self.region, x, y) for x, y in outline)

    def mask(self, shape: tuple[int, ...]) -> Array:
        left, top, right, bottom = self.region or (0, 0, shape[1], shape[0])
        return mask_of(
            [np.array([[left, top], [right, top], [right, bottom], [left, bottom]])], shape
        )

    @property
    def table_tiles(self) -> list[SeenTile]:
        return [seen for row in self.rows for seen in row if seen.place == "table"]


class FrameReader:
    """Reads one camera's frames.

    It remembers the table's plane and the box's inks, so that a small part can be read alone.
    """

    def __init__(self) -> None:
        self._plane: Plane | None = None
        self._size, self._has_black = (0, 0), False
        self._readings: list[TileReading] = []
        self._recent: deque[TileReading] = deque(maxlen=_TO_NAME_INKS)  # to know the box by
        self._match: Profile | None = None

    def read(
        self,
        picture: Picture,
        region: Rectangle | None,
        to_frame: Array,
        rules: Rules,
        profiles: Sequence[Profile],
    ) -> FrameReading:
        """Read a region of the picture, or all of it.

        `region` is in the background's pixels, which `to_frame` takes to the picture's.
        """
        photo, scanner = Photo.of(picture), shipped()
        profiles = [profile.for_frames(photo.size) for profile in profiles]
        # The box of the last reading is the best guess at this one's.
        guess = next((p for p in profiles if self._match and p.box == self._match.box), None)
        if region and self._plane and photo.size == self._size:
            corners = moved(np.reshape(region, (2, 2)), to_frame).clip(0, photo.size)
            left, top, right, bottom = corners.ravel().tolist()
            part = self._plane, (left, top, right, bottom)
            raw_scan = scanner.raw_scan(photo, guess, *part)
            raw_scan = scanner.matched(raw_scan, rules, profiles, *part, self._recent)
        else:
            raw_scan = scanner.matched(scanner.raw_scan(photo, guess), rules, profiles)
            flat = sum(reading.detection.on_rack < 0 for reading in raw_scan.tiles)
            self._plane = raw_scan.plane if flat >= _SOUND_PLANE else None
            self._size, self._readings, region = photo.size, raw_scan.tiles, None
            self._recent.clear()
        self._recent += raw_scan.tiles
        self._match = raw_scan.profile
        others = self._readings[:_TO_NAME_INKS] if region else []
        scan = scanner.interpret(
            raw_scan, rules, profiles, second_opinion=False, elsewhere=others, watched=True
        )
        self._has_black |= any(s.tile.ink == Ink.BLACK and not s.unsure for s in scan.tiles)
        has_no_green = (
            self._has_black
            and {Ink.BLUE, Ink.BLACK} <= set(rules.inks)
            and Ink.GREEN not in rules.inks
        )
        rows = [tuple(map(_teal_as_blue, row)) if has_no_green else row for row in scan.rows]
        back = cv2.invertAffineTransform(to_frame)
        return FrameReading(
            scan,
            [tuple(moved_tile(seen, back) for seen in row) for row in rows],
            [moved(outline, back) for outline in scan.left_out],
            [moved(outline, back) for outline in scan.unreadable],
            region,
        )

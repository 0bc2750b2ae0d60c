"""Where the racks stand and where tiles are played. A fixed camera learns them over time."""

from collections.abc import Sequence

import cv2
import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_set
from rummyscan.vision.arrays import Array
from rummyscan.vision.live.thumbnails import as_bytes, closed, mask_of
from rummyscan.vision.result import Outline, SeenRow, SeenTile

# A rack reaches so many tile widths and heights from each tile that is seen on it.
_ALONG_A_RACK, _ITS_OWN_PLACE = (3.0, 0.7), (0.8, 0.7)
# Evidence of a rack: what one reading adds or takes away, the most that is kept, and enough.
_ON_A_RACK, _BESIDE, _IN_A_SET, _MOST, _ENOUGH = 1.0, 0.5, -1.5, 8.0, 0.4
_WELL_KNOWN = 2.5
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_NEAR_THE_EDGE = 0.3  # of the picture; a rack further in marks no side of the play area


def around(outline: Outline | Array, widths: float, heights: float) -> Array:
    """A tile's outline, stretched to reach so far from its centre."""
    corners = np.array(outline)
    spans = np.array([corners[1] - corners[0], corners[3] - corners[0]])
    return np.asarray(corners.mean(axis=0) + (_CORNERS * (widths, heights)) @ spans)


def outlines_of(mask: Array) -> list[Array]:
    found = cv2.findContours(as_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [cv2.convexHull(contour)[:, 0] for contour in found]


class TableZones:
    """The parts of the picture that are racks, and the part that is the play area.

    `marked` is the play area's four corners, where the players have drawn it.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.marked: Array | None = None
        self.racks: Array = np.zeros(shape, bool)
        self._evidence = np.zeros(shape, np.float32)
        self._learnt = self._inside_the_racks()

    @property
    def play_area(self) -> Array:
        return self._learnt if self.marked is None else self.marked

    def learn(self, rows: Sequence[SeenRow], left_out: Sequence[Array], rules: Rules) -> None:
        """Update the zones from one reading. `left_out` are tiles taken for other people's."""
        racked = [
            *left_out,
            *(np.array(s.corners) for row in rows for s in row if s.place == "rack"),
        ]
        sets = [row for row in rows if row[0].place == "table"]
        in_sets = [s for row in sets if is_set(tuple(s.tile for s in row), rules) for s in row]
        shape, evidence = self.racks.shape, self._evidence
        beside = mask_of([around(outline, *_ALONG_A_RACK) for outline in racked], shape)
        evidence[beside & (evidence < _ON_A_RACK)] += _BESIDE
        evidence[mask_of([around(o, *_ITS_OWN_PLACE) for o in racked], shape)] += _ON_A_RACK
        played = mask_of([around(s.corners, *_ITS_OWN_PLACE) for s in in_sets], shape)
        # A rack holds sets too, so one that is well known gives way only slowly.
        evidence[played] += np.where(evidence[played] < _WELL_KNOWN, _IN_A_SET, _IN_A_SET / 8)
        evidence.clip(-_MOST / 2, _MOST, out=evidence)
        self.racks = evidence > _ENOUGH
        self._learnt = self._inside_the_racks()

    def _inside_the_racks(self) -> Array:
        """The picture, less whatever lies beyond the middle of a well-known rack."""
        size = np.array(self.racks.shape[::-1], float)
        bounds = np.array([-0.5 * size, 1.5 * size])  # a bumped camera sees a little more
        for outline in outlines_of(closed(self._evidence > _WELL_KNOWN, 9)):
            middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
            axis = int(np.ptp(outline, axis=0).argmin())
            far = int(middle[axis] > size[axis] / 2)
            if abs(middle[axis] / size[axis] - far) < _NEAR_THE_EDGE:
                bounds[far, axis] = middle[axis]
        (left, top), (right, bottom) = bounds
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

    def racks_hold(self, seen: SeenTile) -> bool:
        (height, width), (x, y) = self.racks.shape, seen.centre
        return bool(self.racks[min(max(0, int(y)), height - 1), min(max(0, int(x)), width - 1)])

    def is_in_play(self, row: SeenRow) -> bool:
        area, middle = self.play_area.astype(np.float32), row[len(row) // 2].centre
        on_a_rack = 2 * sum(map(self.racks_hold, row)) > len(row)
        return cv2.pointPolygonTest(area, middle, False) >= 0 and not on_a_rack

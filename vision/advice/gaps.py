"""Notice a row that may go on where it cannot be seen: past the edge, or under a hand."""

from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from rummyscan.solver.text.words import say
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.find.detector import Detection, centres_of, in_frames_of, spans_of, widths_of
from rummyscan.vision.layout.places import PlacedRow
from rummyscan.vision.layout.straightening import past_the_ends
from rummyscan.vision.read.inks import in_logs
from rummyscan.vision.read.reader import TileReading, detections_of
from rummyscan.vision.result import Tip

UNREADABLE = Tip("unreadable", say("Some tiles cannot be read. Check them, or retake the photo."))
CUT_OFF = Tip("cut-off", say("Tiles run out of the picture. Move the camera back."))
COVERED = Tip("covered", say("A hand hides part of a row. Retake the photo without it."))

_BESIDE = (0.8, 0.6)  # from the next slot's centre, in tile widths and heights
# Points in a slot, likewise: its nearer half, and the table above and below it.
_NEAR_HALF = np.mgrid[-0.3:0.1:3j, -0.3:0.3:3j].reshape(2, -1).T
# Likewise, upright lines of points, from where a tile in the slot would begin to its middle.
_SLIVERS, _FIRST_SLIVERS = np.mgrid[-0.44:0:9j, -0.3:0.3:5j].transpose(1, 2, 0), 4
_AROUND = np.array([[0, -0.85], [0, 0.85]])
_PIXELS_A_TILE = 4  # enough to see a hand by
_SAME_COLOUR, _SAME_FACE = 0.13, 0.2  # differences of log colour
_SAME_HUE, _THE_VERY_HUE = 0.12, 0.07  # likewise, whatever the brightness
_TABLE_SHARE = 0.12  # a colour is the table's if this much of what lies around the tiles has it
# Skin beside a tile's face, in logs: how much redder than green it is, and greener than blue.
_REDDER, _GREENER, _DARKEST = (0.08, 0.6), (-0.2, 0.35), -1.9
_SMALLEST_HAND = 5  # in square tile widths


@dataclass(frozen=True)
class Gaps:
    """The rows that may go on unseen, and the advice about them."""

    tips: list[Tip]
    open_ends: set[tuple[float, float]]  # the keys of the last tiles seen
    cut_at: list[Detection]  # the tiles, or places for one, that the picture's edge runs through


def gaps_in(
    picture: Picture,
    placed_rows: list[PlacedRow],
    unreadable: list[Detection],
    cut_off: list[Detection],
) -> Gaps:
    rows = [placed for placed in placed_rows if placed.place != "loose"]
    tips = [UNREADABLE] if unreadable else []
    if not rows:
        return Gaps(tips + [CUT_OFF] * bool(cut_off), set(), cut_off)
    ends = [placed.row[at] for placed in rows for at in (0, -1)]
    slots = [slot for placed in rows for slot in past_the_ends(placed.row)]
    # Mirror the slots before a row, so that the nearer half of each is its left.
    spans = spans_of(slots) * np.resize([[[-1, 1]], [[1, 1]]], (len(slots), 1, 2))
    points = centres_of(slots)[:, None] + _NEAR_HALF @ spans.transpose(0, 2, 1)
    tiles = [reading for placed in rows for reading in placed.row]
    free = ~_lie_at(slots, detections_of(tiles))
    corners = np.array([slot.corners for slot in slots])
    crosses = ((corners < 0) | (corners > picture.shape[1::-1])).any(axis=(1, 2))
    cut = free & crosses
    for i in np.flatnonzero(cut):
        cut[i] = _may_go_on(picture, ends[i], slots[i].centre + _SLIVERS @ spans[i].T)
    flat = np.repeat([placed.place == "table" for placed in rows], 2)
    covered = free & flat & ~cut & (_under_hands(picture, tiles, points).mean(axis=1) > 0.5)
    cut_at = [*cut_off, *compress(slots, cut)]
    tips += [CUT_OFF] * bool(cut_at) + [COVERED] * bool(covered.any())
    is_open = cut | covered | _lie_at(slots, unreadable)
    return Gaps(tips, {end.key for end in compress(ends, is_open)}, cut_at)


def _may_go_on(picture: Picture, end: TileReading, slivers: Array) -> bool:
    """Whether a row may go on past the picture's edge, by what shows of its next slot."""
    inside = np.asarray(((slivers >= 0) & (slivers < picture.shape[1::-1])).all(axis=2))
    unlike = in_logs(_at(picture, slivers)) - in_logs(end.colours[1])
    shown = [
        np.median(u[at], axis=0) for u, at in zip(unlike, inside, strict=True) if at.mean() > 0.5
    ]
    if not shown:
        return True
    apart, hues = np.abs(shown).max(axis=1), np.ptp(shown, axis=1)
    touching = ((apart < _SAME_FACE) & (hues < _SAME_HUE))[:_FIRST_SLIVERS].mean() > 0.5
    # Past a gap there may be another tile, but it takes more to tell that from a pale table.
    return bool(touching or (apart[-1] < _SAME_FACE and hues[-1] < _THE_VERY_HUE))


def _lie_at(slots: list[Detection], detections: list[Detection]) -> Array:
    seen = np.abs(in_frames_of(slots, centres_of(detections)))
    return np.asarray(((seen[..., 0] < _BESIDE[0]) & (seen[..., 1] < _BESIDE[1])).any(axis=1))


def _at(picture: Array, points: Array) -> Array:
    x, y = np.moveaxis(points.astype(int).clip(0, np.subtract(picture.shape[1::-1], 1)), -1, 0)
    return np.asarray(picture[y, x])


def _under_hands(picture: Picture, tiles: list[TileReading], points: Array) -> Array:
    """Which of the points lie under a hand.

    A hand is a large patch of skin, unlike the table, that reaches in from the edge.
    """
    detections = detections_of(tiles)
    step = max(1, round(float(np.median(widths_of(detections))) / _PIXELS_A_TILE))
    small = in_logs(cv2.blur(picture[step // 2 :: step, step // 2 :: step], (2, 2))).astype(
        np.float32
    )
    around = centres_of(detections)[:, None] + _AROUND @ spans_of(detections).transpose(0, 2, 1)
    table = _at(small, around / step).reshape(-1, 3)
    face = np.median(in_logs(np.array([tile.colours[1] for tile in tiles])), axis=0)

    def is_skin(colours: Array) -> Array:
        red, green, blue = (colours - face).T
        skin = (red - green > _REDDER[0]) & (red - green < _REDDER[1]) & (red > _DARKEST)
        skin &= (green - blue > _GREENER[0]) & (green - blue < _GREENER[1])
        # Shade changes how bright the table is far more than its hue.
        gaps = colours[skin][:, None] - table[:: 1 + len(table) // 24]
        level = gaps.mean(axis=2, keepdims=True)
        alike = np.abs(gaps - 0.85 * level).max(axis=2) < _SAME_COLOUR
        skin[skin] = alike.mean(axis=1) < _TABLE_SHARE
        return np.asarray(skin)

    suspect = is_skin(_at(small, points / step).reshape(-1, 3)).reshape(points.shape[:2])
    if suspect.mean(axis=1).max() <= 0.5:
        return suspect
    skin = is_skin(small.reshape(-1, 3)).reshape(small.shape[:2]).astype(np.uint8)
    thick = cv2.morphologyEx(skin, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, patches, sizes, _ = cv2.connectedComponentsWithStats(thick)
    edge = np.concatenate([patches[0], patches[-1], patches[:, 0], patches[:, -1]])
    large = sizes[edge.astype(int), cv2.CC_STAT_AREA] > _SMALLEST_HAND * _PIXELS_A_TILE**2
    return np.isin(_at(patches, points / step), edge[large & (edge > 0)])

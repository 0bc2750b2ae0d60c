"""Which rows stand on racks, and which of them on the same one."""

import numpy as np

from rummyscan.vision import tiers
from rummyscan.vision.arrays import Array
from rummyscan.vision.find import detector
from rummyscan.vision.layout.boards import board_contrast, faces_the_camera
from rummyscan.vision.networks import Weights
from rummyscan.vision.read.crops import Cropper, standardise
from rummyscan.vision.read.reader import TileReading, detections_of

# Log-odds against a rack: for any row, and for one that is all sets. Taking part of the
# table for a rack changes the answer unseen, so it needs strong evidence.
_AGAINST_RACK, _AGAINST_SETS = 0.5, 1.5
_PLAIN_RACK = 3.0  # needed by a tile or two, or one set: by a table's edge they can look racked
# The picture's short side in tile widths, at which the judge is no use and at which it sees all.
_CLOSE_UP = (4.0, 8.0)
_FOR_TIERS = 2.5  # log-odds, close up
_BOARD = (0.15, 0.5)  # the contrast of a faint board, and of a plain one
_FOR_A_BOARD, _LESS_FOR_SETS = 7.0, 3.0  # log-odds
_WIDEST_VIEW = (
    28  # tile widths. A wider picture is of a table, whose mats and planks are boards too.
)
_NO_QUESTION = -2.5  # the detector's log-odds
_MOST_LOG_ODDS = 7.0  # log-odds from a network beyond which it is no surer
# Between tiles of one rack: in tile widths along a tier, and in tile heights between tiers.
_WIDEST_GAP, _NEXT_TIER = 6.0, 1.45
_STACKED, _MOST_TIERS = 1.2, 3
_PLAINLY_FLAT = -3.0  # log-odds
_PARALLEL, _SAME_SIZE = 0.96, 0.2  # a cosine, and the log of the tiles' heights


def rack_odds(
    weights: Weights,
    cropper: Cropper,
    rows: list[list[TileReading]],
    in_sets: Array,
    by_shape: bool,
) -> Array:
    """Each row's log-odds of being on a rack. `in_sets` is the share of its tiles in sets.

    Without `by_shape`, only the networks are asked.
    """
    seen = clues(weights, cropper, rows)
    against = _AGAINST_RACK + _AGAINST_SETS * in_sets
    if not by_shape:
        return np.asarray(weights.odds("rack", seen) - against)
    widths = np.array([detector.widths_of(detections_of(row)).mean() for row in rows])
    upright = np.array([faces_the_camera(detections_of(row)) for row in rows])
    # Close up, the networks see too little of a rack to know it, and lean towards the table.
    unseen = upright * np.interp(min(cropper.size) / widths, _CLOSE_UP, (1, 0))
    for name in ("judge", "neighbours' judge"):
        seen[name] = seen[name] * (1 - unseen)
    odds = weights.odds("rack", seen) - against
    # Sets are laid with room between them, but a rack's tiers touch.
    in_tiers = (_tiers(rows)[1] & ~np.eye(len(rows), dtype=bool)).any(axis=1)
    odds += _FOR_TIERS * unseen * in_tiers * (1 - in_sets / 2)
    tiles = detections_of([reading for row in rows for reading in row])
    for i in np.flatnonzero((odds <= _PLAIN_RACK) & (max(cropper.size) < _WIDEST_VIEW * widths)):
        contrast = board_contrast(cropper.picture, detections_of(rows[i]), tiles)
        odds[i] += np.interp(contrast, _BOARD, (0, _FOR_A_BOARD - _LESS_FOR_SETS * in_sets[i]))
    return np.asarray(odds)


def racks_among(rows: list[list[TileReading]], odds: Array, in_sets: Array) -> list[list[int]]:
    """The rows on each rack, given their `rack_odds`."""
    linked, stacked = _tiers(rows)
    by_looks = odds + _AGAINST_RACK + _AGAINST_SETS * in_sets
    racked = odds > 0
    # A full tier shows nothing of its rack, but it stands right against the next one.
    for _ in range(_MOST_TIERS - 1):
        racked |= (stacked & racked).any(axis=1) & (by_looks > _PLAINLY_FLAT)

    def is_slight(rack: list[int]) -> bool:
        tiles = [reading for i in rack for reading in rows[i]]
        # Sets laid from across the table show their thick tops, as tiles on a rack do.
        upside_down = sum(reading.detection.down[1] for reading in tiles) < 0
        only_sets = bool((in_sets[rack] == 1).all())
        return len(tiles) <= 2 or (only_sets and (len(rack) == 1 or upside_down))

    return [
        rack
        for rack in _connected(linked & racked & racked[:, None], racked)
        if odds[rack].max() > _PLAIN_RACK or not is_slight(rack)
    ]


def lined_up(
    racks: list[list[int]], rows: list[list[TileReading]], odds: Array, size: tuple[int, int]
) -> list[list[int]]:
    """The racks, each with the rows that line up with it, however far apart they stand."""
    widths = [reading.detection.width for rack in racks for i in rack for reading in rows[i]]
    if max(size) > _WIDEST_VIEW * max(widths, default=0):
        return racks
    ties = tiers.ties_between([np.array([r.detection.corners for r in row]) for row in rows])
    together = np.zeros_like(ties, bool)
    for rack in (tiers.grown(rack, odds, ties) for rack in racks):
        together[np.ix_(rack, rack)] = True
    return _connected(together, together.diagonal())


def clues(weights: Weights, cropper: Cropper, rows: list[list[TileReading]]) -> dict[str, Array]:
    """What the view around each row's ends and middle says, and around those of its neighbours."""
    linked = _tiers(rows)[0]
    found = np.array([sum(r.detection.on_rack for r in row) / len(row) for row in rows])
    judge = np.array(found)
    # Most rows are so plainly on the table that the judge need not be asked.
    if asked := np.flatnonzero(found > _NO_QUESTION).tolist():
        judge[asked] = _judged(weights, cropper, [rows[i] for i in asked])
    found, judge = np.clip([found, judge], -_MOST_LOG_ODDS, _MOST_LOG_ODDS)
    votes = linked * np.array([len(row) for row in rows])
    votes = votes / votes.sum(axis=1, keepdims=True)
    # A racked tile stands up, so it is less foreshortened than those that lie around it.
    # From above it is more so, and the opposite is therefore no sign of the table.
    shapes = (detector.spans_of(detections_of(row)).mean(axis=0) for row in rows)
    squash = np.log(np.linalg.cond(np.array(list(shapes)) / (1, detector.TILE_HEIGHT)))
    others = ~linked * np.array([len(row) for row in rows])
    upright = (others @ squash + squash) / (others.sum(axis=1) + 1) - squash
    return {
        "stands up": upright.clip(0, 1),
        "judge": judge,
        "detector": found,
        "neighbours' judge": votes @ judge,
        "neighbours' detector": votes @ found,
    }


def _judged(weights: Weights, cropper: Cropper, rows: list[list[TileReading]]) -> Array:
    picks = [sorted({0, len(row) // 2, len(row) - 1}) for row in rows]
    detections = [row[i].detection for row, pick in zip(rows, picks, strict=True) for i in pick]
    views = np.stack([cropper.surroundings(d.centre, d.across, d.down) for d in detections])
    judged = weights.infer("racks", standardise(views).transpose(0, 3, 1, 2))[:, 0]
    counts = np.array([len(pick) for pick in picks])
    sums = np.add.reduceat(judged.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS), np.cumsum(counts) - counts)
    return np.asarray(sums / counts)


def _tiers(rows: list[list[TileReading]]) -> tuple[Array, Array]:
    """Which rows could be parts of one rack, and which stand right against each other."""
    detections = detections_of([reading for row in rows for reading in row])
    owners = np.repeat(np.eye(len(rows)), [len(row) for row in rows], axis=1)
    seen = detector.in_frames_of(detections, detector.numerals_of(detections))
    along, up = np.abs(seen - seen.diagonal().T[:, None]).transpose(2, 0, 1)
    acrosses, downs = detector.spans_of(detections).transpose(2, 0, 1) @ (1, 1j)
    turns, heights = acrosses[:, None] / acrosses, np.log(np.abs(downs))
    alike = (turns.real > _PARALLEL * np.abs(turns)) & (
        np.abs(heights[:, None] - heights) < _SAME_SIZE
    )
    alike &= np.cos(np.angle(downs[:, None] / downs)) > _PARALLEL
    near = alike & (up < _NEXT_TIER) & (along < _WIDEST_GAP)
    against = alike & (up < _STACKED) & (along < 1)
    touching = owners @ (against & against.T).astype(float) @ owners.T
    return owners @ (near & near.T) @ owners.T > 0, touching > owners.sum(axis=1)[:, None] / 2


def _connected(linked: Array, wanted: Array) -> list[list[int]]:
    groups: list[set[int]] = []
    for i in np.flatnonzero(wanted):
        mates = set(np.flatnonzero(linked[i]).tolist())
        joined = mates.union(*(group for group in groups if group & mates))
        groups = [group for group in groups if not group & mates] + [joined]
    return [sorted(group) for group in groups]

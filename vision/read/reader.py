"""Read each detection: its face, which way up it is, and how like a tile it looks."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.find.detector import Detection, numerals_of
from rummyscan.vision.networks import Weights, log_softmax
from rummyscan.vision.plane import Plane
from rummyscan.vision.profile import Profile
from rummyscan.vision.read.crops import Cropper, standardise
from rummyscan.vision.read.inks import measure_colours
from rummyscan.vision.read.likeness import with_known_jokers

_CLEAR, _CLEAR_INK, _HOPELESS = 0.98, 0.8, 0.02  # chances that need no second look
_ZOOMS = [-1.08, 0.92, -0.96]  # for the second look; a negative one turns the crop over
_TILE_LIKE = 4.0  # log-odds that need no other pose
_TURNS = (0, -0.3, 0.3)  # radians
_STRONG_HEAT = 0.4
_MOST_LOG_ODDS = 9  # log-odds from the reader beyond which it is no surer
_DIRECTION = 1.5  # log-odds: the detector's say in which way is up
_BATCH = 128


@dataclass(frozen=True, eq=False)
class TileReading:
    """A detection, and what the reader made of it."""

    detection: Detection
    crop: Picture
    raw: Array  # the reader's row of outputs
    faces: Array  # log-probabilities given that it is a tile: [as found, turned over] × face
    tile_like: float  # the reader's own logit that it is a tile
    presence: float  # logit that it is a tile, from all that is known so far
    inks: Array  # the chance of each ink
    colours: Array  # RGB, of its ink and of its face
    max_confidence: float = (
        1.0  # the most confidence that the picture allows, whatever the rules add
    )

    @cached_property
    def upright(self) -> float:
        """Logit that the detection is the right way up."""
        ways = np.logaddexp.reduce(self.faces, axis=1)
        return float(ways[0] - ways[1])

    @property
    def key(self) -> tuple[float, float]:
        """What identifies this tile, whichever way it is turned: where its numeral lies."""
        return self.detection.numeral[0], self.detection.numeral[1]

    @cached_property
    def is_joker(self) -> bool:
        return bool(self.faces.argmax() % out.FACES == 0)

    @cached_property
    def clarity(self) -> float:
        """The chance of its likeliest face, either way up. A 6 is as good as a 9."""
        chances = np.exp(self.faces).sum(axis=0)
        return float(max(chances.max(), chances[6] + chances[9]) / chances.sum())

    @property
    def is_clear(self) -> bool:
        return self.clarity > _CLEAR and self.tile_like > _TILE_LIKE

    def turned(self) -> "TileReading":
        crop, faces = self.crop[::-1, ::-1], self.faces[::-1]
        return replace(self, detection=self.detection.turned(), crop=crop, faces=faces)


@dataclass(frozen=True)
class Reader:
    """Reads detections in one picture."""

    weights: Weights
    cropper: Cropper
    profile: Profile | None = None

    def read_any_way(self, detections: list[Detection], plane: Plane | None) -> list[TileReading]:
        """Read the detections, and try other poses where a strong one is unclear.

        A tile's outline is often hidden.
        """
        readings = self.read(detections)
        clear = numerals_of([r.detection for r in readings if r.is_clear])
        unclear = [
            r
            for r in readings
            if r.detection.heat > _STRONG_HEAT
            and not (
                np.linalg.norm(clear - r.detection.numeral, axis=1) < r.detection.width / 4
            ).any()
        ]
        others = [r.detection.sideways() for r in unclear if r.tile_like < 0]
        for detection in detections_of(unclear):
            if (
                plane
                and detection.on_rack < 0
                and plane.could_hold(detection.numeral, detection.width)
            ):
                others += [detection.laid_on(plane, turn) for turn in _TURNS]
        return readings + self.read(others)

    def read(self, detections: list[Detection]) -> list[TileReading]:
        if not detections:
            return []
        crops = self._crops(detections, [1])
        raw = self._averaged_with_rereads(detections, self._outputs(crops))
        faces = log_softmax(raw[:, out.FACE])
        if self.profile and self.profile.jokers:
            faces = with_known_jokers(faces, crops, self.profile)
        is_tile = np.logaddexp.reduce(faces[:, : out.NOT_A_TILE], axis=1)
        ways = (faces[:, : out.NOT_A_TILE] - is_tile[:, None]).reshape(-1, 2, out.FACES)
        ways[:, 1] -= _DIRECTION * np.array(
            [[detection.direction_confidence] for detection in detections]
        )
        tile_like = is_tile - faces[:, out.NOT_A_TILE]
        presence = self.weights.odds("look", appearance_clues(detections, tile_like))
        inks = np.exp(log_softmax(raw[:, out.INK]))
        columns = (
            crops,
            raw,
            ways,
            tile_like.tolist(),
            presence.tolist(),
            inks,
            np.stack(measure_colours(crops), axis=1),
        )
        return list(map(TileReading, detections, *columns))

    def _crops(self, detections: list[Detection], zooms: list[float]) -> Array:
        crop = self.cropper.crop
        return np.stack(
            [crop(d.numeral, z * d.across, z * d.down) for d in detections for z in zooms]
        )

    def _outputs(self, crops: Array) -> Array:
        batches = (standardise(crops[at : at + _BATCH]) for at in range(0, len(crops), _BATCH))
        return np.vstack([self.weights.infer("reader", b.transpose(0, 3, 1, 2)) for b in batches])

    def _averaged_with_rereads(self, detections: list[Detection], raw: Array) -> Array:
        """Average an unclear reading with more, of crops turned over and resized."""
        faces = np.exp(log_softmax(raw[:, out.FACE]))[:, : out.NOT_A_TILE]
        either_way = faces.reshape(-1, 2, out.FACES).sum(axis=1)
        clear_ink = np.exp(log_softmax(raw[:, out.INK])).max(axis=1) >= _CLEAR_INK
        clear = (either_way.max(axis=1) >= _CLEAR) & clear_ink
        hopes = either_way.sum(axis=1) * [detection.heat for detection in detections]
        again = np.flatnonzero(~clear & (hopes > _HOPELESS))
        if not len(again):
            return raw
        more = self._outputs(self._crops([detections[i] for i in again], _ZOOMS))
        more = more.reshape(len(again), len(_ZOOMS), -1)
        over = np.flatnonzero(np.array(_ZOOMS) < 0)
        more[:, over, : out.NOT_A_TILE] = np.roll(more[:, over, : out.NOT_A_TILE], out.FACES, 2)
        averaged = raw.copy()
        averaged[again] = (raw[again] + more.sum(axis=1)) / (1 + len(_ZOOMS))
        return averaged


def detections_of(readings: list[TileReading]) -> list[Detection]:
    return [reading.detection for reading in readings]


def appearance_clues(detections: list[Detection], tile_like: Array) -> dict[str, Array]:
    """What the two networks make of each detection by itself."""
    heat = np.minimum([detection.heat for detection in detections], 0.99)
    return {
        "reader": tile_like.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS),
        "detector": np.log(heat / (1 - heat)),
    }


def seem_mirrored(readings: list[TileReading]) -> bool:
    votes = [np.clip(r.raw[out.MIRRORED], -4, 4) for r in readings if r.presence > 0]
    return bool(sum(votes) > 5)

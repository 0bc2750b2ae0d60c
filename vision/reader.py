"""Read each find, and keep those that may be tiles."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.crops import Cropper, standardise
from rummyscan.vision.detector import Find, in_frames_of
from rummyscan.vision.networks import infer, log_softmax
from rummyscan.vision.profile import THUMBNAIL_SIDE, Profile

LEAST_PRESENCE = -0.6  # log-odds; a find less likely than this to be a tile is not reported
_CLEAR = 0.98
_BATCH = 128


@dataclass(eq=False)
class Sighting:
    """A find, and what the reader made of it."""

    find: Find
    crop: Picture
    raw: Array  # the reader's row of outputs
    faces: Array  # log-probabilities given that it is a tile: [as found, turned over] × face
    presence: float  # logit that it is a tile at all
    inks: Array  # the chance of each ink

    @property
    def upright(self) -> float:
        """Logit that the find is the right way up."""
        ways = np.logaddexp.reduce(self.faces, axis=1)
        return float(ways[0] - ways[1])

    @property
    def is_joker(self) -> bool:
        return bool(self.faces.argmax() % out.FACES == 0)

    def turned(self) -> "Sighting":
        crop, faces = self.crop[::-1, ::-1], self.faces[::-1]
        return replace(self, find=self.find.turned(), crop=crop, faces=faces)


def read_crops(crops: Array) -> Array:
    batches = (crops[start : start + _BATCH] for start in range(0, len(crops), _BATCH))
    return np.vstack([infer("reader", standardise(b).transpose(0, 3, 1, 2)) for b in batches])


def read(picture: Picture, finds: list[Find], profile: Profile | None) -> list[Sighting]:
    cropper = Cropper(picture)
    sightings = _read_finds(cropper, finds, profile)
    refused = [s.find.sideways() for s in sightings if s.find.heat > 0.4 and s.presence < 0]
    return _apart(_in_company(sightings + _read_finds(cropper, refused, profile)))


def _read_finds(cropper: Cropper, finds: list[Find], profile: Profile | None) -> list[Sighting]:
    if not finds:
        return []
    crops = np.stack([cropper.crop(find.numeral, find.across, find.down) for find in finds])
    raw = read_crops(crops)
    faces = log_softmax(raw[:, out.FACE])
    _look_again(cropper, finds, raw, faces)
    if profile and profile.jokers:
        faces[_are_jokers(crops, profile)] = log_softmax(12.0 * (np.arange(faces.shape[1]) == 0))
    sightings = []
    for find, crop, row, face in zip(finds, crops, raw, faces, strict=True):
        is_tile = np.logaddexp.reduce(face[: out.NOT_A_TILE])
        ways = (face[: out.NOT_A_TILE] - is_tile).reshape(2, out.FACES)
        ways[1] -= 1.5 * find.sureness_of_direction
        heat = min(find.heat, 0.99)
        presence = 0.6 * (is_tile - face[out.NOT_A_TILE]) + 1.6 * math.log(heat / (1 - heat)) + 1
        inks = np.exp(log_softmax(row[out.INK]))
        sightings.append(Sighting(find, crop, row, ways, float(presence), inks))
    return sightings


def _look_again(cropper: Cropper, finds: list[Find], raw: Array, faces: Array) -> None:
    """Average an unclear reading with three more, of crops turned over and resized."""
    either_way = np.exp(faces[:, : out.NOT_A_TILE]).reshape(-1, 2, out.FACES).sum(axis=1)
    unclear = (either_way.max(axis=1) < _CLEAR) & (either_way.sum(axis=1) > 0.01)
    unclear |= (either_way.max(axis=1) >= _CLEAR) & (
        np.exp(log_softmax(raw[:, out.INK])).max(axis=1) < 0.8
    )
    again = np.flatnonzero(unclear)
    if not len(again):
        return
    zooms = [-1.08, 0.92, -0.96]
    crops = [
        cropper.crop(finds[i].numeral, zoom * finds[i].across, zoom * finds[i].down)
        for i in again
        for zoom in zooms
    ]
    more = read_crops(np.stack(crops)).reshape(len(again), len(zooms), -1)
    turned = np.flatnonzero(np.array(zooms) < 0)
    more[:, turned, : out.NOT_A_TILE] = np.roll(more[:, turned, : out.NOT_A_TILE], out.FACES, 2)
    raw[again] = (raw[again] + more.sum(axis=1)) / (1 + len(zooms))
    faces[again] = log_softmax(raw[again, out.FACE])


def thumbnails(crops: Array) -> Array:
    """The middle of each crop, tiny and in one channel, to know a picture again by."""
    size = (THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    middles = (crop[14:-14, 10:-10].min(axis=2) for crop in crops)
    return np.stack([cv2.resize(m, size, interpolation=cv2.INTER_AREA).ravel() for m in middles])


def likeness(crops: Array, known: tuple[bytes, ...]) -> Array:
    """How well each crop, either way up, correlates with the best of the known thumbnails."""

    def unit(rows: Array) -> Array:
        centred = rows - rows.mean(axis=1, keepdims=True)
        return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6))

    patterns = np.stack([np.frombuffer(pattern, np.uint8) for pattern in known])
    both_ways = np.vstack([patterns, patterns[:, ::-1]])
    return np.asarray((unit(thumbnails(crops)) @ unit(both_ways).T).max(axis=1))


def _are_jokers(crops: Array, profile: Profile) -> Array:
    return likeness(crops, profile.jokers) >= profile.joker_likeness


def _in_company(sightings: list[Sighting]) -> list[Sighting]:
    """Those that may be tiles, given that tiles near each other are about one size."""
    sure = [sighting.find for sighting in sightings if sighting.presence > 4]
    if len(sure) >= 3:
        numerals = np.array([find.numeral for find in sure])
        distances = np.linalg.norm(
            np.array([s.find.numeral for s in sightings])[:, None] - numerals, axis=2
        )
        usual = np.median(
            np.array([find.width for find in sure])[distances.argsort()[:, :5]], axis=1
        )
        for sighting, width in zip(sightings, usual, strict=True):
            oddness = abs(math.log(sighting.find.width / width))
            sighting.presence -= min(10 * max(0.0, oddness - 0.25), 4)
    return [sighting for sighting in sightings if sighting.presence >= LEAST_PRESENCE]


def _apart(sightings: list[Sighting]) -> list[Sighting]:
    """Where finds lie on one another, keep the likeliest: the rest are its logo or its mark."""
    if not sightings:
        return []
    ranked = sorted(sightings, key=lambda s: -s.presence - 2 * math.log(s.find.width))
    finds = [sighting.find for sighting in ranked]
    numerals, widths = np.array([f.numeral for f in finds]), np.array([f.width for f in finds])
    # [i, j] is about the numeral of j, as seen from the tile i.
    within = np.abs(in_frames_of(finds, numerals)).max(axis=2)
    gaps = np.linalg.norm(numerals - numerals[:, None], axis=2) / widths[:, None]
    weak = np.array([sighting.presence < 2.5 for sighting in ranked])
    # On a rack a numeral may stand before the foot of a tile behind it, but never before its head.
    clash = (within < 0.42) & ((widths < 0.75 * widths[:, None]) | (gaps < 0.6))
    clash |= (within < 0.68) & weak
    chosen: list[int] = []
    for i in range(len(ranked)):
        if not (clash[chosen, i] | clash[i, chosen]).any():
            chosen.append(i)
    return [ranked[i] for i in chosen]


def look_mirrored(sightings: list[Sighting]) -> bool:
    votes = [np.clip(s.raw[out.MIRRORED], -4, 4) for s in sightings if s.presence > 0]
    return bool(sum(votes) > 5)

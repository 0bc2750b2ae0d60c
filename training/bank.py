"""A bank of training scenes, each a JPEG with a table of its tiles."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.outputs import INKS
from training import lighting, real, supplies
from training.boxes import FACE_DOWN, Box, lab
from training.dice import Dice
from training.scenes import random_scene
from training.stage import Label

REAL_SHARE = 0.12
CLEARLY_VISIBLE = 0.85
BLANK = -1  # the number of a face-down tile
UNKNOWN = -1  # the ink of a joker, or of a box with unusual inks

TILE = np.dtype(
    [
        *((name, "f4", 2) for name in ("numeral", "centre", "across", "down")),
        ("number", "i1"),
        ("ink", "i1"),
        ("tint", "f4", 3),
        ("on_rack", "?"),
        ("visible", "f4"),
    ]
)


@dataclass
class Sample:
    jpeg: bytes
    tiles: Array


def make_sample(seed: str, photos: Path | None) -> Sample:
    dice = Dice(seed)
    harshness = dice.choice([0.3, 0.7, 1.0, 1.0])
    box = None
    if photos and dice.chance(REAL_SHARE):
        scene, pixels = real.random_view(dice, photos)
        harshness *= 0.85
    else:
        scene, box, pixels = random_scene(dice, supplies.installed(photos=photos))
    lit = lighting.relight(scene.picture, dice, harshness)
    tiles = np.array([_record(label, box) for label in scene.labels], TILE)
    return Sample(lighting.photograph(lit, dice, harshness, pixels), tiles)


def _record(label: Label, box: Box | None) -> tuple[object, ...]:
    letter, tint, ink = label.tile[0], np.full(3, np.nan), UNKNOWN
    if letter in INKS:
        number = int(label.tile[1:])
        tint = lab(box.inks[letter]) / 100 if box else tint
        ink = INKS.index(letter) if box is None or box.usual_inks else UNKNOWN
    else:
        number = BLANK if label.tile == FACE_DOWN else 0
    places = label.numeral, label.centre, label.across, label.down
    return *places, number, ink, tint, label.on_rack, label.visible


def write_shelf(path: Path, seed: int, count: int, photos: Path | None) -> None:
    """Render one file of the bank, unless an earlier run left it."""
    if not path.exists():
        cv2.setNumThreads(1)
        samples = [make_sample(f"{seed}/{path.stem}/{i}", photos) for i in range(count)]
        path.with_suffix(".part").write_bytes(pickle.dumps(samples))
        path.with_suffix(".part").replace(path)


def read_bank(shelves: list[Path]) -> list[Sample]:
    return [sample for shelf in shelves for sample in pickle.loads(shelf.read_bytes())]


def widths(tiles: Array) -> Array:
    """Each tile's width, were it seen square on with the same area."""
    across, down = tiles["across"], tiles["down"]
    area = np.abs(across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0])
    return np.asarray(np.sqrt(area / 1.4))

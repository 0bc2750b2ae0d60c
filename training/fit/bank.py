"""A bank of training scenes, each a JPEG with a table of its tiles."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rummyscan.vision.arrays import Array
from rummyscan.vision.outputs import INKS
from training.render import lighting, real, supplies
from training.render.boxes import FACE_DOWN, Box, lab
from training.render.dice import Dice
from training.render.other_games import FOREIGN
from training.render.scenes import random_scene
from training.render.stage import Label

REAL_SHARE = RETOUCHED_SHARE = 0.12
CLEARLY_VISIBLE = 0.75
BLANK = -1  # the number of a face-down tile
OTHER_GAME = -2  # and of a piece or a mark that is no rummy tile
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
    """One training scene: its JPEG, and a `TILE` record for each of its tiles."""

    jpeg: bytes
    tiles: Array


def make_sample(seed: str, photos: Path | None, kind: str | None = None) -> Sample:
    dice = Dice(seed)
    harshness = dice.choice([0.2, 0.4, 0.7, 1.0])
    if photos and not kind and dice.chance(REAL_SHARE):
        staged = real.random_view(dice, photos)
        harshness *= 0.85
    else:
        staged = random_scene(dice, supplies.installed(photos=photos), kind=kind)
    lit = lighting.relight(staged.scene.picture, dice, harshness)
    if dice.chance(0.5):
        lit = lighting.expose(lit, dice)
    if dice.chance(RETOUCHED_SHARE):
        lit = lighting.retouch(lit, dice)
    tiles = np.array([_record(label, staged.box) for label in staged.scene.labels], TILE)
    return Sample(lighting.photograph(lit, dice, harshness, staged.pixels), tiles)


def _record(label: Label, box: Box | None) -> tuple[object, ...]:
    letter, tint, ink = label.tile[0], np.full(3, np.nan), UNKNOWN
    if letter in INKS:
        number = int(label.tile[1:])
        tint = lab(box.inks[letter]) / 100 if box else tint
        ink = INKS.index(letter) if box is None or box.usual_inks else UNKNOWN
    else:
        number = {FACE_DOWN: BLANK, FOREIGN: OTHER_GAME}.get(label.tile, 0)
    places = label.numeral, label.centre, label.across, label.down
    return *places, number, ink, tint, label.on_rack, label.visible


def write_shard(path: Path, seed: int, count: int, photos: Path | None, kind: str | None) -> None:
    """Render one file of the bank, unless an earlier run left it."""
    if not path.exists():
        cv2.setNumThreads(1)
        samples = [make_sample(f"{seed}/{path.stem}/{i}", photos, kind) for i in range(count)]
        path.with_suffix(".part").write_bytes(pickle.dumps(samples))
        path.with_suffix(".part").replace(path)


def read_bank(shards: list[Path]) -> list[Sample]:
    return [sample for shard in shards for sample in pickle.loads(shard.read_bytes())]


def face_up(tiles: Array) -> Array:
    """The rummy tiles that show a number or a joker."""
    return np.asarray(tiles[tiles["number"] >= 0])


def spans(tile: Array) -> Array:
    """The map from a tile seen square on to this one: its columns span one tile's width."""
    return np.column_stack([tile["across"], tile["down"] / 1.4])


def widths(tiles: Array) -> Array:
    """Each tile's width, were it seen square on with the same area."""
    across, down = tiles["across"], tiles["down"]
    area = np.abs(across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0])
    return np.asarray(np.sqrt(area / 1.4))

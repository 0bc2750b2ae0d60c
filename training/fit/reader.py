"""Batches and losses for the reader."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch.nn import functional

from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.find.detector import as_input, decode
from rummyscan.vision.read.crops import Cropper, standardise
from training.fit.bank import CLEARLY_VISIBLE, OTHER_GAME, UNKNOWN, Sample, face_up, spans, widths
from training.fit.fitting import Losses, run
from training.fit.networks import Detector, Reader
from training.render import lighting
from training.render.dice import Dice
from training.render.scenes import SIDE

BATCH, PER_SCENE, DECOYS, SMEARED = 128, 6, 16, 14
PALETTE_SHARE = 0.06
HALF_HIDDEN = 0.6  # such numerals teach doubt: the 3 that shows may be a 13
_NO_TINT = np.full(3, np.nan, np.float32)


class Example(NamedTuple):
    """A crop, and what the reader should say of it."""

    crop: Picture
    face: int = out.NOT_A_TILE
    ink: int = UNKNOWN
    tint: Array = _NO_TINT
    mirrored: bool = False


def readable(tiles: Array, visible: float = CLEARLY_VISIBLE) -> Array:
    return face_up(tiles[(tiles["visible"] >= visible) & (widths(tiles) >= out.SMALLEST + 1)])


def rough_pose(tile: Array, dice: Dice, roughness: float = 1) -> tuple[Array, Array, Array]:
    """The tile's numeral, `across` and `down`, about as wrong as the detector gives them."""
    turn, size = dice.gauss(0, 0.06 * roughness), math.exp(dice.gauss(0, 0.06 * roughness))
    slip = dice.noise(6) * roughness
    sides = np.array([tile["across"], tile["down"]])
    wrong = np.array([[1, turn], [-turn, 1]]) + 0.045 * slip[:4].reshape(2, 2)
    across, down = size * wrong @ sides
    return tile["numeral"] + 0.035 * slip[4:] @ sides, across, down


def _examples(sample: Sample, dice: Dice) -> Iterator[Example]:
    picture, tiles = lighting.develop(sample.jpeg), readable(sample.tiles, HALF_HIDDEN)
    cropper = Cropper(
        lighting.with_a_palette(picture, dice) if dice.chance(PALETTE_SHARE) else picture
    )
    # The lower the view, the less exact the detector.
    slant = min(np.linalg.cond(spans(tiles[0])), 4) ** 0.3 if len(tiles) else 1
    for i in dice.sample(range(len(tiles)), min(PER_SCENE, len(tiles))):
        tile = tiles[i]
        numeral, across, down = rough_pose(tile, dice, slant * dice.choice([0.6, 1, 1, 1.6]))
        flipped, mirrored = dice.chance(0.35), dice.chance(0.05)
        way = -1 if flipped else 1
        crop = cropper.crop(numeral, way * across * (-1 if mirrored else 1), way * down)
        face = int(tile["number"]) + out.FACES * flipped
        yield Example(crop, face, int(tile["ink"]), tile["tint"], mirrored)
    pieces = sample.tiles[sample.tiles["number"] == OTHER_GAME]
    for i in dice.sample(range(len(pieces)), min(PER_SCENE - 2, len(pieces))):
        middle, across, down = rough_pose(pieces[i], dice, 1.5)
        # The detector gives whatever it finds the shape of a tile, and takes any end for its top.
        down = dice.choice([-1, 1]) * down * min(1.1, 1.5 * math.hypot(*across) / math.hypot(*down))
        across = across * np.sign(np.linalg.det([across, down]))
        if _clear_of_numerals(middle, sample.tiles):
            yield Example(cropper.crop(middle - down * dice.choice([0, 0.2]), across, down))
    if dice.chance(0.55):
        yield from _not_a_tile(cropper, sample.tiles, dice)


def _not_a_tile(cropper: Cropper, tiles: Array, dice: Dice) -> Iterator[Example]:
    turn, size = dice.uniform(0, math.tau), dice.log_uniform(16, 70)
    at = np.array([dice.uniform(0, SIDE), dice.uniform(0, SIDE)])
    across = size * np.array([math.cos(turn), math.sin(turn)])
    down = 1.4 * across[::-1] * (-1, 1)
    if len(tiles) and dice.chance(0.75):
        tile = tiles[dice.randrange(len(tiles))]
        at, across, down = rough_pose(tile, dice)
        kind, way = dice.random(), dice.choice([-1, 1])
        if kind < 0.2 and tile["number"] > 0 and tile["visible"] >= CLEARLY_VISIBLE:
            yield Example(cropper.crop(at, way * down / 1.4, -way * across * 1.4))  # sideways
            return
        if tile["number"] >= 0:
            between, foot = across * dice.choice([-0.5, 0.5]), down * dice.uniform(0.36, 0.55)
            at = at + (between if kind < 0.45 else foot)
        zoom = dice.choice([1, dice.uniform(0.4, 1)])
        across, down = way * zoom * across, way * zoom * down
    if _clear_of_numerals(at, tiles):
        yield Example(cropper.crop(at, across, down))


def _clear_of_numerals(at: Array, tiles: Array) -> bool:
    tiles = face_up(tiles)
    return bool((np.linalg.norm(tiles["numeral"] - at, axis=1) > 0.4 * widths(tiles)).all())


def false_detections(detector: Detector, bank: list[Sample]) -> list[Picture]:
    """Crops of whatever the detector mistakes for tiles: the reader must refuse these."""
    crops = []
    for start in range(0, len(bank), 16):
        samples = bank[start : start + 16]
        pictures = [lighting.develop(sample.jpeg) for sample in samples]
        with torch.no_grad():
            results = run(detector, np.stack([as_input(picture) for picture in pictures])).numpy()
        for sample, picture, cells in zip(samples, pictures, results, strict=True):
            cells[out.HEAT] += 1.2  # near misses are worth learning too
            detections = [d for d in decode(cells) if _clear_of_numerals(d.numeral, sample.tiles)]
            # A few from each scene, or one keyboard would outweigh a hundred rarer mistakes.
            for detection in sorted(detections, key=lambda detection: -detection.heat)[:PER_SCENE]:
                crops.append(
                    Cropper(picture).crop(detection.numeral, detection.across, detection.down)
                )
    return crops


def _smeared(crop: Picture, dice: Dice) -> Picture:
    """Blur a crop more one way than the other.

    A far tile, once flattened, is sharp one way only. It must be doubted, not called a joker.
    """
    turn = dice.choice([dice.gauss(0, 0.3), dice.uniform(0, math.pi)])
    y, x = np.mgrid[-7:8, -7:8]
    along, beside = y * math.cos(turn) + x * math.sin(turn), x * math.cos(turn) - y * math.sin(turn)
    long, short = dice.uniform(1.2, 3.6), dice.choice([0.6, dice.uniform(0.6, 2)])
    kernel = np.exp(-0.5 * ((along / long) ** 2 + (beside / short) ** 2))
    return cv2.filter2D(crop, -1, kernel / kernel.sum(), borderType=cv2.BORDER_REPLICATE)


def losses(network: Reader, bank: list[Sample], decoys: list[Picture], dice: Dice) -> Losses:
    examples = [
        Example(
            np.roll(np.rot90(crop, dice.choice([0, 2])), dice.choices(range(-2, 3), k=2), (0, 1))
        )
        for crop in dice.choices(decoys, k=DECOYS if decoys else 0)
    ]
    while len(examples) < BATCH:
        examples += _examples(dice.choice(bank), dice)
    crops, *labels = (np.array(column) for column in zip(*examples[:BATCH], strict=True))
    face, ink, tint, mirrored = map(torch.from_numpy, labels)
    for i in dice.sample(range(BATCH), SMEARED):
        crops[i] = _smeared(crops[i], dice)
    gains = 1 + 0.025 * dice.noise(BATCH, 1, 1, 3)
    given = run(network, standardise(crops * gains))

    tile, tinted = face != out.NOT_A_TILE, ~tint[:, 0].isnan()
    faces = functional.log_softmax(given[:, out.FACE], 1)
    # A mirrored numeral need only be known as a tile: the scanner then turns the photo over.
    right = torch.where(mirrored, faces[:, :-1].logsumexp(1), faces[torch.arange(BATCH), face])
    numbered = tile & (face % out.FACES > 0)
    return {
        "face": -(0.995 * right + 0.005 * faces.mean(1)).mean(),
        "ink": functional.cross_entropy(
            given[:, out.INK], ink, ignore_index=UNKNOWN, label_smoothing=0.002
        ),
        "tint": 4 * functional.smooth_l1_loss(given[tinted, out.TINT], tint[tinted], beta=0.03),
        "mirrored": 0.4
        * functional.binary_cross_entropy_with_logits(
            given[numbered, out.MIRRORED], mirrored[numbered].float()
        ),
    }

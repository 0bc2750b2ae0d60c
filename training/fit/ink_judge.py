"""Batches and losses for the networks that name a photo's inks together."""

import numpy as np
import torch
from torch.nn import functional

from rummyscan.vision.arrays import Array
from rummyscan.vision.outputs import INK_FEATURES, INKS, PALETTE_JUDGE, PLAIN_JUDGE
from rummyscan.vision.read import inks
from rummyscan.vision.read.crops import Cropper, standardise
from training.fit.bank import UNKNOWN, Sample
from training.fit.fitting import Losses, run
from training.fit.networks import InkJudge, Reader
from training.fit.reader import readable, rough_pose
from training.render import lighting
from training.render.dice import Dice

BATCH, MOST_TILES = 64, 24
# For each judge, the share of its scenes that are cut down to a palette.
PALETTE_SHARES = {PLAIN_JUDGE: 0.0, PALETTE_JUDGE: 0.35}
# One photo: what the judge is told of each tile, and each tile's true ink.
Case = tuple[Array, Array]


def cases(reader: Reader, bank: list[Sample], dice: Dice, palette_share: float) -> list[Case]:
    found = []
    for sample in bank:
        tiles = readable(sample.tiles)
        tiles = tiles[tiles["ink"] != UNKNOWN][:MOST_TILES]
        if len(tiles):
            picture = lighting.develop(sample.jpeg)
            few_colours = dice.chance(palette_share)
            cropper = Cropper(lighting.with_a_palette(picture, dice) if few_colours else picture)
            crops = np.stack([cropper.crop(*rough_pose(tile, dice, 0.7)) for tile in tiles])
            # Batches of few sizes let PyTorch reuse its kernels.
            padded = np.resize(crops, (-(-len(crops) // 4) * 4, *crops.shape[1:]))
            with torch.no_grad():
                raw = run(reader, standardise(padded)).numpy()[: len(crops)]
            found.append((inks.features(crops, raw), tiles["ink"].astype(np.int64)))
    return found


def _draw_together(features: Array, truth: Array, dice: Dice) -> None:
    """Make two inks nearly alike, as in a real box that fools the reader about one of them."""
    for pair in dice.sample(["yr", "yr", "bk", "bk", "ry", "kb", "gb"], 2):
        moved, fixed = (truth == INKS.index(letter) for letter in pair)
        if moved.sum() >= 2 and fixed.sum() >= 2:
            gap = features[fixed].mean(axis=0) - features[moved].mean(axis=0)
            features[moved, :-3] += dice.uniform(0.3, 0.75) * gap[:-3]
            return


def losses(network: InkJudge, photos: list[Case], dice: Dice) -> Losses:
    features = np.zeros((BATCH, MOST_TILES, INK_FEATURES), np.float32)
    truth = np.full((BATCH, MOST_TILES), UNKNOWN)
    for i, (told, true_inks) in enumerate(dice.choices(photos, k=BATCH)):
        count = len(told) if dice.chance(0.75) else dice.randint(1, len(told))
        chosen = dice.sample(range(len(told)), count)
        features[i, :count], truth[i, :count] = told[chosen], true_inks[chosen]
        if dice.chance(0.4):
            _draw_together(features[i], truth[i], dice)
    # Noise keeps the judge from knowing a scene by its exact colours.
    features += 0.04 * dice.noise(*features.shape) + 0.06 * dice.noise(BATCH, 1, INK_FEATURES)
    # On a real box the reader errs in ways that it does not on rendered ones, so blur its opinion.
    features[..., : len(INKS)] += 0.15 * dice.noise(BATCH, MOST_TILES, len(INKS))
    wanted = torch.from_numpy(truth)
    given = network(torch.from_numpy(features), wanted == UNKNOWN).transpose(1, 2)
    loss = functional.cross_entropy(given, wanted, ignore_index=UNKNOWN, label_smoothing=0.002)
    return {"ink": loss}

"""Batches and losses for the network that tells a rack from a table."""

import math

import numpy as np
import torch
from torch.nn import functional

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.read.crops import Cropper, standardise
from training.fit.bank import Sample, widths
from training.fit.fitting import Losses, run
from training.fit.networks import RackJudge
from training.fit.reader import readable, rough_pose
from training.render import lighting
from training.render.dice import Dice

BATCH, PER_SCENE = 96, 3
WIDEST = 64  # a scene shows too little around a larger tile


def _judged(sample: Sample) -> Array:
    tiles = readable(sample.tiles)
    return np.asarray(tiles[widths(tiles) < WIDEST])


def fit_to_judge(bank: list[Sample]) -> list[Sample]:
    """The scenes to train on. Those with racks are repeated, to about as many as the rest."""
    scenes = [sample for sample in bank if len(_judged(sample))]
    racks = [sample for sample in scenes if sample.tiles["on_rack"].any()]
    return scenes + racks[::-1][: max(0, len(scenes) - 2 * len(racks))]


def _cut_off(view: Picture, dice: Dice) -> Picture:
    """Black out one side of a view, as if the photo ended near the tile."""
    y, x = np.ogrid[-1 : 1 : len(view) * 1j, -1 : 1 : view.shape[1] * 1j]
    turn = dice.uniform(0, math.tau)
    view[x * math.cos(turn) + y * math.sin(turn) > dice.uniform(0.25, 0.9)] = 0
    return view


def losses(network: RackJudge, bank: list[Sample], dice: Dice) -> Losses:
    views: list[Picture] = []
    truth = []
    while len(views) < BATCH:
        sample = dice.choice(bank)
        tiles = _judged(sample)
        # A rack may be any colour, and inks do not matter here.
        order = dice.sample(range(3), 3) if dice.chance(0.2) else slice(None)
        cropper = Cropper(np.ascontiguousarray(lighting.develop(sample.jpeg)[..., order]))
        for tile in (tiles[dice.randrange(len(tiles))] for _ in range(PER_SCENE)):
            numeral, across, down = rough_pose(tile, dice, dice.choice([0.7, 1.5]))
            centre = tile["centre"] + numeral - tile["numeral"]
            view = cropper.surroundings(centre, dice.choice([-1, 1]) * across, down)
            views.append(_cut_off(view, dice) if dice.chance(0.25) else view)
            truth.append(float(tile["on_rack"]))
    given = run(network, standardise(np.stack(views) * (1 + 0.06 * dice.noise(BATCH, 1, 1, 3))))
    return {"rack": functional.binary_cross_entropy_with_logits(given[:, 0], torch.tensor(truth))}

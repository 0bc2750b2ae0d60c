"""Render scenes, train the networks and write them to vision/weights.

From scratch:        python -m training --photos ../shared/photos/train
From shipped files:  python -m training --photos ../shared/photos/train --start-from vision/weights
"""

import argparse
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import cv2
import torch

from rummyscan.vision.outputs import INK_FEATURES, INK_JUDGES
from rummyscan.vision.read.crops import CROP_HEIGHT, CROP_WIDTH, VIEW_HEIGHT, VIEW_WIDTH
from training.fit import bank, detector, ink_judge, rack_judge, reader, shipped
from training.fit.fitting import Losses, Network, export, fit, prepare
from training.fit.networks import Detector, InkJudge, RackJudge, Reader
from training.render.dice import Dice

HERE = Path(__file__).parents[1]
SCENES_A_SHARD = 2500
MINED_SHARDS = 2  # searched for the last detector's false detections
JUDGE_SHARDS = 3  # the reader is kept from the last, so that the judges meet its honest mistakes
# The shape of an input to each network, and which of its axes may take any size.
INPUTS = {
    "detector": ((1, 3, 64, 64), [2, 3]),
    "reader": ((1, 3, CROP_HEIGHT, CROP_WIDTH), [0]),
    "racks": ((1, 3, VIEW_HEIGHT, VIEW_WIDTH), [0]),
    **dict.fromkeys(INK_JUDGES, ((1, 5, INK_FEATURES), [1])),
}


@dataclass(frozen=True)
class TrainingRound:
    """One round's schedule. Each adds fresh scenes, and the last detector's false detections."""

    shards: int
    rate: float
    detector: int  # steps, for this network and the next three
    reader: int
    racks: int
    inks: int  # for each of the two judges
    rack_shards: int = 0  # how many of its shards hold nothing but racks


ROUNDS = {
    1: TrainingRound(16, 4e-3, 6000, 4500, 1500, 2500),
    2: TrainingRound(18, 3e-3, 11500, 6500, 1500, 3500),
    3: TrainingRound(18, 2e-3, 15000, 10500, 1500, 7000),
    4: TrainingRound(9, 1.5e-3, 4500, 3500, 2500, 1500),
    5: TrainingRound(4, 1.2e-3, 2000, 2500, 2000, 1500, rack_shards=2),
    6: TrainingRound(4, 5e-4, 3500, 2500, 500, 3000),
}
FIRST_FINE_ROUND = 4


@dataclass(frozen=True)
class Job:
    """The work of one round of training, under the command's options."""

    number: int
    options: argparse.Namespace

    def scaled(self, amount: int) -> int:
        return max(2, round(amount * float(self.options.fraction)))

    def render(self, shard: int) -> None:
        path = Path(self.options.work, f"bank-{self.number}-{shard:02}.pickle")
        kind = "rack" if shard < ROUNDS[self.number].rack_shards else None
        count = self.scaled(SCENES_A_SHARD)
        bank.write_shard(path, self.options.seed, count, self.options.photos, kind)

    def shards(self) -> list[Path]:
        """The bank's files: this round's, after whichever earlier rounds left theirs."""
        return sorted(Path(self.options.work).glob(f"bank-[1-{self.number}]-*.pickle"))

    def checkpoint(self, name: str, back: int = 0) -> Path:
        return Path(self.options.work, f"{name}-{self.number - back}.pt")

    def dice(self, *purpose: object) -> Dice:
        return Dice(str((self.options.seed, self.number, *purpose)))

    def start(self, kind: type[Network], name: str) -> Network:
        """The network as the last round left it, or else as `--start-from` has it."""
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
        torch.manual_seed(self.options.seed)
        if (earlier := self.checkpoint(name, 1)).exists():
            return prepare(kind(), earlier)
        network = prepare(kind())
        if self.options.start_from:
            shipped.load(network, self.options.start_from / f"{name}.onnx")
        return network

    def train(self, network: Network, name: str, losses: Callable[[Dice], Losses]) -> None:
        def step(number: int) -> Losses:
            return losses(self.dice(name, number))

        if self.options.start_from:
            shipped.settle(network, step)
        plan = ROUNDS[self.number]
        steps = plan.inks if name in INK_JUDGES else getattr(plan, name)
        fit(network, step, self.scaled(steps), plan.rate, self.checkpoint(name))
        export(network, *INPUTS[name], self.options.work / f"{name}.onnx")

    def train_detector(self) -> None:
        network, scenes = self.start(Detector, "detector"), bank.read_bank(self.shards())
        self.train(network, "detector", lambda dice: detector.losses(network, scenes, dice))

    def train_racks(self) -> None:
        network = self.start(RackJudge, "racks")
        scenes = rack_judge.fit_to_judge(bank.read_bank(self.shards()))
        self.train(network, "racks", lambda dice: rack_judge.losses(network, scenes, dice))

    def train_reader(self) -> None:
        network, scenes = self.start(Reader, "reader"), bank.read_bank(self.shards()[:-1])
        decoys = []
        if self.number > 1:
            mine = bank.read_bank(self.shards()[-MINED_SHARDS:])
            decoys = reader.false_detections(self.start(Detector, "detector"), mine)
        self.train(network, "reader", lambda dice: reader.losses(network, scenes, decoys, dice))

    def train_ink_judge(self, name: str) -> None:
        network, scenes = self.start(InkJudge, name), bank.read_bank(self.shards()[-JUDGE_SHARDS:])
        trained = prepare(Reader(), self.checkpoint("reader"))
        share = ink_judge.PALETTE_SHARES[name]
        photos = ink_judge.cases(trained, scenes, self.dice("cases", name), share)
        self.train(network, name, lambda dice: ink_judge.losses(network, photos, dice))

    def train_in_turn(self, names: list[str]) -> None:
        for name in names:
            if name in self.options.networks:
                if name in INK_JUDGES:
                    self.train_ink_judge(name)
                else:
                    getattr(self, f"train_{name}")()
                shutil.copy(self.options.work / f"{name}.onnx", self.options.out)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m training", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--photos", type=Path, help="a folder of real photos with labels.json")
    add("--start-from", type=Path, metavar="DIR", help="fine-tune the ONNX files in this folder")
    add("--rounds", type=int, nargs="+", choices=ROUNDS, help="all, or from 4 to fine-tune")
    add("--networks", nargs="+", choices=INPUTS, default=list(INPUTS), help="judges need reader")
    add("--seed", type=int, default=0)
    add("--work", type=Path, default=HERE / "work", help="for scenes and checkpoints")
    add("--out", type=Path, default=HERE.parent / "vision" / "weights")
    add("--jobs", type=int, default=2, help="how many cores to use")
    add("--fraction", type=float, default=1, help="do this share, as a trial")
    options = parser.parse_args()
    for name in INPUTS if options.start_from else []:
        if not (options.start_from / f"{name}.onnx").exists():
            parser.error(f"{options.start_from} has no {name}.onnx; try vision/weights")
    for folder in (options.work, options.out):
        folder.mkdir(parents=True, exist_ok=True)
    first = FIRST_FINE_ROUND if options.start_from else 1
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        for job in (Job(n, options) for n in options.rounds or range(first, len(ROUNDS) + 1)):
            list(pool.map(job.render, range(ROUNDS[job.number].shards)))
            list(pool.map(job.train_in_turn, [["reader", *INK_JUDGES], ["racks", "detector"]]))

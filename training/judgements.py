"""Weigh the scanner's clues for the networks in a folder, and write fitted.json beside them.

Run it after any training: python -m training.judgements --photos ../shared/photos/train
"""

import argparse
import json
import zlib
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rummyscan.vision.advice.other_games import is_another_game
from rummyscan.vision.arrays import Array
from rummyscan.vision.find.detector import Detection
from rummyscan.vision.find.search import search
from rummyscan.vision.layout import legibility, presence, racks, rows
from rummyscan.vision.networks import Weights, sigmoid
from rummyscan.vision.read.crops import Cropper
from rummyscan.vision.read.reader import Reader, TileReading, appearance_clues, detections_of
from training.render import lighting, real, scenes, supplies
from training.render.dice import Dice
from training.render.stage import Label, Scene

WEIGHTS = Path(__file__).parent.parent / "vision" / "weights"
SIDE = 512  # larger than the networks' scenes, so that a tile has company
# The networks are too sure of what they were trained on, so many scenes are of other families.
REAL_SHARE, UNFAMILIAR_SHARE = 0.12, 0.5
KINDS = {"above": 36, "seat": 24, "rack": 26, "heap": 5, "other game": 4, "bare": 5}
_SAME_NUMERAL, _SAME_SIZE = 0.3, 0.4  # in tile widths, and the log of their ratio
_SHOWS = 0.7  # the share of a numeral that makes it a tile to be reported
_SHRINKAGE = 3.0  # draws each weight towards nothing, as if by this many examples

Clues = dict[str, Array]
Examples = Iterable[tuple[Clues, Array]]  # the truth is 1, 0, or NaN where it is unclear


@dataclass(frozen=True)
class ScannedScene:
    """A scene, and all that the networks found in it."""

    labels: list[Label]
    cropper: Cropper
    readings: list[TileReading]

    def label_of(self, detection: Detection) -> Label | None:
        for label in self.labels:
            spans = np.column_stack([label.across, label.down])
            offset = np.linalg.solve(spans, detection.numeral - label.numeral)
            ratio = abs(np.linalg.det([detection.across, detection.down]) / np.linalg.det(spans))
            if np.abs(offset).max() < _SAME_NUMERAL and abs(np.log(ratio)) / 2 < _SAME_SIZE:
                return label if _face(label) is not None else None
        return None

    def are_tiles(
        self, readings: list[TileReading], among: Container[TileReading] | None = None
    ) -> Array:
        """For each reading: 1 if it is a tile, 0 if not, or NaN where that is unclear.

        Those not `among` the best at their spots are never reported, so they teach nothing.
        """

        def truth(reading: TileReading) -> float:
            label = self.label_of(reading.detection)
            if (among and reading not in among) or (label and label.visible < _SHOWS):
                return np.nan
            return label is not None

        return np.array(list(map(truth, readings)), float)


def _face(label: Label) -> int | None:
    """A label's number, 0 for a joker, or None for a face-down tile or another game's piece."""
    number = label.tile[1:]
    return 0 if label.tile == "J" else int(number) if number.isdecimal() else None


def photographs(count: int, photos: Path | None) -> Iterator[Scene]:
    familiar, unfamiliar = supplies.installed(photos=photos), supplies.installed(held_out=True)
    for number in range(count):
        dice = Dice(f"judgement {number}")
        if photos and dice.chance(REAL_SHARE):
            staged = real.random_view(dice, photos)
        else:
            stock = unfamiliar if dice.chance(UNFAMILIAR_SHARE) else familiar
            kind = dice.choices(list(KINDS), list(KINDS.values()))[0]
            staged = scenes.random_scene(dice, stock, SIDE, kind)
        harshness = dice.uniform(0.2, 1)
        lit = lighting.relight(staged.scene.picture, dice, harshness)
        photo = lighting.photograph(lit, dice, harshness, staged.pixels)
        yield Scene(lighting.develop(photo), staged.scene.labels)


def scanned(weights: Weights, scene: Scene) -> ScannedScene:
    reader = Reader(weights, Cropper(scene.picture))
    return ScannedScene(
        scene.labels, reader.cropper, reader.read_any_way(*search(weights, scene.picture))
    )


def logistic(examples: Examples) -> dict[str, float]:
    """The weight of each clue in log-odds, by Newton's method."""
    clues, truths = zip(*examples, strict=True)
    names, truth = list(clues[0]), np.concatenate(truths)
    columns = [np.concatenate([some[name] for some in clues]) for name in names]
    known = ~np.isnan(truth)
    given, truth = np.column_stack([np.ones(len(truth)), *columns])[known], truth[known]
    pull = np.diag(np.append(1e-6, _SHRINKAGE * given[:, 1:].var(axis=0) + 1e-6))
    weights = np.zeros(len(pull))
    for _ in range(25):
        chances = sigmoid(given @ weights)
        curvature = given.T @ (given * (chances * (1 - chances))[:, None]) + pull
        weights += np.linalg.solve(curvature, given.T @ (truth - chances) - pull @ weights)
    return dict(zip(["prior", *names], weights.round(3).tolist(), strict=True))


def _appearance_clues(readings: list[TileReading]) -> Clues:
    return appearance_clues(detections_of(readings), np.array([r.tile_like for r in readings]))


def _reading_examples(case: ScannedScene, tiles: list[TileReading]) -> tuple[Clues, Array]:
    def is_right(reading: TileReading) -> float:
        label = case.label_of(reading.detection)
        if not label or label.visible < _SHOWS:
            return np.nan
        both = {_face(label), int(np.exp(reading.faces).sum(axis=0).argmax())}
        return len(both) == 1 or both == {6, 9}

    return legibility.clues(tiles), np.array(list(map(is_right, tiles)), float)


def _rack_examples(
    weights: Weights, case: ScannedScene, tiles: list[TileReading]
) -> tuple[Clues, Array]:
    chains = [rows.in_reading_order(chain) for chain in rows.chains(tiles)]
    labels = (case.label_of(chain[len(chain) // 2].detection) for chain in chains)
    truth = np.array([label.on_rack if label else np.nan for label in labels], float)
    return racks.clues(weights, case.cropper, chains), truth


def stamp(folder: Path) -> dict[str, dict[str, int]]:
    """Says which networks a fit was made for."""
    names = "detector", "reader", "racks"
    return {"networks": {n: zlib.crc32((folder / f"{n}.onnx").read_bytes()) for n in names}}


def fit(folder: Path, cases: list[ScannedScene]) -> dict[str, dict[str, float]]:
    """Fit every judgement, and write fitted.json.

    Each judgement rests on those before it, so each is saved before the next is fitted.
    """
    fitted: dict[str, dict[str, float]] = {}

    def save(question: str, examples: Examples) -> Weights:
        fitted[question] = logistic(examples)
        path = folder / "fitted.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | fitted, indent=1) + "\n")
        return Weights(folder, threads=1)

    def with_own_odds(readings: list[TileReading]) -> list[TileReading]:
        own_odds = weights.odds("look", _appearance_clues(readings)).tolist()
        return [replace(r, presence=odds) for r, odds in zip(readings, own_odds, strict=True)]

    cases = [case for case in cases if case.readings]
    weights = save(
        "look", ((_appearance_clues(c.readings), c.are_tiles(c.readings)) for c in cases)
    )
    found = [(c, some) for c in cases if (some := presence.candidates(with_own_odds(c.readings)))]
    # Whole photos of other games are refused by a test of their own.
    rummy = [
        (c, some) for c, some in found if not is_another_game(some, presence.without_overlaps(some))
    ]
    weights = save(
        "company",
        (
            (presence.clues(c.cropper, some), c.are_tiles(some, presence.without_overlaps(some)))
            for c, some in rummy
        ),
    )
    found = [
        (c, tiles)
        for c, some in found
        if (tiles := presence.likely_tiles(weights, c.cropper, some))
    ]
    save("reading", (_reading_examples(case, tiles) for case, tiles in found))
    save("rack", (_rack_examples(weights, case, tiles) for case, tiles in found))
    (folder / "fitted.json").write_text(json.dumps(fitted | stamp(folder), indent=1) + "\n")
    return fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, help="labelled photos that may be trained on")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--count", type=int, default=900, help="scenes")
    options = parser.parse_args()
    weights = Weights(options.weights)
    cases = [scanned(weights, scene) for scene in photographs(options.count, options.photos)]
    print(json.dumps(fit(options.weights, cases), indent=1))


if __name__ == "__main__":
    main()

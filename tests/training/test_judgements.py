import json
import shutil

import numpy as np
import pytest

from rummyscan import load_rules
from rummyscan.vision.input.photos import open_photo
from rummyscan.vision.networks import Weights, sigmoid
from rummyscan.vision.scanner import Scanner
from tests.conftest import ROOT, SAMPLES
from training import judgements
from training.render import scenes
from training.render.dice import Dice
from training.render.supplies import Supplies

WEIGHTS = ROOT / "vision/weights"


def test_the_fit_was_made_for_the_shipped_networks():
    fitted = json.loads((WEIGHTS / "fitted.json").read_text())
    assert fitted["networks"] == judgements.stamp(WEIGHTS)["networks"], "run training.judgements"


def test_a_logistic_fit_finds_planted_weights_and_skips_the_unclear():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 20_000))
    truth = (random.random(len(a)) < sigmoid(1 + 2 * a - b)).astype(float)
    truth[:2000] = np.nan
    fitted = judgements.logistic([({"a": a, "b": b}, truth)])
    assert fitted == pytest.approx({"prior": 1, "a": 2, "b": -1}, abs=0.1)


def test_a_scanner_reads_with_a_fresh_fit_in_its_own_folder(tmp_path):
    shutil.copytree(WEIGHTS, tmp_path, dirs_exist_ok=True)
    weights, photo = Weights(tmp_path), open_photo(SAMPLES / "classic-table.jpg")
    staged = (scenes.random_scene(Dice(seed), Supplies()) for seed in range(20))
    fitted = judgements.fit(tmp_path, [judgements.scanned(weights, s.scene) for s in staged])
    assert len(Scanner(Weights(tmp_path)).scan(photo, load_rules()).tiles) == 20
    fitted["company"]["prior"] = -99
    (tmp_path / "fitted.json").write_text(json.dumps(fitted))
    assert not Scanner(Weights(tmp_path)).scan(photo, load_rules()).tiles

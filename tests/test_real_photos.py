"""The figures that the scanner must keep on the shared photos of real tiles."""

import json
import shutil
from collections import Counter

import pytest
from PIL import Image, ImageOps


@pytest.fixture
def score(shared_tool, cli):
    compare = shared_tool("score_photos").compare

    def scored(folder):
        labels = json.loads((folder / "labels.json").read_text())
        scans = cli("scan", "--json", *(folder / name for name in labels)).lines
        pairs = zip(labels.values(), scans, strict=True)
        return sum((compare(truth, scan)[0] for truth, scan in pairs), Counter())

    return scored


def test_plain_photos(shared, score):
    total = sum(map(score, (shared / "photos/test").iterdir()), Counter())
    assert total["right"] >= 0.998 * total["tiles"]
    assert total["perfect"] >= 0.95 * total["photos"]
    assert total["silent"] <= 2 and total["invented"] <= 10
    assert total["unsure"] <= 0.01 * total["tiles"]
    assert total["rows_right"] >= 0.99 * total["rows"]


def test_hardened_copies(shared, shared_tool, score, tmp_path):
    shared_tool("harden_photos").main(tmp_path, sorted((shared / "photos/test").iterdir()))
    conditions = list(map(score, tmp_path.iterdir()))
    total = sum(conditions, Counter())
    assert min(counts["right"] / counts["tiles"] for counts in conditions) >= 0.995
    assert total["right"] >= 0.997 * total["tiles"]
    assert total["perfect"] >= 0.95 * total["photos"]
    assert total["silent"] <= 8
    assert total["unsure"] <= 0.02 * total["tiles"]
    assert total["rows_right"] >= 0.985 * total["rows"]


def test_copies_saved_with_256_colours(shared, score, tmp_path):
    total = Counter()
    for folder in (shared / "photos/test").iterdir():
        shutil.copy(folder / "labels.json", tmp_path)
        for photo in folder.glob("*.jpg"):
            with Image.open(photo) as image:
                copy = ImageOps.exif_transpose(image).quantize(256)
            copy.save(tmp_path / photo.name, "PNG", compress_level=1)
        total += score(tmp_path)
    assert total["right"] >= 0.975 * total["tiles"] and total["silent"] <= 2


@pytest.mark.parametrize(("pair", "laid"), [(1, 6), (2, 12)])
def test_two_photos_give_the_best_play(shared, cli, monkeypatch, pair, laid):
    monkeypatch.chdir(shared / "photos/test/demo")
    ran = cli("suggest", "--json", "--table", f"table-{pair}.jpg", "--rack", f"rack-{pair}.jpg")
    assert (len(ran.json["placed"]), ran.json["unsure"]) == (laid, [])


def test_a_real_box_laid_out_in_runs_calibrates(shared, cli, tmp_path):
    photos, profile = shared / "photos/test", tmp_path / "box.toml"
    ran = cli("calibrate", "--json", photos / "wood-tables/02.jpg", "--out", profile)
    assert (list(ran.json["inks"]), ran.json["jokers"]) == (["r", "b", "k", "y"], 2)
    plain, calibrated = (
        cli("scan", "--json", photos / "wood-tables/30.jpg", *flags).json["tiles"]
        for flags in ([], ["--profile", profile])
    )
    assert [tile["tile"] for tile in calibrated] == [tile["tile"] for tile in plain]

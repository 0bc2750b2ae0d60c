"""The figures that the scanner must keep on the shared photos of real tiles."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import pytest
from PIL import Image, ImageOps

from rummyscan.calibration.learning import calibrate
from rummyscan.calibration.profile_file import load_profile, save_profile
from rummyscan.solver.game.rules import PRESETS
from rummyscan.solver.game.tiles import Ink
from rummyscan.vision.input.photos import open_photo
from rummyscan.vision.scanner import PROFILE_OFF, scan_photo


@pytest.fixture
def score(shared_tool, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")  # the figures must hold without Tesseract, which is slow
    compare = shared_tool("score_photos").compare

    def scored(folder):
        labels = json.loads((folder / "labels.json").read_text())
        scans = cli("scan", "--json", *(folder / name for name in labels)).lines
        pairs = zip(labels.values(), scans, strict=True)
        return sum((compare(truth, scan)[0] for truth, scan in pairs), Counter())

    return scored


@pytest.mark.slow
def test_plain_photos(shared, score):
    total = sum(map(score, (shared / "photos/test").iterdir()), Counter())
    assert total["right"] >= 0.998 * total["tiles"]
    assert total["perfect"] >= 0.95 * total["photos"]
    assert total["silent"] <= 2 and total["invented"] <= 10
    assert total["unsure"] <= 0.01 * total["tiles"]
    assert total["rows_right"] >= 0.99 * total["rows"]
    assert (total + score(shared / "photos/hard/racks"))["misplaced"] <= 10


def test_from_a_seat_in_heaps_and_of_other_games(shared, score):
    total = score(shared / "photos/hard/seated") + score(shared / "photos/hard/heaps")
    assert total["right"] >= 0.93 * total["tiles"] and total["silent"] <= 3
    others = score(shared / "photos/hard/no-tiles")
    assert others["invented"] <= 5 and others["silent"] == 0


def test_other_inks_and_an_unfamiliar_joker(shared, score):
    total = score(shared / "photos/hard/inks")
    assert total["right"] == total["tiles"] and total["unsure"] <= 2


@pytest.mark.slow
def test_from_low_down(shared, shared_tool, score, tmp_path):
    shared_tool("harden_photos").main(tmp_path, sorted((shared / "photos/test").iterdir()), True)
    seated, propped = score(tmp_path / "seated"), score(tmp_path / "propped")
    assert seated["right"] >= 0.998 * seated["tiles"] and seated["perfect"] >= 29
    assert propped["right"] >= 0.99 * propped["tiles"] and propped["silent"] <= 3


@pytest.mark.parametrize("name", ["04", "05", "08"])
def test_a_rack_is_scored_without_the_table_behind_it(shared, cli, name):
    photo = shared / f"photos/test/bold-racks/{name}.jpg"
    assert cli("score", "--json", "A=", f"B={photo}").json["scores"]["B"] == -135


def test_any_framing(shared, cli):
    def tiles(path):
        return sorted(tile["tile"] for tile in cli("scan", "--json", shared / path).json["tiles"])

    original = tiles("photos/test/wood-tables/05.jpg")
    assert (
        tiles("cases/pictures/panorama.jpg") == tiles("cases/pictures/screenshot.png") == original
    )
    assert tiles("cases/pictures/close-up.jpg") == ["r12"]


@pytest.mark.slow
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


@pytest.mark.slow
def test_copies_saved_with_256_colours(shared, score, tmp_path):
    total = Counter()
    for folder in (shared / "photos/test").iterdir():
        shutil.copy(folder / "labels.json", tmp_path)
        for photo in folder.glob("*.jpg"):
            with Image.open(photo) as image:
                copy = ImageOps.exif_transpose(image).quantize(256)
            copy.save(tmp_path / photo.name, "PNG", compress_level=0)
        total += score(tmp_path)
    assert total["right"] >= 0.975 * total["tiles"] and total["silent"] == 0


@pytest.mark.parametrize(("pair", "laid"), [(1, 6), (2, 12)])
def test_two_photos_give_the_best_play(shared, cli, monkeypatch, pair, laid):
    monkeypatch.chdir(shared / "photos/test/demo")
    ran = cli("suggest", "--json", "--table", f"table-{pair}.jpg", "--rack", f"rack-{pair}.jpg")
    assert (len(ran.json["placed"]), ran.json["unsure"]) == (laid, [])


def test_a_real_boxs_profile_changes_nothing_in_other_boxes(shared):
    photos, rules = shared / "photos/test", PRESETS["classic"]
    profile = calibrate([open_photo(photos / "wood-tables/02.jpg")], rules).profile
    inks = {at: replace(ink, signature=ink.signature[:6]) for at, ink in profile.inks.items()}
    older = replace(profile, inks=inks, numerals={})
    for photo in map(open_photo, (photos / "bold-racks/03.jpg", photos / "teal/01.jpg")):
        plain = scan_photo(photo, rules)
        for read in (scan_photo(photo, rules, [given]) for given in (profile, older)):
            assert (read.rows, read.advice) == (plain.rows, (*plain.advice, PROFILE_OFF))


def test_a_real_box_laid_out_in_runs_calibrates(shared, cli, tmp_path):
    photos, profile = shared / "photos/test", tmp_path / "box.toml"
    ran = cli("calibrate", "--json", photos / "wood-tables/02.jpg", "--out", profile)
    assert (list(ran.json["inks"]), ran.json["jokers"]) == (["r", "b", "k", "y"], 2)
    # With two of its inks' letters swapped, the profile must swap those tiles and no others.
    box = load_profile(profile)
    red, blue = box.inks[Ink.RED], box.inks[Ink.BLUE]
    swapped = replace(box, inks={**box.inks, Ink.RED: blue, Ink.BLUE: red}, usual_inks=False)
    save_profile(swapped, tmp_path / "swapped.toml")

    def tiles(*flags):
        read = cli("scan", "--json", photos / "wood-tables/30.jpg", *flags).json["tiles"]
        return [tile["tile"] for tile in sorted(read, key=lambda tile: tile["corners"])]

    plain = tiles()
    assert tiles("--profile", profile) == plain
    renamed = [tile.translate(str.maketrans("rb", "br")) for tile in plain]
    assert tiles("--profile", tmp_path / "swapped.toml") == renamed != plain

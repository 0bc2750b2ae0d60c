from dataclasses import replace

import cv2
import numpy as np
import pytest

from rummyscan import scan
from rummyscan.calibration.profile_file import as_toml, load_profile
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Ink
from rummyscan.vision.input.photos import open_photo
from rummyscan.vision.profile import LearntInk, Profile
from rummyscan.vision.scanner import scan_photo, shipped
from tests.conftest import FIXTURES, rows_of
from training.render import lighting, stage, tables
from training.render.dice import Dice

RUNS = parse_table("r1-13 | b1-13 | k1-13 | y1-13 | J J")
# Not sets, so that the rules can settle nothing.
JUMBLE = "r5 y5 y9 b2 k7 | b13 J y1 k12 r8 | y11 b4 r2 k3 b10"
WIDE = stage.Camera((1280, 720), 52)


def odd_box():
    """Purple and brown inks, and a joker that is only a pair of bars."""
    box = tables.plain_box(b=(105, 40, 150), y=(125, 72, 30))
    box.joker = cv2.rectangle(np.full((128, 90), 255, np.uint8), (30, 0), (60, 128), 0, -1)
    return box


@pytest.fixture
def runs(photo_of):
    return photo_of(tables.table_photo(RUNS, odd_box(), WIDE).picture)


def test_a_profile_rescues_odd_inks_and_an_odd_joker_in_another_light(
    cli, photo_of, runs, tmp_path
):
    profile = tmp_path / "box.toml"
    ran = cli("calibrate", runs, "--out", profile, "--json")
    assert ran.json["inks"] == {"r": "red", "b": "purple", "k": "black", "y": "brown"}
    assert load_profile(profile).games == ("classic", "rummikub", "rummikub-xp", "gin")
    assert 45 < ran.json["camera"]["tile_width"] < 60
    scene = tables.table_photo(parse_table(JUMBLE), odd_box(), seed=4)
    photo = photo_of(lighting.relight(scene.picture, Dice(2), 0.5))
    assert rows_of(scan(photo).table) != rows_of(JUMBLE)
    calibrated = scan(photo, profile=profile)
    assert rows_of(calibrated.table) == rows_of(JUMBLE)
    assert not any(seen.unsure for seen in calibrated.tiles)
    assert "needs a purple 6" in cli("check", "--table", "b4 b5 b7", "--profile", profile).out


@pytest.mark.parametrize("made_by", ["profile-v1.toml", "profile-v3.toml"])
def test_a_profile_of_another_box_is_left_out_with_advice(cli, photo_of, made_by):
    photo = photo_of(JUMBLE)
    with_it, without = (
        cli("scan", "--json", photo, *flags).json
        for flags in (("--profile", FIXTURES / made_by), ())
    )
    assert with_it["tiles"] == without["tiles"]
    assert [tip["code"] for tip in with_it["advice"]] == ["profile-off"]


def test_a_profile_of_format_version_3_opens_whole(photo_of):
    stored = FIXTURES / "profile-v3.toml"
    assert as_toml(load_profile(stored)) == stored.read_bytes()
    read = scan(photo_of(JUMBLE, box=odd_box()), profile=stored)
    assert (rows_of(read.table), read.advice) == (rows_of(JUMBLE), ())


def test_a_set_cannot_choose_between_two_close_inks_of_a_box(photo_of):
    photo = open_photo(photo_of("r1 y2 r3"))
    red, yellow, _ = (np.array(seen.look.signature) for seen in scan_photo(photo, Rules()).tiles)
    # The wrong tile is only a little nearer to this box's yellow than to its red.
    signatures = {"r": red, "y": yellow + 1.1 * (yellow - red), "b": -red, "k": 0 * red}
    inks = {Ink(at): LearntInk(at, "#000000", tuple(x)) for at, x in signatures.items()}
    raw = replace(shipped().raw_scan(photo), profile=Profile(inks, usual_inks=False))
    read = shipped().interpret(raw, Rules())
    assert (str(read.table), read.tiles[1].unsure) == ("r1 y2 r3", True)


def test_regions_hold_only_for_the_camera_that_marked_them(cli, photo_of, runs, tmp_path):
    profile = tmp_path / "box.toml"
    regions = "--table-region", "0,0.45,1,0.55", "--rack-region", "0,0.6,1,1"
    assert cli("calibrate", runs, "--out", profile, *regions).status == 0
    picture = tables.table_photo(parse_table("r1-10 | k1-10 | b1-10"), odd_box(), WIDE).picture
    fixed = scan(photo_of(picture), profile=profile)
    assert (fixed.table, fixed.rack) == (parse_table("k1-10"), parse_table("b1-10")[0])
    assert len(scan(photo_of(picture[:700]), profile=profile).table) == 3


def test_a_photo_that_is_not_runs_is_refused_and_nothing_is_written(cli, photo_of, tmp_path):
    ran = cli("calibrate", photo_of("r1-6 | b1-6"), "--out", tmp_path / "box.toml")
    ran.refused("2 inks", "own row")
    assert not (tmp_path / "box.toml").exists()


def test_a_profile_of_format_version_1_opens_whole(tmp_path, photo_of):
    stored = (FIXTURES / "profile-v1.toml").read_text()
    (tmp_path / "windows.toml").write_text(stored, encoding="utf-8-sig", newline="\r\n")
    profile = load_profile(tmp_path / "windows.toml")
    assert as_toml(profile).decode() == stored
    photo = photo_of(JUMBLE, box=odd_box())
    assert rows_of(scan(photo, profile=FIXTURES / "profile-v1.toml").table) == rows_of(JUMBLE)


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("version = 1", "version = 4", "update rummyscan"),
        ("usual_inks", "usual_inkz", "usual_inks"),
        ("colour =", "color =", "colour"),
        ('colour = "#', 'colour = "red; ', "inks.r.colour"),
        ("0.431,", "nan,", "inks.r.signature"),
        ("usual_inks = true", 'games = ["kidz"]', "kids"),
        ("[inks.r]", '[numerals]\n7 = "00"\n[inks.r]', "numerals.7"),
        ("[inks.r]", "[inks.r", "not a TOML"),
    ],
)
def test_a_wrong_profile_is_named_and_never_overwritten(cli, runs, tmp_path, right, wrong, named):
    path, content = tmp_path / "box.toml", (FIXTURES / "profile-v1.toml").read_text()
    path.write_text(content.replace(right, wrong))
    cli("scan", runs, "--profile", path).refused("box.toml", named)
    cli("calibrate", runs, "--out", path).refused("choose another name")
    assert path.read_text() == content.replace(right, wrong)

"""Low views, odd framings, racks, and what cannot be read."""

import math

import cv2
import numpy as np
import pytest

from rummyscan import InputError, check, load_rules, score
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.tiles import JOKER, in_order
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.layout import evidence
from rummyscan.vision.scanner import scan_photo
from tests.conftest import rows_of
from tests.vision.test_scanner import TABLE, advice, chances, rack, read, row, shoot
from training.render import scenes, stage, tables
from training.render.dice import Dice
from training.render.supplies import Supplies


def table_from(elevation, roll=0, table=TABLE, pixels=60):
    camera = stage.Camera((1280, 720), pixels, elevation, roll, distance=22)
    return tables.table_photo(parse_table(table), camera=camera)


@pytest.mark.parametrize(("elevation", "roll"), [(19, 0), (24, 25), (22, 180)])
def test_a_low_view_is_read_without_complaint_and_keeps_the_photos_pixels(elevation, roll):
    scene = table_from(elevation, roll)
    result = read(scene)
    assert rows_of(result.table) == rows_of(TABLE)
    assert "too-low" not in advice(result)
    assert result.plane.elevation == pytest.approx(elevation, abs=4)
    for label, seen in tables.pair_up(scene, result):
        assert math.dist(seen.corners[0], label.centre - (label.across + label.down) / 2) < 14


def test_too_low_is_said_where_reading_fails():
    assert "too-low" in advice(read(cv2.GaussianBlur(table_from(19).picture, (0, 0), 2)))


def test_a_rack_before_a_low_table_is_still_read():
    held = "k2 b12 y7 r9 k4 b1"
    groups = [row("r3-7", (-4, -8)), row("k9 b9 y9", (4, -6)), row("y1-4", (-3, -4))]
    camera = stage.Camera((1280, 720), 62, 26, distance=20)
    result = read(shoot([*groups, rack(held, (0, 5))], camera))
    assert rows_of(result.table) == rows_of(parse_table("r3-7 | k9 b9 y9 | y1-4"))
    assert in_order([seen.tile for seen in result.as_rack()]) == in_order(parse_tiles(held))


@pytest.mark.parametrize(("elevation", "mirrored"), [(80, False), (25, False), (60, True)])
def test_a_known_plane_reads_one_region_in_the_whole_frames_pixels(elevation, mirrored):
    picture = table_from(elevation).picture
    photo = Photo.of(cv2.flip(picture, 1) if mirrored else picture)
    whole = scan_photo(photo, load_rules())
    wanted = max(whole.rows, key=len)
    corners = np.vstack([seen.corners for seen in wanted])
    region = (*corners.min(axis=0), *corners.max(axis=0))
    part = scan_photo(photo, load_rules(), plane=whole.plane, region=region)
    assert part.table == parse_table("r5-9")
    assert all(math.dist(a.centre, b.centre) < 8 for a, b in zip(part.tiles, wanted, strict=True))


@pytest.mark.parametrize("margins", [(0, 0, 1000, 1320), (2600, 3080, 0, 0)], ids=["wide", "tall"])
def test_a_picture_five_times_as_long_as_it_is_broad(margins):
    picture = table_from(85, pixels=36).picture
    padded = cv2.copyMakeBorder(picture, *margins, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    assert rows_of(read(padded).table) == rows_of(TABLE)


@pytest.mark.parametrize(("size", "cause"), [((96, 54), "small-picture"), ((900, 9), "too-wide")])
def test_a_picture_too_small_or_thin_names_the_cause(size, cause):
    picture = cv2.resize(table_from(85).picture, size, interpolation=cv2.INTER_AREA)
    assert cause in advice(read(picture))


def test_one_tile_that_fills_the_picture():
    scene = shoot([row("r12", (0, 0))], stage.Camera((640, 880), 600, distance=9))
    assert [str(seen.tile) for seen in read(scene).tiles] == ["r12"]


def with_a_blot(tiles, at):
    scene = table_from(90, table=tiles)
    label = sorted(scene.labels, key=lambda label: label.centre[0])[at]
    x, y = label.numeral.astype(int)
    patch = scene.picture[y - 22 : y + 22, x - 24 : x + 24]
    patch[:] = cv2.GaussianBlur(patch, (0, 0), 14)
    return scene, label


@pytest.mark.parametrize("at", [2, 5])
def test_a_blotted_tile_is_marked_and_is_no_joker(at):
    scene, label = with_a_blot("r3-8", at)
    result = read(scene)
    (mark,) = result.to_json()["unreadable"]
    assert math.dist(np.mean(mark["corners"], axis=0), label.centre) < 20
    assert len(result.tiles) == 5 and JOKER not in [seen.tile for seen in result.tiles]
    assert "unreadable" in advice(result)


def test_nobody_is_blamed_for_a_tile_that_cannot_be_read():
    assert check("r3-5", read(with_a_blot("r3-8", 3)[0]), "r6 r7 r8").verdict == "unsure"


def test_fitting_a_set_is_no_evidence_for_a_joker():
    start = [chances(k8=1), chances(k9=1)]
    for blot in (chances(J=0.4, b5=0.6), chances(J=0.6, b5=0.4), chances(J=0.85, b5=0.15)):
        weighed = evidence.weigh_row([*start, blot], load_rules())[2]
        assert weighed[JOKER] == pytest.approx(blot[JOKER])


def test_a_row_that_leaves_the_picture_gets_advice():
    picture = table_from(90, table="r3-8").picture
    assert advice(read(picture[:, :880])) == []
    assert advice(read(picture[:, :715])) == ["cut-off"]


@pytest.mark.parametrize(("tip", "said"), [((730, 360), ["covered"]), ((1050, 360), [])])
def test_a_row_that_runs_under_a_hand_gets_advice(tip, said):
    picture = table_from(90, table="r3-8").picture
    stage.reach_in(picture, tip, 170, 0)
    assert [code for code in advice(read(picture)) if code != "unreadable"] == said


@pytest.mark.parametrize("seed", range(4))
def test_another_game_is_named_and_not_scored(seed):
    result = read(scenes.random_scene(Dice(seed), Supplies(), 512, "other game").scene)
    assert (result.tiles, result.unreadable, advice(result)) == ((), (), ["other-game"])
    with pytest.raises(InputError, match="does not look like tile rummy"):
        score({"Ann": "", "Bo": result})


def test_a_rack_of_runs_is_counted_without_the_table_behind_it():
    tiers = [[f"{ink}{number}" for number in range(1, 10)] for ink in "ryb"]
    full = stage.stand_rack(
        tiers, tables.plain_box(), Dice(0), (0, 3), colour=tables.DARK_RACK, rise=0.8
    )
    groups = [full, row("k10-13", (5, -9)), row("r10-12", (-3, -8))]
    result = read(shoot(groups, stage.Camera((1280, 720), 72, 35, distance=16)))
    assert result.looks_like_rack and len(result.tiles) > 27
    assert score({"Ann": "", "Bo": result}).scores["Bo"] == -135


def test_tiles_lying_flat_can_be_given_as_a_rack_but_do_not_look_like_one():
    result = read(table_from(55))
    assert result.as_rack() == result.tiles and not result.looks_like_rack

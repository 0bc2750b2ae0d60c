import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from rummyscan import check, load_rules, scan
from rummyscan.solver.game.notation import parse_table, parse_tile, parse_tiles
from rummyscan.solver.game.tiles import in_order, names
from rummyscan.vision.find import search
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.layout import beliefs, evidence, rows
from rummyscan.vision.read import tesseract
from rummyscan.vision.scanner import scan_photo, shipped
from tests.conftest import ROOT, SAMPLES, rows_of
from training import samples
from training.render import backgrounds, lighting, stage, tables
from training.render.boxes import FACE_DOWN
from training.render.dice import Dice
from training.render.supplies import Supplies

TABLE = "r5 r6 r7 r8 r9 | k6 b6 y6 | b10 J b12 b13 | y1 y2 y3 y4 | k11 r11 y11"
CAMERA = stage.Camera((1280, 720), 48, 75)


def read(scene, rules="classic"):
    return scan_photo(Photo.of(getattr(scene, "picture", scene)), load_rules(rules))


def shoot(groups, camera=CAMERA):
    return stage.render(groups, tables.plain_box(), camera, tables.oak(camera.size), Dice(0))


def row(tiles, at, angle=0, **options):
    return stage.lay_row(
        names(parse_tiles(tiles)), tables.plain_box(), Dice(0), at, angle, **options
    )


def rack(tiles, at, angle=0):
    return tables.two_tiers(parse_tiles(tiles), tables.plain_box(), Dice(0), at, angle)


def advice(result):
    return [tip.code for tip in result.advice]


def test_the_weights_fit_in_fifteen_megabytes():
    assert sum(path.stat().st_size for path in (ROOT / "vision/weights").glob("*.onnx")) <= 15e6


@pytest.mark.parametrize(("name", "tiles"), samples.SAMPLES.items())
def test_the_samples_are_read_rightly(name, tiles):
    result = scan(SAMPLES / f"{name}.jpg", rules=name.split("-")[0])
    if name.endswith("rack"):
        assert result.rack == parse_tiles(tiles)
    else:
        assert rows_of(result.table) == rows_of(tiles)
    assert not result.advice and not any(seen.unsure for seen in result.tiles)


@pytest.mark.parametrize("roll", [0, 40, 90, 180, 250])
def test_any_rotation_gives_rows_in_their_own_order_and_corners_from_their_own_top_left(roll):
    scene = tables.table_photo(parse_table(TABLE), camera=stage.Camera((1000, 1000), 48, 80, roll))
    result = read(scene)
    assert rows_of(result.table) == rows_of(TABLE)
    for label, seen in tables.pair_up(scene, result):
        top_left = label.centre - (label.across + label.down) / 2
        assert math.dist(seen.corners[0], top_left) < 14
        assert math.dist(seen.corners[1], top_left + label.across) < 14


@pytest.mark.parametrize(
    ("size", "pixels"), [((1280, 720), 24), ((4000, 3000), 62), ((2400, 1500), 380)]
)
def test_tiles_of_any_size(size, pixels):
    table = "r5 r6 r7" if pixels > 300 else TABLE
    scene = tables.table_photo(
        parse_table(table), camera=stage.Camera(size, pixels, 85, distance=90)
    )
    assert rows_of(read(scene).table) == rows_of(table)


def test_rows_facing_any_seat_curved_or_touching():
    result = read(
        shoot(
            [
                row("r6 b6 k6", (-9, -3), 90),
                row("r9 b9 y9", (9, -3), -90),
                row("y5-11", (0, -4), 180, curve=5),
                row("k1 k2 k3 r10 b10 y10", (-5, 3), gap=0),
                row("b1-3", (4.45, 3)),
                row("k7-9", (7.6, 3), 180),
            ]
        )
    )
    expected = "r6 b6 k6 | r9 b9 y9 | y5-11 | k1-3 | r10 b10 y10 | b1-3 | k7-9"
    assert rows_of(result.table) == rows_of(parse_table(expected))


def test_a_set_spread_out_is_one_row_but_strays_are_not_forced_into_one():
    result = read(shoot([row("r4-7", (0, -3), gap=0.8), row("k1 b5 y9", (0, 3), gap=0.8)]))
    assert [len(tiles) for tiles in result.rows] == [4, 1, 1, 1]


@pytest.mark.parametrize("missed", [0, 2])
def test_a_tile_that_the_detector_misses_in_a_row_is_reported_as_unsure(monkeypatch, missed):
    scene, detect = tables.table_photo(parse_table("r3-7")), search.detect
    spot = scene.labels[missed].numeral
    monkeypatch.setattr(
        search,
        "detect",
        lambda *given: [f for f in detect(*given) if math.dist(f.numeral, spot) > 25],
    )
    result = read(scene)
    assert result.table == parse_table("r3-7")
    assert [str(seen.tile) for seen in result.tiles if seen.unsure] == [scene.labels[missed].tile]


def test_a_whole_game_with_a_pool_a_discard_and_two_racks(cli, photo_of):
    box, dice = tables.plain_box(), Dice(0)
    pool = [stage.lay_row([FACE_DOWN] * 4, box, dice, (-9, y), 10) for y in (-2, -0.3, 1.4)]
    groups = [
        *pool,
        row("r3-5", (-1.5, -1.5)),
        row("k9 b9 y9", (3, 1)),
        row("y13", (10, -2), 30),
        rack("r6 k2 b12 y7 r9 k4 b1 y1", (0, 7.3)),
        rack("k13 b5 r11 y4 k7 b8 r1 y10", (0, -7), 180),
    ]
    path = photo_of(shoot(groups, stage.Camera((1280, 1100), 48, 78, distance=40)).picture)
    result = scan(path)
    assert rows_of(result.table) == ["k9 b9 y9", "r3 r4 r5"]
    assert in_order(result.rack) == in_order(parse_tiles("r6 k2 b12 y7 r9 k4 b1 y1"))
    assert len(result.tiles) == 15 and "other-rack" in advice(result)
    answer = cli("suggest", "--table", path, "--json").json
    assert (answer["placed"], answer["skipped_rows"]) == (["r6", "r9"], [])
    assert "Lying apart, and left out: y13." in answer["notes"]
    assert cli("check", "--table", path).status == 0


def test_the_table_behind_a_rack_is_no_part_of_it(cli, photo_of):
    groups = [row("r3-6", (0, -7)), rack("k2 b12 y7 r9 k4 b1", (0, 2))]
    path = photo_of(shoot(groups, stage.Camera((1280, 720), 64, 42, distance=18)).picture)
    assert cli("score", "--json", "A=", f"B={path}").json["scores"] == {"A": 35, "B": -35}


@pytest.mark.parametrize(
    ("inks", "rules"),
    [
        ({"b": (25, 35, 90)}, "classic"),
        ({"b": (30, 160, 165)}, "classic"),
        ({"b": (25, 130, 70)}, "classic"),
        ({"r": (205, 30, 115), "y": (225, 95, 30)}, "classic"),
        ({"g": (20, 140, 115)}, "kids"),
    ],
    ids=["navy", "teal is b", "green with no blue is b", "magenta", "sea green beside blue"],
)
def test_inks_are_judged_together(inks, rules):
    table = "r5 r6 r7 | k6 b6 y6 | b2 k8 y9 r1 | b7 b8 b9 | k1 k2 k3"
    table = table.replace("k", "g") if rules == "kids" else table
    box = tables.plain_box(load_rules(rules).colours, **inks)
    assert rows_of(read(tables.table_photo(parse_table(table), box), rules).table) == rows_of(table)


def test_green_beside_blue_does_not_fit_classic_and_the_setting_is_offered(cli):
    path = SAMPLES / "kids-table.jpg"
    assert cli("scan", "--json", path).json["colours"] == "rbgy"
    cli("suggest", "--table", path, "--rack", "r7").refused("green", "rbgy")
    assert cli("suggest", "--table", path, "--rack", "r7", "--colours", "rbgy").status == 0


@pytest.mark.parametrize("kind", ["six-nine", "red-orange", "number"])
def test_a_planted_mistake_stays_a_mistake(kind):
    rules, dice = load_rules(), Dice(kind)
    for seed in range(4):
        table, _ = tables.plant_mistake(tables.random_sets(dice, rules, 30), kind, dice, rules)
        lit = lighting.relight(tables.table_photo(table, seed=seed).picture, dice, 0.4)
        result = read(lit)
        assert rows_of(result.table) == rows_of(table)
        assert not check(result.table).legal


def chances(**readings):
    return {parse_tile(tile): chance for tile, chance in readings.items()}


def test_the_rules_settle_a_close_call_but_never_a_clear_picture():
    start = [chances(k8=1), chances(k9=1), chances(k10=1)]
    close = evidence.weigh_row([*start, chances(k12=0.6, k11=0.4)], load_rules())
    clear = evidence.weigh_row([*start, chances(k12=0.98, k11=0.02)], load_rules())
    assert close[3][parse_tile("k11")] > 0.9
    assert clear[3] == chances(k12=0.98, k11=0.02)


@pytest.mark.parametrize(
    ("start", "plain", "fitting"),
    [("k4-6", "b7", "k7"), ("y4-6", "k7", "y7"), ("r7 k7", "k7", "b7")],
)
@pytest.mark.parametrize("chance", [0.91, 0.96])
def test_a_set_may_doubt_a_plain_ink_but_never_changes_it(start, plain, fitting, chance):
    last = chances(**{plain: chance, fitting: 1 - chance})
    *_, weighed = evidence.weigh_row([*({x: 1.0} for x in parse_tiles(start)), last], load_rules())
    assert 0.5 < weighed[parse_tile(plain)] < 0.9
    assert sum(weighed.values()) == pytest.approx(1)


@pytest.mark.parametrize("table", ["k1-6 b7 | r8 k9-12", "b1-3 k4 b5 | y5 k6 y7 y8"])
def test_a_tile_in_a_row_of_another_ink_keeps_its_own_ink(table):
    box = tables.plain_box(b=(60, 100, 160), r=(200, 60, 120))  # a dull blue, and a pink
    result = read(tables.table_photo(parse_table(table), box))
    assert rows_of(result.table) == rows_of(parse_table(table))


def test_a_row_torn_between_two_sets_is_read_as_one_of_them():
    torn = [chances(b7=0.8, k7=0.2), chances(b8=0.33, k8=0.67), chances(b9=0.33, k9=0.67)]
    weighed = evidence.weigh_row(torn, load_rules())
    assert len({evidence.likeliest(tile).ink for tile in weighed}) == 1
    assert all(max(tile.values()) < 0.9 for tile in weighed)


def test_a_third_copy_becomes_its_runner_up_or_else_unsure():
    two = [chances(r7=1), chances(r7=1)]
    close = evidence.weigh_copies([*two, chances(r7=0.6, y7=0.4)], load_rules())
    clear = evidence.weigh_copies([*two, chances(r7=0.99, y7=0.01)], load_rules())
    assert evidence.likeliest(close[2]) == parse_tile("y7")
    assert evidence.likeliest(clear[2]) == parse_tile("r7") and max(clear[2].values()) < 0.9


@pytest.fixture
def doubtful_first_ink(monkeypatch):
    """Make the leftmost tile's ink a toss-up between yellow and red."""
    with_inks = beliefs.with_inks

    def with_doubt(*given):
        first, *rest = sorted(with_inks(*given), key=lambda s: s.detection.centre[0])
        return [replace(first, inks=np.array([0.45, 0, 0, 0.55, 0])), *rest]

    monkeypatch.setattr(beliefs, "with_inks", with_doubt)


def test_a_tile_settled_by_its_set_is_marked_inferred(doubtful_first_ink, photo_of):
    first, *rest = scan(photo_of("r3-6")).tiles
    assert (str(first.tile), first.inferred, first.unsure) == ("r3", True, False)
    assert not any(seen.inferred for seen in rest)


def test_check_asks_about_an_unsure_tile(doubtful_first_ink, photo_of, cli):
    ran = cli(
        "check",
        "--json",
        "--table",
        "r1-3",
        "--after",
        "r1-4",
        "--rack",
        photo_of("r4 k9"),
    )
    assert (ran.status, ran.json["verdict"], ran.json["faults"]) == (3, "unsure", [])
    assert ran.json["unsure"][0]["alternatives"][0] == "r4"


@pytest.mark.parametrize(
    ("code", "spoil"),
    [
        ("too-dark", lambda picture: picture // 5),
        ("blurred", lambda picture: cv2.GaussianBlur(picture, (0, 0), 3.2)),
        ("glare", lambda picture: cv2.addWeighted(picture, 0.5, picture, 0, 160)),
        (
            "too-far",
            lambda picture: cv2.resize(picture, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA),
        ),
        ("mirrored", lambda picture: cv2.flip(picture, 1)),
    ],
)
def test_a_poor_photo_gets_advice(code, spoil):
    assert code in advice(read(spoil(tables.table_photo(parse_table(TABLE)).picture)))


def test_knots_and_keys_are_never_sure_and_stay_out_of_the_table():
    dice, top = Dice(0), tables.oak((1280, 720))
    for _ in range(12):
        backgrounds.add_knot(top, dice, 20)
    backgrounds.add_clutter(top, dice, Supplies(), 50)
    assert all(seen.unsure for seen in read(top).tiles)
    groups = [row("r3-7", (-6, 0)), row("k9 b9 y9", (-6, 3))]
    game = read(stage.render(groups, tables.plain_box(), CAMERA, top, dice))
    assert game.table == parse_table("r3-7 | k9 b9 y9")
    assert sum(not seen.unsure for seen in game.tiles) == 8


def test_tesseract_reads_a_batch_and_weighs_little(tesseract_program, monkeypatch):
    photo = Photo.of(tables.table_photo(parse_table("k2 k4 k13 k12")).picture)
    readings = shipped().raw_scan(photo).tiles
    chain = rows.in_reading_order(rows.chains(readings)[0])
    assert tesseract.read_numbers([reading.crop for reading in chain]) == [2, 4, 13, 12]
    chain[2].faces[:] = -20
    chain[2].faces[0, [10, 13]] = np.log(0.5)
    (chain,) = beliefs.with_second_opinion([chain])
    assert rows.faces_in(chain)[2][0][13] == pytest.approx(
        tesseract.WEIGHT / (1 + tesseract.WEIGHT)
    )


def test_without_tesseract_the_scan_goes_on_and_says_so(
    doubtful_first_ink, monkeypatch, cli, photo_of
):
    monkeypatch.setenv("PATH", "")
    assert tesseract.read_numbers([np.zeros((56, 48, 3), np.uint8)]) == [None]
    ran = cli("scan", photo_of("r4 k9"))
    assert ran.status == 0 and "y4? k9" in ran.out and "Tesseract is not installed" in ran.err


def test_purple_in_place_of_blue_is_no_sure_red():
    box = tables.plain_box("rbky", b=(125, 35, 140))
    result = read(tables.table_photo(parse_table("b5 b9 b1 | k6-8 | y1-3"), box))
    assert sorted(seen.tile.number for seen in result.tiles if seen.unsure) == [1, 5, 9]

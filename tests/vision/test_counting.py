"""Which tiles of a photo are counted as one player's."""

import json
from dataclasses import replace

import numpy as np
import pytest

from rummyscan import scan
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.tiles import in_order
from rummyscan.vision.advice.gaps import UNREADABLE
from rummyscan.vision.layout import racks
from tests.vision.test_scanner import advice, rack, read, row, shoot
from training.render import stage, tables
from training.render.dice import Dice

HELD = "k2 b12 y7 r9 k4 b1"
SEATED = stage.Camera((1280, 720), 68, 38, distance=18)
GAME = [("r3-7", (-3, -7)), ("k9 b9 y9", (4, -6))]
PINE = np.array([214.0, 170.0, 110.0])


def holds(count, tiles):
    return in_order([seen.tile for seen in count.tiles]) == in_order(parse_tiles(tiles))


def stand(tiers, at, colour=tables.DARK_RACK):
    places = [[None if tile == "-" else tile for tile in tier.split()] for tier in tiers]
    return stage.stand_rack(places, tables.plain_box(), Dice(0), at, colour=colour)


def before_the_game(held):
    return shoot([*(row(*laid) for laid in GAME), held], SEATED)


@pytest.fixture(scope="module")
def with_two_in_front():
    return read(shoot([rack(HELD, (0, 0)), row("r1 y13", (0, 2.4))], SEATED))


def test_a_sparse_rack_is_one_rack():
    result = read(shoot([stand(["y12" + " -" * 12, "- " * 12 + "y9"], (0, 1))], SEATED))
    count = result.count_rack()
    assert holds(count, "y12 y9") and not count.close
    assert {seen.rack for seen in result.tiles} == {0}


def test_a_set_in_front_of_a_rack_is_not_counted():
    count = read(shoot([rack(HELD, (0, 0)), row("b5-8", (0, 2.4))], SEATED)).count_rack()
    assert holds(count, HELD) and not count.close


def test_stray_tiles_in_front_of_a_rack_are_asked_about(with_two_in_front):
    count = with_two_in_front.count_rack()
    assert holds(count, HELD) and count.close


@pytest.mark.parametrize(
    ("expected", "tiles", "close"),
    [(6, HELD, False), (8, f"{HELD} r1 y13", False), (11, HELD, True)],
)
def test_the_rounds_count_settles_a_close_choice(with_two_in_front, expected, tiles, close):
    count = with_two_in_front.count_rack(expected)
    assert holds(count, tiles) and count.close is close


def test_the_rounds_count_does_not_bring_in_the_game():
    count = read(before_the_game(rack(HELD, (0, 3)))).count_rack(9)
    assert holds(count, HELD) and count.close


def test_only_a_close_choice_gets_a_note(cli, photo_of):
    def notes(scene):
        photo = photo_of(scene.picture)
        return cli("score", "--json", "--melded", 0, "A=", f"B={photo}").json["notes"]

    assert notes(before_the_game(rack(HELD, (0, 3)))) == []
    (note,) = notes(shoot([rack(HELD, (0, 0)), row("r1 y13", (0, 2.4))], SEATED))
    assert "not clear which tiles" in note and "r1 y13" in note


def test_loose_tiles_are_counted_near_and_far():
    spots = {"r9": (-2, 4), "k2": (2, 3), "b12": (0, -2), "y7": (-3, -7), "k4": (3, -8)}
    camera = stage.Camera((1280, 720), 80, 32, distance=14)
    result = read(shoot([row(*spot) for spot in spots.items()], camera))
    count = result.count_rack()
    assert holds(count, " ".join(spots)) and not count.close and not result.looks_like_rack


def test_a_long_rack_that_the_networks_do_not_know_is_known_by_its_shape(monkeypatch):
    judged = racks.clues

    def all_flat(*given):
        clues = judged(*given)
        return {name: clue * 0 - 3 * (name != "stands up") for name, clue in clues.items()}

    monkeypatch.setattr(racks, "clues", all_flat)
    tiers = ["k2 b12 - - - - - - - - - - y7 -", "- - r9 k4 - - - - - - - b1 - -"]
    result = read(before_the_game(stand(tiers, (0, 3), PINE)))
    assert holds(result.count_rack(), HELD) and result.looks_like_rack


@pytest.mark.parametrize(("blotted", "marks"), [("r9", 1), ("r5", 0)])
def test_what_cannot_be_read_matters_only_on_the_rack(blotted, marks):
    scene = before_the_game(rack(HELD, (0, 3)))
    whole = read(scene)
    (gone,) = (seen for seen in whole.tiles if str(seen.tile) == blotted)
    rows = tuple(filter(None, (tuple(s for s in r if s is not gone) for r in whole.rows)))
    result = replace(whole, rows=rows, unreadable=(gone.corners,), advice=(UNREADABLE,))
    count = result.count_rack(6)
    assert len(count.unreadable) == len(count.advice) == marks and not count.close


def test_a_rack_that_ends_near_the_edge_does_not_run_out_of_the_picture():
    scene = shoot([rack(HELD, (0, 1))], SEATED)
    last = max(scene.labels, key=lambda label: label.centre[0])

    def cut(widths):
        return read(scene.picture[:, : int(last.centre[0] + widths * last.across[0])])

    assert advice(cut(0.8)) == []
    assert "cut-off" in advice(cut(-0.3).count_rack())


@pytest.mark.slow
def test_real_leftovers_are_totalled_rightly(shared, shared_tool, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")  # without Tesseract, which is slow
    leftover, right, doubted = shared_tool("score_racks").leftover, 0, 0
    for labels in sorted((shared / "photos").glob("*/*/labels.json")):
        for name, label in json.loads(labels.read_text()).items():
            if tiles := leftover(label):
                photo = f"B={labels.parent / name}"
                answer = cli("score", "A=", photo, "--rules", "rummikub-xp", "--json").json
                assert answer["scores"]["A"] == sum(int(tile[1:] or 30) for tile in tiles), photo
                right, doubted = right + 1, doubted + bool(answer["notes"] or answer["unsure"])
    assert right >= 45 and doubted <= 7


@pytest.mark.parametrize(
    ("name", "held"), [("racks/02", "y4 y5 b13 k13 y1 r1"), ("inks/02", "y5 k6 b7 r8 J y12 k13")]
)
def test_a_real_rack_seen_close_up_is_a_rack(shared, name, held):
    result = scan(shared / f"photos/hard/{name}.jpg")
    assert result.looks_like_rack and holds(result.count_rack(), held)


@pytest.mark.parametrize(
    "name", ["hard/seated/01", "hard/seated/02", "hard/inks/01", "test/teal/01", "test/teal/05"]
)
def test_a_real_table_does_not_look_like_a_rack(shared, name):
    assert not scan(shared / f"photos/{name}.jpg").looks_like_rack

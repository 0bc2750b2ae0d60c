"""The page learns the household's boxes, tells them apart, and asks about their inks."""

import json
import time
from functools import cache

import pytest

from benchmarks.odd_boxes import odd_joker
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.webui import clock
from rummyscan.webui.storage import settings
from rummyscan.webui.storage.store import Store
from tests.calibration.test_calibration import odd_box
from tests.conftest import FIXTURES, rows_of
from tests.webui.household import House
from training.render import lighting, stage, tables
from training.render.dice import Dice

FIRST, SECOND = "r9-12 | b1 J b3 | k5-7 | y11-13", "k1 J k3 k4 | r7 b7 y7"
BOXES = {
    "plain": tables.plain_box(),
    "plum": tables.plain_box(b=(135, 35, 120)),
    "teal": tables.plain_box(b=(20, 160, 160)),
    "bars": tables.plain_box(),
    "smudge": tables.plain_box(),
}
BOXES["bars"].joker = odd_box().joker
BOXES["smudge"].joker = odd_joker(Dice(4)) // 2


@cache
def jpeg(tiles, box="bars", seed=0, light=0):
    scene = tables.table_photo(
        parse_table(tiles), BOXES[box], stage.Camera((960, 540), 44, 75), seed
    )
    return lighting.jpeg(
        lighting.relight(scene.picture, Dice(2), light) if light else scene.picture
    )


def show(device, *scene, board="table", **options):
    device.photos.append(name := f"photo {len(device.photos)}")
    device.do("photo", upload=jpeg(*scene, **options), board=board, id=name)
    return table_of(device)


def table_of(device):
    device.exchange()
    rows = device.page.select("#table .felt .row")
    return sorted(" ".join(e["data-tile"] for e in row.select("button.tile")) for row in rows)


def tap_tile(device, beside, offset=0):
    """Open the dialog of the tile that lies so far after the one named."""
    device.exchange()
    buttons = device.page.select("#table .felt button.tile")
    at = [button["data-tile"] for button in buttons].index(beside) + offset
    return device.set(**json.loads(buttons[at]["data-set"]))


def boxes_listed(device):
    listed = device.go("/calibrate").text(".known-box strong")
    device.go("/check")
    return listed


@pytest.fixture
def classic(house):
    house.choose("classic")
    return house.laptop


class Camera:
    """Sends a still table, as the clock moves on."""

    def __init__(self, house, monkeypatch):
        self.house, self.now = house, time.time()
        monkeypatch.setattr(clock, "now", lambda: self.now)

    def films(self, *scene, name="phone"):
        for _ in range(6):
            self.now += 0.3
            self.house.app.test_client().post(f"/page/frames?camera={name}", data=jpeg(*scene))
        return table_of(self.house.laptop)


def test_an_odd_joker_corrected_once_is_read_after_a_restart_and_live(house, classic, monkeypatch):
    assert show(classic, FIRST) != rows_of(parse_table(FIRST))
    tap_tile(classic, "b1", 1).press("J")
    house.restart()
    assert show(classic, SECOND, seed=3, light=0.5) == rows_of(SECOND)
    assert not classic.page.select("#table .tile.unsure")
    assert Camera(house, monkeypatch).films(SECOND, "bars", 5) == rows_of(SECOND)
    assert len(json.dumps(stored_boxes(house.folder))) < 20_000  # so no photo is in it


def test_a_joker_corrected_live_is_read_in_photos(house, classic, monkeypatch):
    assert Camera(house, monkeypatch).films(FIRST) != rows_of(parse_table(FIRST))
    tap_tile(classic, "b1", 1).press("J")
    house.restart()
    assert show(classic, SECOND, seed=3) == rows_of(SECOND)


@pytest.mark.parametrize("live", [False, True])
def test_a_joker_that_was_not_read_at_all_is_learnt_when_added(house, classic, monkeypatch, live):
    seen = (
        Camera(house, monkeypatch).films(FIRST, "smudge")
        if live
        else show(classic, FIRST, "smudge")
    )
    assert "J" not in " ".join(seen)
    tap_tile(classic, "b1").press("Add after").press("J")
    house.restart()
    assert show(classic, FIRST, "smudge") == rows_of(parse_table(FIRST))


@pytest.mark.parametrize("live", [False, True])
def test_undoing_a_correction_unlearns_it(house, classic, monkeypatch, live):
    Camera(house, monkeypatch).films(FIRST) if live else show(classic, FIRST)
    tap_tile(classic, "b1", 1).press("J")
    tap_tile(classic, "b1").press("Undo the last correction")
    house.restart()
    assert show(classic, SECOND, seed=3) != rows_of(SECOND)


@pytest.mark.parametrize("wrong", ["J", "y7"])
def test_a_wrong_correction_does_not_spoil_the_box(classic, wrong):
    table = "r5-7 | k5-7 | b9-11 | y1-3"
    show(classic, table, "plain")
    tap_tile(classic, "r7").press(wrong)
    assert show(classic, table, "plain", 1) == rows_of(parse_table(table))
    assert not classic.page.select("#table .tile.unsure")


def test_odd_inks_are_learnt_and_a_wrong_colour_is_still_seen(classic):
    sets = "r1-3 | b4-7 | k8-10 | y11-13"
    mistakes = "r1 b2 r3 | b5 r6 b7 | b8 k9 b10 | y9 r10 y11"
    show(classic, sets, "plum")
    assert classic.page.select("#table .tile.unsure")
    for tile in parse_tiles(sets.replace("|", "")):
        read = next(
            code for code in classic.tiles("#table .felt").split() if code[1:] == str(tile.number)
        )
        if read != str(tile) or classic.page.select(f".unsure[data-tile={read}]"):
            tap_tile(classic, read).press(str(tile))
    assert show(classic, mistakes, "plum", 4, 0.3) == rows_of(mistakes)
    assert not classic.page.select("#table .tile.unsure")


def test_boxes_are_told_apart_listed_and_forgotten(house, classic):
    show(classic, FIRST)
    tap_tile(classic, "b1", 1).press("J")
    show(classic, "r1-3 | b4-7 | k8-10", "teal")
    assert boxes_listed(classic) == "Box 2 Box 1"
    assert show(classic, SECOND, seed=3) == rows_of(SECOND)
    assert boxes_listed(classic) == "Box 1 Box 2"
    classic.go("/calibrate").press("Forget it").press("Forget it")
    house.restart()
    assert boxes_listed(classic) == "Box 2"
    assert show(classic, SECOND, seed=3) != rows_of(SECOND)


def test_programs_and_samples_teach_nothing(classic):
    classic.client.post("/api/scan", data=jpeg(FIRST))
    show(classic.go("/check?sample=classic"), FIRST)
    assert boxes_listed(classic) == ""


def stored_boxes(folder, content=None):
    with Store(folder).transaction(write=True) as database:
        settings.save(database, {"boxes": content} if content else {})
        return settings.load(database)["boxes"]


def test_boxes_of_format_version_1_open_whole(tmp_path):
    content = json.loads((FIXTURES / "boxes-v1.json").read_text())
    stored_boxes(tmp_path, content)
    house = House(tmp_path)
    house.choose("classic")
    house.laptop.do("inks", colours="rbgy", use=False)
    assert stored_boxes(tmp_path) == content | {"refused_inks": ["kids rbky", "classic rbgy"]}
    assert boxes_listed(house.laptop) == "Box 2 Box 1, calibrated"
    assert show(house.laptop, SECOND, seed=3) == rows_of(SECOND)


def test_boxes_of_a_newer_format_are_left_as_they_are(tmp_path):
    stored_boxes(tmp_path, {"version": 2})
    house = House(tmp_path)
    house.choose("classic")
    show(house.laptop, FIRST)
    assert "newer rummyscan" in house.laptop.go("/calibrate").text()
    assert stored_boxes(tmp_path) == {"version": 2}


QUESTION, WITH_BLACK = "Your box has black tiles. Use those?", "r6 b6 k6 | y1-3"


@pytest.mark.parametrize("in_a_game", [True, False])
def test_a_table_with_black_ink_is_asked_about_once(house, laptop, in_a_game):
    house.start(rules="kids") if in_a_game else house.choose("kids")
    show(laptop, WITH_BLACK)
    assert laptop.text("dialog h2") == QUESTION
    assert table_of(laptop.press("Yes")) == rows_of(parse_table(WITH_BLACK))
    house.restart()
    show(laptop, WITH_BLACK)
    assert not laptop.page.dialog and not laptop.text(".problem, .warning")


@pytest.mark.parametrize("in_a_game", [True, False])
def test_a_rack_with_black_ink_is_played_after_one_tap(house, laptop, photo_of, in_a_game):
    house.start(["Ann", "Bo"], "kids") if in_a_game else house.choose("kids")
    ann = house.phone("Ann") if in_a_game else laptop.go("/play")
    ann.photograph(photo_of("k4 k5 k6 k7 r1 b9 y2 y9 r8", rack=True), "rack")
    assert "k4 k5 k6 k7" in ann.press("Yes").tiles("#rack")
    assert not ann.text(".problem, .unsure")


def test_a_black_reading_that_is_chosen_is_asked_about_and_not_refused(house, laptop):
    house.start(rules="kids")
    laptop.show_table("r6 b6 g6", unsure=[{"row": 0, "index": 2, "others": ["k6"]}])
    tap_tile(laptop, "g6").press("k6")
    assert laptop.text("dialog h2") == QUESTION
    assert table_of(laptop.press("Yes")) == ["r6 b6 k6"]


@pytest.mark.parametrize("in_a_game", [True, False])
def test_typed_black_tiles_are_asked_about_and_not_refused(house, laptop, in_a_game):
    house.start(rules="kids") if in_a_game else house.choose("kids")
    laptop.do("type", board="table", text="r6 b6 k6")
    assert laptop.text("dialog h2") == QUESTION
    assert table_of(laptop.press("Yes")) == ["r6 b6 k6"] and not laptop.page.dialog


def test_a_mistyped_ink_is_given_back_to_be_corrected(house, laptop):
    house.choose("kids")
    laptop.do("type", board="table", text="r6 b6 k6")
    assert laptop.press("No").text("dialog textarea") == "r6 b6 k6"
    assert "no black 6" in laptop.send("type", board="table", text="r6 b6 k6").json["error"]
    assert table_of(laptop.press("Use these tiles", text="r6 b6 g6")) == ["r6 b6 g6"]


def test_a_fifth_ink_beside_the_table_is_a_mistake_and_no_other_box(house):
    house.start(["Ann", "Bo"], "kids")
    ann = house.phone("Ann")
    ann.show_table("r6 b6 g6 y6")
    assert "no black 6" in ann.send("type", board="rack", text="r1 k6").json["error"]


def test_no_is_remembered(house, laptop):
    house.choose("kids")
    show(laptop, WITH_BLACK)
    laptop.press("No")
    house.restart()
    show(laptop, WITH_BLACK)
    assert not laptop.page.dialog and house.app.extensions["household"].rules.colours == "rbgy"


@pytest.mark.parametrize(("answer", "colours"), [("Yes", "rbky"), ("No", "rbgy")])
def test_the_live_camera_asks_too(house, laptop, monkeypatch, answer, colours):
    camera = Camera(house, monkeypatch)
    house.start(rules="kids", mode="hands-free")
    camera.films(WITH_BLACK)
    assert laptop.text("#inks strong") == QUESTION and QUESTION in laptop.spoken
    laptop.press(answer, "#inks")
    camera.films(WITH_BLACK)
    assert not laptop.text("#inks")
    assert house.app.extensions["host"].state.round.rules.colours == colours

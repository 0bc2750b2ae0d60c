"""A score sheet, as the scorekeeper fills it in."""

import csv
import json

import pytest

from rummyscan.solver.game.notation import parse_tiles
from rummyscan.vision.counting import RackCount
from rummyscan.vision.result import Scan
from tests.webui.household import Device
from training.render import stage, tables
from training.render.dice import Dice


@pytest.fixture
def keeper(house, laptop):
    """Ann, Bo and Cy keep only their scores."""
    house.start(mode="scores")
    return laptop.go("/scores")


def fill(device, **fields):
    """Type into the sheet that this device has on its screen."""
    tap = json.loads(device.page.select_one(".sheet")["data-tap"])
    typed = {name.replace("_", "-"): text for name, text in fields.items()}
    return device.do("fill", sheet=tap["sheet"], fields=typed)


def totals(device):
    return [int(total.replace("−", "-")) for total in device.text("tfoot td").split()]


def another(house):
    return Device(house.app.test_client()).go("/scores")


def test_a_field_takes_a_total_or_tiles_and_zero_is_the_winner(keeper):
    fill(keeper, rack_1="-13")
    assert not keeper.text(".banner")
    fill(keeper, rack_2="J b1", rack_0="0")
    assert (keeper.text(".banner"), totals(keeper)) == ("Ann wins the round!", [39, -13, -26])
    assert "whole numbers" in keeper.send("fill", sheet=1, fields={"rack-1": "1.5"}).json["error"]


def test_the_winner_can_be_changed_and_the_racks_stay(keeper):
    fill(keeper.press("Ann"), rack_1="5", rack_2="k7", melded="30")
    fill(keeper.press("Bo"), rack_0="4")
    assert totals(keeper) == [-4, 11, -7]


def test_a_round_of_gin_and_a_void_one(house, laptop):
    house.start(["Ann", "Bo"], "gin", "scores")
    fill(laptop.go("/scores").press("Ann").press("9"), rack_0="r2 b5", rack_1="3")
    assert totals(laptop) == [13, 27]
    assert (
        len(
            laptop.press("Next round").press("The pool ran out").page.select("#scoreboard tbody tr")
        )
        == 2
    )


def test_doubts_that_change_the_total_are_asked_about_on_any_device(house, keeper):
    unsure = [{"tile": "r6", "others": ["r9"]}, {"tile": "?"}]
    keeper.press("Ann").do("count-rack", seat=1, rack={"tiles": "r6 k1", "unsure": unsure})
    other = another(house)
    fill(other, rack_2="1")
    other.press("It is: red 9").press("Choose it").press("b2")
    assert "I see 3 tiles. Is that all?" in other.text() and totals(other) == [0, 0, 0]
    assert totals(other.press("Yes")) == [13, -12, -1]


def test_a_tap_on_the_photo_drops_a_tile_or_a_row_and_brings_it_back(keeper, photo_of):
    keeper.press("Ann").photograph(photo_of("r4 k9 b2 y7 y8 y9", rack=True), "left 1 1")

    def tap(selector):
        toggle = json.loads(keeper.page.select_one(f"#line-1 .picture {selector}")["data-tap"])
        keeper.do(toggle.pop("do"), **toggle)
        return keeper.text("#line-1 .heading small")

    assert tap("[data-seen=k9]") == "5 tiles, worth 30"
    assert tap(".left-out") == "6 tiles, worth 39"
    assert tap(".handle") in ("3 tiles, worth 15", "3 tiles, worth 24", "0 tiles, worth 0")
    assert tap(".handle") == "6 tiles, worth 39"


def test_all_racks_in_one_photo_and_melded_sets_by_ticking(keeper, photo_of):
    box, dice, camera = tables.plain_box(), Dice(0), stage.Camera((1280, 720), 62, 50)
    racks = [
        tables.two_tiers(parse_tiles(tiles), box, dice, (x, 1))
        for tiles, x in [("r4 k9 b2 y7", -6), ("J b1 k12", 6)]
    ]
    photo = photo_of(stage.render(racks, box, camera, tables.oak(camera.size), dice).picture)
    keeper.press("Ann").photograph(photo, "everyone", sheet=1)
    seats = ["1", "2"] if "r4" in keeper.tiles(".unclaimed:first-child") else ["2", "1"]
    keeper.press("Count them", **{f"owner-{i}": seat for i, seat in enumerate(seats)})
    assert totals(keeper.press("Yes").press("Yes")) == [60, -22, -38]
    keeper.press("Tap the sets").press("Type").press("Use these tiles", text="r10-12 | k5 b5 J")
    fill(keeper.press("Add them up", sets="1"), one_go="on")
    assert totals(keeper) == [150, -44, -76]


def test_going_back_into_a_round_asks_first_and_keeps_its_racks(keeper):
    fill(keeper.press("Ann"), rack_1="5", rack_2="k7")
    assert totals(keeper.press("The round is not over")) == [12, -5, -7]
    assert totals(keeper.press("The round is not over")) == [0, 0, 0]
    assert totals(keeper.press("Ann")) == [12, -5, -7]


def test_a_correction_goes_to_its_round_though_another_device_has_dealt(house, keeper):
    fill(keeper.press("Ann"), rack_1="5", rack_2="k7")
    keeper.press("k7")
    another(house).press("Next round")
    assert totals(keeper.press("k9")) == [14, -5, -9]
    keeper.do("fill", sheet=1, fields={"rack-1": "6"})
    assert (totals(keeper), keeper.screen["round_id"]) == ([15, -6, -9], 2)


def test_next_round_asks_while_a_rack_is_not_settled(keeper, photo_of):
    fill(keeper.press("Ann"), rack_1="5", rack_2="7")
    keeper.photograph(photo_of("r4 k9 b2 y7", rack=True), "left 1 1")
    assert "A rack is not settled" in keeper.press("Next round").text("dialog")
    assert totals(keeper.press("Cancel").press("Yes")) == [29, -22, -7]


def test_points_that_reach_the_target_name_the_winner_before_a_new_game(house, laptop):
    house.start(["Ann", "Bo"], mode="scores", target=50)
    fill(laptop.go("/scores").press("Ann"), rack_1="5")
    fill(laptop, melded="60")
    laptop.do("deal-again", sheet=1, game_over=False)  # it was pressed before the redraw
    assert laptop.text(".banner") == "Ann wins the game!"
    assert laptop.press("Play again").screen["game"] == {"id": 2, "totals": [0, 0]}


def test_any_round_can_be_edited_and_its_new_winner_gets_no_melded_points(keeper):
    fill(keeper.press("Ann"), rack_1="5", rack_2="7", melded="30")
    fill(keeper.press("Edit or undo: Round 1").press("Bo"), rack_0="4")
    assert totals(keeper.press("Save")) == [-4, 11, -7]


def test_an_edit_never_undoes_another_devices(house, keeper):
    fill(keeper.press("Ann"), rack_1="r4", rack_2="1")
    other = another(house)
    for device, tile in [(keeper.press("Next round"), "r5"), (other, "r6")]:
        device.press("Edit or undo: Round 1").press("r4").press(tile)
    keeper.press("Save")
    assert "That was kept" in other.send("save-correction").json["error"]
    assert "worth 5" in other.text("#correction")
    assert "count: Ann" in other.press("Nobody").send("save-correction").json["error"]
    other.press("Undo this round").press("Undo this round")
    assert totals(keeper) == [0, 0, 0]
    keeper.press("Delete").press("Delete")
    assert "Add up racks" in other.text()


def test_an_adjustment_whose_answer_is_lost_is_not_written_over_by_the_next(keeper):
    for points, after in [("1", [1, 0, 0]), ("5", [6, 0, 0])]:
        before = dict(keeper.press("Adjust points").tab)
        assert "whole" in keeper.send("save-correction", fields={"points-0": "1.5"}).json["error"]
        keeper.do("save-correction", fields={"points-0": points})
        keeper.tab = before
        assert totals(keeper) == after and not keeper.text("#correction")


def test_another_game_is_looked_at_then_resumed_and_names_stay_text(house, laptop):
    names = ["<b>Zoë</b>", "=1+1'\""]
    house.start(names, "rummikub", "scores")
    house.start(["Cy", "Di"], "kids")
    assert laptop.go("/scores/1").text("thead") == " ".join(["Round", *names])
    text = laptop.client.get("/scores/1.csv").data.decode("utf-8-sig")
    assert next(csv.reader(text.splitlines())) == ["Round", names[0], f"'{names[1]}"]
    assert laptop.press("Resume").press(names[0]).text(".banner") == "<b>Zoë</b> wins the round!"
    for address in ("/", "/start", "/scores", "/join"):
        assert not laptop.go(address).page.select("b")


def test_a_close_choice_of_tiles_is_asked_about_even_with_the_right_count(
    house, laptop, photo_of, monkeypatch
):
    asked = []

    def count_rack(scan, expected=None):
        asked.append(expected)
        return RackCount(scan.tiles, close=True)

    monkeypatch.setattr(Scan, "count_rack", count_rack)
    house.start(["Ann", "Bo"], "rummikub", dealt=4)
    laptop.play("r10-13"), laptop.do("end", out=0)
    laptop.photograph(photo_of("r4 k9 b2 y7", rack=True), "left 1 1")
    house.restart()
    assert asked == [4] and laptop.screen["game"]["totals"] == [0, 0]
    assert "Are these Bo's tiles?" in another(house).text("#line-1")
    assert laptop.press("Yes").screen["game"]["totals"] == [22, -22]


def test_a_rack_given_as_the_table_is_shown_to_nobody(house, laptop, shared):
    house.start()
    assert not laptop.photograph(shared / "photos/hard/racks/02.jpg")["seen"]
    assert "This looks like a rack" in laptop.text("dialog")

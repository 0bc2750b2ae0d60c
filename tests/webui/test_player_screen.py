"""The player's screen in a game, and taking a seat."""

import time

from rummyscan.webui.screens import arrows
from tests.webui.household import Device
from tests.webui.phones import joined_phone


def seated(house, table, rules="rummikub", **settings):
    """Ann is to play, on a table that everyone has opened."""
    house.start(["Ann", "Bo"], rules, timer=0, **settings)
    house.laptop.do("take-up", table=table)
    return house.phone("Ann")


def test_stages_point_at_the_photo_and_tick_off_as_sets_appear(house, photo_of):
    ann = seated(house, table := "r1-3 | b1-3 | k1-3")
    ann.show_rack("y1 y2 k9")
    assert ann.text(".idea") == "Turn these 3 runs into groups."
    assert len(ann.page.select(".on-felt .arrow")) == 4
    assert [tile["data-tile"] for tile in ann.page.select("[data-tile=k9]")] == ["k9"]

    ann.photograph(photo_of(table))
    drawn = ann.press("Next").page.select_one(".on-photo")
    assert {ghost["data-drawn"] for ghost in drawn.select(".ghost")} == {"r2", "b2", "k2", "y2"}
    assert (len(drawn.select(".lifted")), len(drawn.select(".gone"))) == (3, 3)

    ann.show_table("r1 b1 k1 y1 | r2 b2 k2 y2 | r3 | b3 | k3")
    assert ann.text(".stepper span:not(.label)") == "Stage 3 of 3"


def test_a_ghost_goes_in_line_with_its_row():
    staying = {i: [x, x + 10, x + 10 + 14j, x + 14j] for i, x in [(1, 100), (2, 112)]}
    assert [outline[0] for outline in arrows._in_line(staying, 4)] == [88, 100, 112, 124]


def test_holding_back_to_win_leads_to_the_draw(house):
    ann = seated(house, "r3-5")
    ann.show_rack("r6 k9")
    assert "laying now would help Bo" in ann.press("To win").text("#notes")
    assert ann.text("#action .primary") == "I drew"


def test_the_last_hint_can_be_played(house):
    ann = seated(house, "r3-5", "kids")
    ann.show_rack("r6 b9")
    assert not ann.text("#headline") and "I played this" not in ann.press("Hint").text()
    for _ in range(3):
        ann.press("Tell me more")
    assert ann.press("I played this").rack == "b9"


def test_a_laptops_rack_stays_face_up_until_its_player_has_given_a_tile_back(house, laptop):
    house.start(["Ann", "Dad"], dealt=3)
    laptop.go("/play").press("Ann").show_rack("k1 r5 r6")
    laptop.press("I drew").press("Which tile did you draw?").press("y12")
    assert "You will miss this one least" in laptop.text("#action")
    laptop.press("Another").press("k1")
    assert len(laptop.page.select("#rack .face-down")) == 3 and "r5" not in laptop.html
    assert "Photo of your rack" in laptop.press("I am Dad").text("#action")


def test_gin_is_taken_drawn_and_discarded_from_phones(house):
    house.start(["Ann", "Bo"], "gin")
    ann, bo = house.phone("Ann"), house.phone("Bo")
    ann.show_rack("b11 r1 r3 r5 r7 r9 k1 k3 k5 k7 k9"), bo.show_rack("y1-3 b1-3 y6 k13 r12")
    assert bo.text("#caveat") == "You should have 10 tiles, and I see 9."
    bo.show_rack("y1-3 b1-3 y6 k13 r12 b8")
    ann.press("Another").press("b11")
    assert (bo.text("#headline"), bo.screen["discard"]) == ("Leave the discard", "b11")
    bo.press("Which tile did you draw?").press("y4")
    bo.press(f"I discarded the {bo.text('#headline').removeprefix('Discard the ')}")
    assert (ann.text("#whose-turn"), len(bo.rack.split())) == ("Your turn", 10)


def test_one_tile_is_not_tiles(house):
    ann = seated(house, "r3-5")
    house.laptop.do("counts", counts={"0": 1})
    ann.show_rack("k1 k5 k9")
    assert ann.text("#caveat") == "You should have 1 tile, and I see 3."


def test_a_seat_that_is_taken_asks_first_however_it_is_named(house, laptop):
    house.start()
    ann, bo = house.phone("Ann"), house.phone("Bo")
    ann.show_rack("r1 r2")
    for device, name in [(bo, "Ann"), (bo, " ann"), (laptop, "Ann")]:
        device.go("/join").do("sit", name=name)
        assert "is playing on another device" in device.text("dialog")
    assert (bo.screen["mine"]["seat"], ann.rack) == (1, "r1 r2")
    assert bo.press("Take the seat").screen["mine"] == {"seat": 0, "rack": None}


def test_an_earlier_evenings_guests_are_not_added_to_a_new_game(house, laptop, monkeypatch):
    house.start(["Ann", "Guest"])
    house.phone("Guest")
    ann, now = house.phone("Ann"), time.time
    monkeypatch.setattr(time, "time", lambda: now() + 24 * 3600)
    ann.exchange(), Device(joined_phone(house.app, "Cy"))
    assert laptop.go("/start").tab["set_up"]["names"] == ["Ann", "Cy"]

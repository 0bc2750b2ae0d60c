"""The table's screen shows one state at a time, and says it."""

import re

import pytest

from tests.webui.household import Device


def test_it_calls_who_starts_and_a_tap_on_a_name_changes_that(house, laptop):
    house.start()
    assert (laptop.text("h1"), laptop.spoken) == ("Ann starts", "Ann starts.")
    laptop.press("Cy 14", "#seats")
    assert (laptop.text("h1"), laptop.screen["tiles"]) == ("Cy starts", [14, 14, 14])


def test_praise_varies_and_one_tile_left_is_called(house, laptop):
    house.start(["Ann", "Bo"], "kids", dealt=5)
    praise = []
    for table in ("r1-3", "r1-3 | b1-3", "r1-4 | b1-3"):
        laptop.play(table)
        praise.append(laptop.text(".verdict").split(",")[0].strip("🦊🐼 "))
    assert len(set(praise)) == 3 and laptop.spoken.endswith("One tile left! Bo, your turn.")


def test_a_question_stands_alone(house, laptop):
    house.start(["Ann", "Bo"], "kids", dealt=3)
    laptop.play("r1-3")
    assert (laptop.text("h1"), laptop.spoken) == ("Is Ann out?",) * 2
    assert laptop.text(".side button") == "Yes No Undo" and not laptop.text(".verdict")


def test_praise_gives_way_once_the_next_player_lays_a_tile(house, laptop):
    house.start(rules="kids")
    laptop.play("r1-3"), laptop.show_table("r1-3 | b1")
    assert not laptop.text("#now")


def test_a_slip_of_the_finger_does_not_throw_a_play_away(house, laptop):
    house.start()
    laptop.show_table("r10-12")
    assert laptop.press("I drew").screen["turns"] == 0
    assert laptop.press("I took them back").screen["turns"] == 1


@pytest.mark.parametrize(
    ("address", "presses", "warning"),
    [
        ("/check", ["Menu", "Stop the round"], "That shows every rack."),
        ("/check", ["Menu", "Put the game away"], "You can resume it"),
        ("/scores", ["Nobody"], "Ending it shows every rack."),
    ],
)
def test_one_stray_tap_ends_nothing(house, laptop, address, presses, warning):
    house.start(timer=0)
    before = laptop.play("r10-12")
    laptop.go(address)
    for label in presses:
        laptop.press(label)
    assert warning in laptop.text("dialog") and laptop.screen == before


def test_a_question_about_a_turn_closes_when_that_turn_does(house, laptop):
    house.start()
    laptop.press("Menu").press("Stop the round")
    Device(house.app.test_client()).do("drew")
    assert not laptop.text("dialog")


def test_everything_that_a_child_needs_is_spoken_and_has_a_picture(house, laptop):
    house.start(["Ann", "Bo"], "kids", mistake_penalty=1)

    def is_for_a_child(words, where):
        buttons = laptop.page.select(f"{where} :is(button, .button)")
        assert words in laptop.spoken and buttons
        assert [button.text for button in buttons if not button.select(".icon")] == []

    laptop.play("r2 r5 r6 r7 J r9")
    is_for_a_child("Take back the 2.", ".side")
    laptop.press("Put it back")
    is_for_a_child("back to the rack", "dialog")
    laptop.press("Close").press("Hint")
    is_for_a_child("Hold your rack up", ".side")
    laptop.do("type", board="hint", text="b1 b2 b3")
    for _ in range(3):
        laptop.press("Tell me more")
    is_for_a_child("Lay a new set", ".side")
    assert laptop.press("I played this").screen["tiles"] == [10, 6]


def test_a_hint_that_fails_is_spoken_and_the_bulb_tries_again(house, laptop):
    house.start(["Ann", "Bo"], "kids")
    laptop.play("r1-3 | r1-3")
    laptop.press("Hint").do("type", board="hint", text="r1 b5")
    assert "3 copies of red 1" in laptop.spoken
    assert "Hold your rack up" in laptop.press("Hint").spoken


def test_the_childrens_game_in_french_says_jetons(house, laptop):
    def said(rules):
        house.start(["Léa", "Tom"], rules)
        laptop.do("drew")
        return laptop.exchange(headers={"Accept-Language": "fr"}).json["html"]

    assert "a pioché une tuile" in said("classic")
    assert "a pioché un jeton" in (page := said("kids")) and not re.search("[Tt]uile", page)


def test_the_rules_come_with_examples_and_are_read_aloud(house, laptop):
    house.choose("kids")
    assert laptop.go("/game").tiles(".example .right").startswith("r1 r2 r3 r3 b3 g3")
    assert "A run is three" in laptop.page.select_one(".example [data-read]")["data-read"]
    shown = laptop.page.select("#house-rules > label [name]")
    assert len(shown) == 5 and len(laptop.page.select("#house-rules [name]")) > 15
    laptop.press("Save", opening_points="12", play_on_after_opening="on")
    assert "worth 12 points" in laptop.text() and "You may go on" in laptop.text()
    assert "whole number" in laptop.send("house-rules", fields={"timer": "1.5"}).json["error"]


def test_a_tap_whose_answer_was_lost_is_carried_out_once(house, laptop):
    house.start()
    tap = {"key": "same", "revision": laptop.screen["revision"]}
    assert [laptop.send("drew", **tap).status_code for _ in range(2)] == [200, 200]
    assert laptop.screen["turns"] == 1

"""Answers with no game name their rules, blame nobody, and leave nothing behind."""

import re

import pytest

from tests.webui.household import Device


def typed(device, board, text):
    device.do("type", board=board, text=text)
    return device


def doubted(device, board, **others):
    """Make the board's tiles with these codes unsure."""
    (key,) = (key for key in device.tab["boards"] if key.endswith(board))
    for piece in (piece for row in device.tab["boards"][key]["rows"] for piece in row):
        if piece["tile"] in others:
            piece["others"] = others[piece["tile"]]


@pytest.mark.parametrize("page", ["/play", "/check", "/scores"])
def test_the_first_one_asks_which_box_this_is(laptop, page):
    assert "Which game is this?" in laptop.go(page).text()
    laptop.do("box", rules="rummikub")
    assert laptop.text(".rules-used") == "Rules: Rummikub"


def test_two_tables_in_a_row_have_nothing_to_do_with_each_other(house, laptop):
    house.choose("classic")
    before, other = laptop.screen, Device(house.app.test_client())
    for table, verdict in [
        ("r1-3 | k5-9", "Every row"),
        ("b7 y7 k7", "Every row"),
        ("r1 r2 r4", "Not"),
    ]:
        answer = typed(laptop, "table", table).text("#now")
        assert answer.startswith(verdict) and answer.endswith("Rules: Classic Rummy")
        assert "Player" not in answer and "penalty" not in answer
    assert laptop.screen == before and not other.tiles("#table")


def test_a_doubt_is_asked_about_and_a_fault_has_a_fix(house, laptop):
    house.choose("classic")
    doubted(typed(laptop, "table", "r1 r2 y3"), "table", y3=["r3"])
    assert "Which tile is this?" in laptop.text("#now")
    assert "Every row is a set." in laptop.press("It is: red 3").text("#now")
    typed(laptop, "table", "r1 r2 | r3-6").press("Show me how")
    assert laptop.page.select("dialog .arrow")


def test_a_legal_table_gives_hints_from_a_rack_that_is_never_drawn(house, laptop):
    house.choose("classic")
    typed(laptop, "table", "b7 y7 k7").press("Hint")
    assert not typed(laptop, "hint", "r7 k1").tiles("#now")
    assert "Look at your red 7." in laptop.press("Tell me more").text("#now")
    assert "k1" not in laptop.html


def test_a_total_names_the_rules_that_valued_its_joker(house, laptop):
    house.choose("rummikub")
    laptop.go("/scores").do("fill", sheet=0, fields={"rack-1": "J"})
    assert (laptop.text(".points"), laptop.text("h3")) == ("+30 −30", "Rack 1 Rack 2")
    assert laptop.text(".rules-used") == "Rules: Rummikub"
    assert laptop.press("Add a rack").text("h3").endswith("Rack 3")
    assert not laptop.press("Start again").tiles("main")


def test_gin_with_ten_tiles_asks_which_tile_is_on_offer_every_time(house, laptop):
    house.choose("gin")
    laptop.go("/play")
    for rack, offer, headline in [
        ("y1-3 b1-3 y6 k13 r12 b8", "y4", "Take the discard"),
        ("y1-4 b1-3 y6 r12 b8", "k9", "Leave the discard"),
    ]:
        typed(laptop, "rack", rack).press("Which tile is on offer?").press(offer)
        assert laptop.text("#headline") == headline
    typed(laptop, "rack", "y1-3 b1-3 y6 k13 r12 b8 k1")
    assert laptop.text("#headline").startswith("Discard the ")


def test_a_game_of_scores_only_leaves_the_other_pages_to_quick_answers(house):
    house.start(mode="scores")
    house.restart()
    assert house.laptop.screen["mode"] == "scores"
    assert all('id="quick"' in house.laptop.client.get(page).text for page in ("/play", "/check"))


def test_a_play_can_be_to_win_and_says_when_it_goes_out(house, laptop):
    house.choose("rummikub")
    typed(typed(laptop.go("/play"), "table", "r3-5"), "rack", "r6 k1 k9")
    assert laptop.text("#headline") == "Lay 1 tile, move nothing"
    assert laptop.press("To win").text("#headline") == "Hold back"
    assert typed(laptop, "rack", "r6 r2").text("#headline") == "You go out!"
    assert laptop.press("I have not opened yet").text("#headline") == "No play"


def test_only_doubts_that_change_the_answer_are_asked_about_and_one_at_a_time(house, laptop):
    house.choose("classic")
    typed(typed(laptop.go("/play"), "table", "r3-5 | b7-9"), "rack", "k1 y6 k10 y13")
    doubted(laptop, "rack", k1=["b1"], y6=["r6"], k10=["b10"])
    assert laptop.tiles(".question") == "y6 r6" and not laptop.text("#headline")
    assert laptop.press("It is: red 6").tiles(".question") == "k10 b10"
    assert laptop.press("It is: black 10").text("#headline").startswith("Lay 1 tile")
    assert laptop.page.select_one("#rack .unsure")["data-tile"] == "k1"


def test_an_error_takes_the_place_of_the_sample_until_it_is_mended_and_names_no_code(laptop):
    assert laptop.go("/play?sample=classic").text("#headline").startswith("Lay 7")
    for _ in range(2):
        laptop.press("r1", "#table").press("Add after").press("r1")
    assert "3 copies of red 1 but" in laptop.text("#now") and not laptop.text("#headline")
    assert not re.search(r"\b[rbkyg]\d", laptop.text())
    assert laptop.press("r1", "#table").press("Undo the last correction").text("#headline")
    assert not re.search(r"\b[rbkyg]\d", laptop.text())  # the row that was left alone is in words


def test_the_table_can_be_edited_every_way(house, laptop):
    house.choose("classic")
    typed(laptop.go("/play"), "table", "r1-4 | k5-7")

    def edit(code, *presses):
        laptop.press(code, "#table")
        for label in presses:
            laptop.press(label)
        rows = laptop.page.select("#table .felt .row")
        return " | ".join(
            " ".join(tile["data-tile"] for tile in row.select(".tile")) for row in rows
        )

    assert edit("r3", "Split before it") == "r1 r2 | r3 r4 | k5 k6 k7"
    assert edit("r2", "Join rows", "r3") == "r1 r2 r3 r4 | k5 k6 k7"
    assert edit("r4", "Move", "r1") == "r1 r4 r2 r3 | k5 k6 k7"
    assert edit("r4", "Move", "r3") == "r1 r2 r3 r4 | k5 k6 k7"
    assert edit("k5", "Move", "A row of its own") == "r1 r2 r3 r4 | k6 k7 | k5"
    assert edit("k6", "Add before", "J") == "r1 r2 r3 r4 | J k6 k7 | k5"
    assert edit("k5", "Remove") == "r1 r2 r3 r4 | J k6 k7"
    assert edit("k6", "Undo the last correction") == "r1 r2 r3 r4 | J k6 k7 | k5"
    laptop.press("Add tiles", "#table").press("b1").press("b2").press("Undo").press("Add")
    assert laptop.tiles("#table").endswith("k5 b1")

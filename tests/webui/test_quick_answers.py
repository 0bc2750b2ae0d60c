"""Answers with no game name their rules, blame nobody, and leave nothing behind."""

import pytest

from tests.webui.household import House


@pytest.fixture
def laptop(tmp_path):
    return House(tmp_path).laptop


def choose(laptop, rules):
    assert laptop.client.put("/api/rules", json={"rules": rules}).status_code == 200


@pytest.mark.parametrize("page", ["/play", "/check", "/scores"])
def test_the_first_one_asks_which_box_this_is(laptop, page):
    assert "data-rules=" in laptop.client.get(page).text
    choose(laptop, "rummikub")
    assert "data-rules=" not in laptop.client.get(page).text


def test_two_tables_in_a_row_have_nothing_to_do_with_each_other(laptop):
    choose(laptop, "classic")
    before = laptop.screen
    for table, kind in [("r1-3 | k5-9", "legal"), ("b7 y7 k7", "legal"), ("r1 r2 r4", "illegal")]:
        answer = laptop.ask("quick/check", table=table)
        assert (answer["kind"], answer["rules_used"]) == (kind, "Rules: Classic Rummy")
        assert "Player" not in str(answer) and "penalty" not in str(answer)
    assert laptop.screen == before


def test_a_doubt_is_asked_about_and_a_fault_has_a_fix(laptop):
    unsure = [{"row": 0, "index": 2, "others": ["r3"]}]
    assert laptop.ask("quick/check", table="r1 r2 y3", unsure=unsure)["kind"] == "unsure"
    assert laptop.ask("quick/fix", table="r1 r2 | r3-6")["plan"]["stages"]


def test_a_total_names_the_rules_that_valued_its_joker(laptop):
    choose(laptop, "rummikub")
    racks = [None, {"tiles": "J", "agreed": True}]
    answer = laptop.ask("tally/draft", out=0, racks=racks)
    assert (answer["scores"], answer["players"]) == ([30, -30], ["Rack 1", "Rack 2"])
    assert "Rummikub" in answer["rules_used"]


def test_gin_with_ten_tiles_asks_which_tile_is_on_offer_every_time(laptop):
    choose(laptop, "gin")
    ten = {"table": "", "rack": "y1-3 b1-3 y6 k13 r12 b8"}
    for _ in range(2):
        assert laptop.ask("quick/play", **ten)["asks_offer"]
        assert laptop.ask("quick/play", **ten, discard="y4")["take_discard"]
    assert laptop.ask("quick/play", table="", rack=f"{ten['rack']} k1")["discard"]


def test_a_game_of_scores_only_leaves_the_other_pages_to_quick_answers(tmp_path):
    house = House(tmp_path)
    house.start(mode="scores")
    house.restart()
    assert house.laptop.screen["mode"] == "scores"
    assert all('id="quick"' in house.laptop.client.get(page).text for page in ("/play", "/check"))

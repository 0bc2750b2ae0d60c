"""A whole round, on a laptop and phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import (
    LAPTOP,
    expect_tiles,
    is_in_view,
    join,
    pick,
    press,
    settle,
    the_round,
    type_tiles,
    upload,
)


def words_on(page):
    settle(page)
    return re.sub(r"\d+:\d\d", "", page.locator("main").inner_text())


@pytest.mark.slow
def test_three_players_from_the_deal_to_the_rematch(new_page, server, photo_of):
    laptop = new_page(**LAPTOP)
    laptop.goto("/start")
    settle(laptop)
    laptop.get_by_label("Player 1").fill("Ann")
    press(laptop, "Join by phone")
    bo, cy = (join(laptop, new_page, server, name) for name in ("Bo", "Cy"))
    everyone = laptop, bo, cy
    expect(laptop.get_by_label("Player 3")).to_have_value("Cy")
    laptop.get_by_role("radio", name="106 tiles. Jokers move freely").check()
    laptop.get_by_role("radio", name="With taps").check()
    laptop.get_by_text("House rules").click()
    laptop.get_by_label("Seconds for a turn").fill("900")
    press(laptop, "Start")
    for page in everyone:
        expect(page.locator("#whose-turn")).to_contain_text("Ann")
    rack = photo_of("b1 b2 b3 b4 b5 b6 b7 b8 k10 k11 k12 y1 r13 y5", rack=True)
    upload(bo.locator("#action"), rack)
    type_tiles(cy, "#action", "y2 y4 y6 y8 y10 y12 k1 k3 k5 k7 r2 r4 r6 b13")

    def turn(page, action, then):
        press(page, action)
        expect(laptop.locator("#whose-turn")).to_have_text(then)

    upload(laptop.locator("#actions"), photo_of("r10-12 | y2-4"))
    turn(laptop, "Done", "Bo's turn")
    expect(cy.locator("#last-turn")).to_have_text("Well played, Ann!")
    expect(bo.locator("#headline")).to_contain_text("Lay 11 tiles")
    assert is_in_view(bo.get_by_role("button", name="I played this"))
    turn(bo, "I played this", "Cy's turn")
    expect_tiles(bo.locator("#rack"), "r13 y1 y5")
    turn(cy, "I drew", "Ann's turn")
    press(cy, "Which tile did you draw?")
    pick(cy, "k13")
    expect(cy.locator("#rack .felt .tile")).to_have_count(15)
    assert "k13" not in laptop.content() + bo.content()

    for phone in (bo, cy):
        expect(phone.locator("#whose-turn")).to_have_text("Ann's turn")
    before = [words_on(page) for page in everyone]
    server.kill()
    for page in everyone:
        expect(page.locator("#connection")).to_have_text("Not connected")
    server.start()
    bo.reload()
    for page in everyone:
        expect(page.locator("#connection")).to_be_hidden()
    assert [words_on(page).replace("The photo", "").split() for page in everyone] == [
        words.replace("The photo", "").split() for words in before
    ]

    turn(laptop, "I drew", "Bo's turn")
    expect(bo.locator("#headline")).to_have_text("You go out!")
    turn(bo, "I went out", "The round is over")
    for page in everyone:
        expect(page.locator("#tally")).to_contain_text("Bo wins")
    expect(cy.locator(".sheet h3").first).to_have_text("Cy")
    upload(laptop.locator("#line-0"), photo_of("r1 r3 k2 k4 k6 b9 b11 y7", rack=True))
    expect(bo.locator("#tally")).to_contain_text("Ann should have 9 tiles, and I see 8")
    press(bo, "Add a tile")
    pick(bo, "y9")
    press(bo, "Add")
    laptop.get_by_role("navigation").get_by_role("link", name="Scores").click()
    expect(laptop.locator("tfoot td")).to_have_text(["−52", "148", "−96"])
    laptop.go_back()
    press(cy, "Next round")
    expect(bo.locator("#whose-turn")).to_have_text("Your turn")
    expect(bo.get_by_text("Photo of your rack")).to_be_visible()
    expect(laptop.locator("#whose-turn")).to_have_text("Bo starts")
    assert the_round(laptop)["tiles"] == [14, 14, 14]

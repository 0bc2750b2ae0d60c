"""Whole rounds, on a laptop and phones."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import expect_rows, press, upload
from tests.browser.screens import (
    EARS,
    LAPTOP,
    heard,
    is_in_view,
    join,
    pick,
    the_round,
    type_rack,
)

COUNT_TAPS = """
addEventListener("click", (event) => {
  if (event.isTrusted) sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1;
}, true);
"""


def taps(*pages):
    """Since this was last asked."""
    take = "() => { const taps = sessionStorage.taps; sessionStorage.taps = 0; return +taps || 0 }"
    return sum(page.evaluate(take) for page in pages)


def words_on(page):
    return re.sub(r"\d:\d\d", "", page.locator("main").inner_text())


def test_three_players_from_the_deal_to_the_rematch(new_page, server, photo_of):
    laptop = new_page(**LAPTOP)
    laptop.goto("/start")
    laptop.get_by_label("Player 1").fill("Ann")
    bo, cy = (join(laptop, new_page, server, name) for name in ("Bo", "Cy"))
    everyone = laptop, bo, cy
    expect(laptop.get_by_label("Player 3")).to_have_value("Cy")
    laptop.get_by_role("radio", name="106 tiles. Jokers move freely").check()
    laptop.get_by_text("Timer, target and variations").click()
    laptop.get_by_label("Seconds for a turn").fill("900")
    press(laptop, "Start")
    for page in everyone:
        expect(page.locator("#whose-turn")).to_have_text("Ann's turn")
    upload(
        bo.locator("#action"), photo_of("b1 b2 b3 b4 b5 b6 b7 b8 k10 k11 k12 y1 r13 y5", rack=True)
    )
    type_rack(cy, "y2 y4 y6 y8 y10 y12 k1 k3 k5 k7 r2 r4 r6 b13")
    for page in everyone:
        page.evaluate(COUNT_TAPS)
        page.add_init_script(COUNT_TAPS)

    def turn(page, action, then):
        taps(*everyone)
        press(page, action)
        expect(laptop.locator("#whose-turn")).to_have_text(then)
        assert taps(*everyone) == 1

    upload(laptop.locator("#tools"), photo_of("r10-12 | y2-4"))
    turn(laptop, "Done", "Bo's turn")
    expect(laptop.locator("#verdict")).to_contain_text("Well played, Ann!")
    expect(cy.locator("#last-turn")).to_have_text("Well played, Ann!")
    expect(bo.locator("#headline")).to_contain_text("Lay 11 tiles")
    assert is_in_view(bo.get_by_role("button", name="I played this"))
    turn(bo, "I played this", "Cy's turn")
    expect_rows(bo.locator("#rack"), "r13 y1 y5")
    turn(cy, "I drew", "Ann's turn")
    press(cy, "Which tile did you draw?")
    pick(cy, "k13")
    expect(cy.locator("#rack .felt .tile")).to_have_count(15)
    assert laptop.evaluate("document.documentElement.scrollHeight") <= 768
    assert "k13" not in laptop.content() + bo.content()

    for phone in (bo, cy):
        expect(phone.locator("#headline")).to_be_visible()
    before = [words_on(page) for page in everyone]
    server.kill()
    for page in everyone:
        expect(page.locator("#connection")).to_have_text("Not connected")
    server.start()
    bo.reload()
    for page in everyone:
        expect(page.locator("#connection")).to_be_hidden()
    expect(bo.locator("#headline")).to_be_visible()
    assert [words_on(page) for page in everyone] == before

    turn(laptop, "I drew", "Bo's turn")
    expect(bo.locator("#headline")).to_contain_text("Lay 3 tiles")
    turn(bo, "I went out", "The round is over")
    for page in everyone:
        expect(page.locator("#tally")).to_contain_text("Bo wins")
    upload(
        laptop.locator("#tally li", has_text="Ann"), photo_of("r1 r3 k2 k4 k6 b9 b11 y7", rack=True)
    )
    expect(laptop.locator("#tally")).to_contain_text("Ann should have 9 tiles, and I see 8")
    rack = photo_of("r1 r3 k2 k4 k6 b9 b11 y7 y9", rack=True)
    upload(laptop.locator("#tally li", has_text="Ann"), rack)
    expect(laptop.locator("#seats")).to_contain_text("148 points")
    cy.wait_for_timeout(700)
    press(cy, "Next round")
    expect(bo.locator("#whose-turn")).to_have_text("Your turn")
    assert taps(*everyone) <= 4
    expect(bo.get_by_role("button", name="Photo of your rack")).to_be_visible()
    expect(laptop.locator("#table .tile")).to_have_count(0)
    assert the_round(laptop)["tiles"] == [14, 14, 14]


def test_a_child_who_cannot_read_plays_in_french(new_page, photo_of):
    page = new_page(locale="fr-FR", **LAPTOP)
    page.add_init_script(EARS)

    def tap(picture, where="main"):
        page.locator(f"{where} [data-picture={picture}]").filter(visible=True).first.click()

    def photograph(tiles, where="#tools", **options):
        with page.expect_file_chooser() as chooser:
            tap("photo", where)
        chooser.value.set_files(photo_of(tiles, **options))

    page.goto("/start")
    page.locator("[name=rules][value=kids]").check()
    for seat, name in enumerate(["Léa", "Tom"]):
        page.locator("#players input").nth(seat).fill(name)
    page.locator("#players .animal-choice").first.click()
    page.locator("dialog").get_by_text("🐙").click()
    page.locator("#start .primary").click()
    expect(page.locator("#whose-turn")).to_contain_text("🐙")

    photograph("y2 y3 y5")
    tap("done")
    heard(page, "fr: Pas tout à fait, Léa. Cette suite saute de 3 à 5. Il lui faut un 4 jaune.")
    expect(page.locator("#table .felt .ghost")).to_have_attribute("data-tile", "y4")
    photograph("y2-5")
    tap("done")
    heard(page, "Tom, à toi.")
    expect(page.locator("#verdict .cheer")).to_contain_text("🐙")
    tap("draw")
    heard(page, "Tom a pioché une tuile. Léa, à toi.")

    tap("hint", "#tools")
    photograph("y6 J r7 r8 r9", "#hints", rack=True)
    heard(page, "Il y a un coup")
    expect(page.locator("[data-tile=r7], [data-tile=y6]")).to_have_count(0)
    tap("hint", "#hints")
    heard(page, "6 jaune")
    expect(page.locator("#hints .glowing")).to_have_attribute("data-tile", "y6")
    expect(page.locator("#table .row.glowing")).to_have_count(0)
    page.wait_for_timeout(600)
    tap("hint", "#hints")
    expect(page.locator("#table .row.glowing")).to_have_count(1)

    photograph("y2-6 | r7 r8 r9 J")
    tap("done")
    heard(page, "Léa a")
    tap("scores", "#verdict")
    heard(page, "Léa gagne")
    expect(page.locator("#tally")).to_contain_text("🐙")
    tap("sound", "#tools")
    spoken = page.evaluate("spoken.length")
    page.wait_for_timeout(700)
    tap("again")
    expect(page.locator("#whose-turn")).to_contain_text("Tom")
    assert page.evaluate("spoken.length") == spoken

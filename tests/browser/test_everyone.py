"""The page fits a phone, and suits a keyboard, a screen reader and each language."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import (
    PHONE,
    audit,
    press,
    settle,
    start_game,
    tap,
    type_tiles,
    visit,
)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_passes_axe(new_page, scheme):
    page = new_page(color_scheme=scheme, **PHONE)
    page.goto("/play?sample=classic")
    audit(page)
    start_game(page, ["Anne-Charlotte", "Maximilien", "Zoë", "Jean-Baptiste"])
    tap(page, "table", table="r3-5 r7"), tap(page, "done")
    page.goto("/check")
    audit(page)
    tap(page, "end", out=0)
    page.get_by_label("Zoë's rack").fill("r1 r2 J")
    page.keyboard.press("Enter")
    expect(page.locator("#line-2 .felt")).to_be_visible()
    audit(page)
    # Both schemes share their markup, so the dark one is tried where the colours are.
    if scheme == "light":
        page.locator("#line-2 .tile").first.tap()
        audit(page)
        for path in (
            "/",
            "/start",
            "/scores",
            "/game",
            "/calibrate",
            "/phones",
            "/join",
            "/nowhere",
        ):
            page.goto(path)
            audit(page)


def test_the_keyboard_alone_corrects_a_tile(page):
    visit(page, "/play", opening_points=0)
    type_tiles(page, "#rack", "r2 r3 y1")
    page.locator("#rack [data-tile=y1]").focus()
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
        settle(page)
    expect(page.locator("#headline")).to_have_text("You go out!")
    expect(page.locator("#rack .felt .tile:focus")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)


def test_the_language_follows_the_browser_until_it_is_switched(new_page):
    page = new_page(locale="it-IT")
    page.goto("/play?sample=classic")
    expect(page.locator("#headline")).to_contain_text("7 tessere")
    press(page, "Menu")
    page.get_by_role("link", name="Français").click()
    expect(page.locator("#headline")).to_contain_text("7 tuiles")
    page.goto("/")
    expect(page.locator("html")).to_have_attribute("lang", "fr")


def test_house_rules_are_set_on_the_page_and_back_leads_back(page):
    visit(page, "/check")
    page.get_by_role("link", name="Rules: Classic Rummy").click()
    page.get_by_label("Points needed to open").fill("12")
    page.get_by_label("Joker rule").select_option("free")
    press(page, "Save")
    expect(page.locator("main ul")).to_contain_text("worth 12 points")
    press(page, "Back to the usual rules")
    expect(page.get_by_label("Points needed to open")).to_have_value("30")
    expect(page.get_by_label("Joker rule")).to_have_value("swap")
    page.go_back()
    expect(page.locator("#now")).to_contain_text("Photo of the table")

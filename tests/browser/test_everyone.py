import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rummyscan.solver.notation import parse_table
from rummyscan.webui.guard import SECRET_COOKIE
from tests.browser.conftest import expect_rows, press, start_webcam, type_tiles, upload, visit
from tests.browser.test_scores import give_rack, new_game, start_round
from tests.conftest import SAMPLES
from training import stage, tables

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True}


def test_a_phone_joins_with_the_secret_and_shares_the_table_but_not_the_rack(new_page, server):
    laptop, phone = new_page(), new_page(**PHONE)
    visit(laptop, "/phones")
    press(laptop, "Use phones")
    expect(laptop.get_by_role("button", name="Switch phones off")).to_be_visible()
    secret = next(c["value"] for c in laptop.context.cookies() if c["name"] == SECRET_COOKIE)
    assert phone.goto("/play").status == 401
    assert phone.goto("/join?secret=wrong").status == 401

    phone.goto(f"/join?secret={secret}")
    assert secret not in phone.url
    phone.get_by_label("Your name").fill("Bo")
    press(phone, "Join")
    expect(laptop.locator("#seats")).to_have_text("Joined: Bo")
    heard = []
    phone.on("response", lambda reply: "/api/" in reply.url and heard.append(reply.url))
    laptop.goto("/play")
    type_tiles(laptop.locator("#rack"), "y13 r8")
    upload(phone.locator("#table"), SAMPLES / "classic-table.jpg")
    expect(laptop.locator("#table .felt .tile")).to_have_count(20)
    expect(laptop.locator("#headline")).to_contain_text("Lay 1 tile")
    phone.reload()
    expect(phone.locator("#table .felt .tile")).to_have_count(20)
    expect(phone.locator("#rack .tile, [data-tile=y13]")).to_have_count(0)
    assert all("y13" not in phone.request.get(url).text() for url in set(heard))

    server.kill()
    server.start()
    laptop.goto("/phones")
    press(laptop, "Use phones")
    expect(laptop.locator("#seats")).to_have_text("Joined: Bo")
    assert phone.goto("/play").ok
    expect(phone.locator("header .chip")).to_contain_text("Bo")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_passes_axe(new_page, scheme):
    page = new_page(color_scheme=scheme, **PHONE)

    def audit():
        found = Axe().run(page).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert not [
            (v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious
        ]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url

    page.goto("/play?sample=classic")
    expect(page.locator("#headline")).to_contain_text("Lay 7")
    audit()
    page.locator("#rack .felt .tile").first.tap()
    audit()
    visit(page, "/check")
    type_tiles(page.locator("#before"), "r3-5")
    type_tiles(page.locator("#after"), "r3-5 r7")
    press(page, "Done")
    expect(page.locator(".fault")).to_be_visible()
    audit()
    new_game(page, ["Ann", "Bo"])
    start_round(page, "Ann")
    give_rack(page, "Bo", "r4")
    audit()
    press(page, "Save the round")
    expect(page.locator(".chart")).to_be_visible()
    audit()
    for path in ("/", "/game", "/scores", "/calibrate", "/phones", "/join", "/nowhere"):
        page.goto(path)
        audit()


def test_the_keyboard_alone_corrects_a_tile(page):
    visit(page, "/play")
    type_tiles(page.locator("#rack"), "r2 r3 y1")
    page.locator("#rack [data-tile=y1]").focus()
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#headline")).to_contain_text("Lay 3 tiles")
    expect(page.locator("#rack [data-tile=r1]")).to_be_focused()


def test_the_language_follows_the_browser_until_it_is_switched(new_page):
    page = new_page(locale="it-IT")
    page.goto("/play?sample=classic")
    expect(page.locator("#headline")).to_contain_text("7 tessere")
    page.get_by_role("link", name="Français").click()
    page.goto("/play?sample=classic")
    expect(page.locator("#headline")).to_contain_text("7 tuiles")
    expect(page.locator("html")).to_have_attribute("lang", "fr")


def test_house_rules_are_set_on_the_page(page):
    visit(page, "/game")
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Points needed to open").fill("12")
    press(page, "Save")
    expect(page.locator("header .chip")).to_have_text("Classic Rummy *")
    page.goto("/game")
    expect(page.locator("main")).to_contain_text("worth 12 points")


def test_calibration_learns_odd_inks_and_a_rack_region(page, camera):
    box = tables.plain_box(b=(105, 40, 150), y=(125, 72, 30))
    view = stage.Camera((1280, 720), 52)
    visit(page, "/calibrate")
    camera(
        tables.table_photo(parse_table("r1-13 | b1-13 | k1-13 | y1-13 | J J"), box, view).picture
    )
    start_webcam(page)
    press(page, "Take the picture")
    expect(page.locator("#result")).to_contain_text("purple (b)")
    press(page, "Mark the rack")
    page.get_by_label("Top").fill("0.55")
    press(page, "Save")
    expect(page.get_by_text("Your box is calibrated.")).to_be_visible()

    page.goto("/play")
    camera(tables.table_photo(parse_table("b1-7 | y2-9 | b8 y1 k12"), box, view).picture)
    press(page, "Webcam")
    expect_rows(page.locator("#rack"), "b8 y1 k12")
    expect(page.locator("#answer")).to_contain_text("purple 8")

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


@pytest.fixture
def pair(new_page):
    """A laptop, and a phone that has joined it."""
    laptop, phone = new_page(), new_page(**PHONE)
    visit(laptop, "/phones")
    press(laptop, "Use phones")
    expect(laptop.get_by_role("button", name="Switch phones off")).to_be_visible()
    secret = next(c["value"] for c in laptop.context.cookies() if c["name"] == SECRET_COOKIE)
    phone.goto(f"/play?secret={secret}")
    return laptop, phone


def test_a_phone_referees_the_same_round_as_the_laptop(pair):
    laptop, phone = pair
    laptop.goto("/check")
    press(laptop, "Empty")
    type_tiles(laptop.locator("#after"), "r10-12")
    press(laptop, "Done")
    expect_rows(phone.locator("#table"), "r10 r11 r12")
    phone.goto("/check")
    expect(phone.locator("#whose-turn")).to_contain_text("Player 2")
    type_tiles(phone.locator("#after"), "r10-12 | k1-3")
    press(phone, "Done")
    expect(phone.locator("#verdict")).to_contain_text("makes 6 points")
    type_tiles(phone.locator("#after"), "r10-12 | k11-13")
    press(phone, "Done")
    expect_rows(laptop.locator("#before"), "r10 r11 r12 | k11 k12 k13")
    expect(laptop.locator("#whose-turn")).to_contain_text("Player 1")
    phone.goto("/play")
    expect_rows(phone.locator("#table"), "r10 r11 r12 | k11 k12 k13")
    press(laptop, "New round")
    press(laptop.locator("dialog"), "New round")
    expect(phone.locator("#table .tile")).to_have_count(0)


def test_a_phone_hears_of_doubts_and_of_another_game(pair):
    laptop, phone = pair
    doubt = {"in": "table", "tile": "y5", "row": 0, "index": 2, "others": ["r5"]}
    laptop.request.put("/api/shared/table", data={"table": "r3 r4 y5", "doubts": [doubt]})
    expect(phone.get_by_role("button", name="It is: red 5")).to_be_visible()
    visit(laptop, "/play", "kids")
    expect(phone.locator("header .chip")).to_have_text("Rummy for kids")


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
    names = ["Anne-Charlotte", "Maximilien", "Zoë", "Jean-Baptiste"]
    new_game(page, names)
    start_round(page, names[0])
    for name, rack in zip(names[1:], ["r9-13", "k9-13", "b9-13"], strict=True):
        give_rack(page, name, rack)
    audit()
    press(page, "Save the round")
    expect(page.locator(".chart")).to_be_visible()
    assert page.locator(".scrolls").evaluate("grid => grid.scrollWidth <= grid.clientWidth")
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

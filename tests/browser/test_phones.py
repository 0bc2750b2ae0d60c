from playwright.sync_api import expect

from rummyscan.webui.guard import SECRET_COOKIE
from tests.browser.conftest import (
    PHONE,
    expect_rows,
    press,
    start_webcam,
    type_tiles,
    upload,
    visit,
)
from tests.browser.test_scores import give_rack, new_game, start_round
from tests.conftest import SAMPLES
from tests.games import kids_table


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


def test_a_phone_referees_the_same_round_as_the_laptop(page, phone):
    laptop = page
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


def test_a_phone_hears_of_doubts_and_of_another_game(page, phone):
    laptop = page
    doubt = {"in": "table", "tile": "y5", "row": 0, "index": 2, "others": ["r5"]}
    laptop.request.put("/api/shared/table", data={"table": "r3 r4 y5", "doubts": [doubt]})
    expect(phone.get_by_role("button", name="It is: red 5")).to_be_visible()
    visit(laptop, "/play", "kids")
    expect(phone.locator("header .chip")).to_have_text("Rummy for kids")


def test_a_phone_referees_by_the_laptops_webcam(page, camera, phone):
    visit(page, "/check", "kids")
    phone.goto("/check")
    camera(kids_table("r2-4 | g7 b7 y7"))
    start_webcam(page)
    expect_rows(phone.locator("#before"), "r2 r3 r4 | g7 b7 y7")
    camera(kids_table("r2-4 y5 | g7 b7 y7"))
    expect_rows(phone.locator("#after"), "r2 r3 r4 y5 | g7 b7 y7")
    press(phone, "I drew")
    expect(phone.locator("#problem")).to_contain_text("The table has changed")

    phone.locator("#after .felt [data-tile=y5]").click()
    phone.locator("dialog [data-tile=r5]").last.click()
    expect_rows(page.locator("#after"), "r2 r3 r4 r5 | g7 b7 y7")
    camera(kids_table("r2-4 y5 | g7 b7 y7 r7", hand=(300, 120)), frames=2)
    press(phone, "Done")
    expect(phone.locator("#verdict")).to_contain_text("Hands off")
    camera(kids_table("r2-4 y5 | g7 b7 y7 r7"))
    expect(phone.locator("#verdict")).to_contain_text("Well played, Player 1!")
    expect_rows(page.locator("#before"), "r2 r3 r4 r5 | g7 b7 y7 r7")


def test_a_phones_steps_are_ticked_off_by_the_laptops_webcam(page, camera, phone):
    visit(page, "/check", "kids")
    phone.goto("/play")
    camera(kids_table("r2-4 | g7 b7 y7"))
    start_webcam(page)
    expect_rows(phone.locator("#table"), "r2 r3 r4 | g7 b7 y7")
    type_tiles(phone.locator("#rack"), "r5 g1")
    expect(phone.locator("#headline")).to_contain_text("Lay 1 tile")
    camera(kids_table("r2-5 | g7 b7 y7"))
    expect(phone.locator("#rack .face-down")).to_have_count(1)


def test_a_new_round_empties_a_phones_rack(page, phone):
    new_game(page, ["Ann", "Bo"])
    with phone.expect_response("**/api/shared?*"):
        phone.reload()
    type_tiles(phone.locator("#rack"), "r4")
    start_round(page, "Ann")
    give_rack(page, "Bo", "r4")
    press(page, "Save the round")
    expect(phone.locator("#rack .tile")).to_have_count(0)
    expect(phone.get_by_label("I have not opened yet")).to_be_checked()

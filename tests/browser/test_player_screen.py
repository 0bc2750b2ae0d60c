import pillow_heif
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import expect_rows, press, upload, visit
from tests.browser.screens import (
    SMALL_PHONE,
    is_in_view,
    join,
    pick,
    start_game,
    tap,
    the_round,
    type_rack,
    type_table,
)
from tests.conftest import SAMPLES


def test_a_newcomer_sees_a_play_in_one_click_and_the_round_is_left_alone(new_page):
    page = new_page(**SMALL_PHONE)
    page.goto("/")
    page.get_by_role("link", name="Try a sample").click()
    expect(page.locator("#headline")).to_contain_text("Lay 7 tiles")
    assert is_in_view(page.locator("#placed")) and the_round(page)["revision"] == 0
    for rules in ("kids", "gin"):
        page.goto(f"/play?sample={rules}")
        expect(page.locator("#headline")).to_contain_text("Lay")


def test_with_no_set_up_two_photos_give_a_play(page, tmp_path):
    page.goto("/play")
    page.get_by_role("button", name="Classic Rummy").click()
    page.wait_for_url("**/play")
    (tmp_path / "notes.jpg").write_text("not a photo")
    upload(page.locator("#table"), tmp_path / "notes.jpg")
    expect(page.locator("#problem")).to_contain_text("photo")
    pillow_heif.from_pillow(Image.open(SAMPLES / "classic-rack.jpg")).save(tmp_path / "rack.heic")
    upload(page.locator("#table"), SAMPLES / "classic-table.jpg")
    upload(page.locator("#answer"), tmp_path / "rack.heic")
    expect(page.locator("#headline")).to_contain_text("Lay 7 tiles")
    expect(page.locator("#rack .picture canvas")).to_be_visible()
    page.locator("#rack .felt [data-tile=r9]").click()
    pick(page, "r13")
    expect(page.locator("#rack .felt [data-tile=r13]")).to_be_visible()
    expect(page.locator("#rack .picture canvas")).to_be_visible()


def test_a_quick_play_keeps_its_tiles_through_a_reload_and_nothing_after_that(page):
    visit(page, "/play")
    type_rack(page, "k11 r6 y9")
    expect(page.locator("#now")).to_contain_text("No table was given")
    type_table(page, "r3-5")
    page.reload()
    expect(page.locator("#headline")).to_contain_text("Lay 1 tile")
    page.get_by_label("I have not opened yet").check()
    expect(page.locator("#headline")).to_have_text("No play")
    press(page, "Start again")
    expect(page.locator("main .tile")).to_have_count(0)


def test_quick_gin_asks_which_tile_is_on_offer_for_each_rack(page):
    visit(page, "/play", "gin")
    for rack in ("y1-3 b1-3 y6 k13 r12 b8", "y1-4 b1-3 y6 r12 b8"):
        type_rack(page, rack)
        press(page, "Which tile is on offer?")
        pick(page, "b4")
        expect(page.locator("#notes")).to_contain_text("blue 4")


def test_the_rack_follows_several_turns(page):
    start_game(page, ["Ann", "Bo"], dealt=3, timer=0)
    tap(page, "take-up", table="r3-5")
    page.goto("/play")
    press(page, "Ann")
    rack = page.locator("#rack")
    type_rack(page, "k11 r6 y9")
    page.get_by_role("button", name="I played this").dblclick()
    expect(rack.locator(".face-down")).to_have_count(2)
    expect(page.locator("[data-tile=k11]").filter(visible=True)).to_have_count(0)
    press(page, "Undo")
    expect_rows(page.locator("#table"), "r3 r4 r5")
    press(page, "Show Ann's play")
    press(page, "I played this")
    expect(page.locator("#whose-turn")).to_have_text("Bo's turn")

    tap(page, "table", table="r3-6 | y9-11")
    tap(page, "done")
    tap(page, "not-out")
    press(rack, "Show")
    expect(page.locator("#headline")).to_have_text("No play")
    press(page, "I drew")
    press(page, "Which tile did you draw?")
    pick(page, "y12")
    press(page, "Which tile went back?")
    pick(page, "k11")
    page.reload()
    press(rack, "Show")
    expect(rack.locator("[data-tile]")).to_have_text(["9", "12"])

    tap(page, "drew")
    expect(page.locator("#whose-turn")).to_have_text("Your turn")
    press(rack, "Show")
    press(page, "Only a hint")
    press(page, "Hint")
    press(page, "Tell me more")
    expect(rack.locator(".glowing")).to_have_attribute("data-tile", "y12")
    type_table(page, "r3-6 | y9-12")
    press(page, "Done")
    expect(rack.locator(".face-down")).to_have_count(1)


def test_the_table_can_be_edited_every_way(page):
    visit(page, "/play")
    table = page.locator("#table")

    def edit(code, action):
        table.locator(f".felt [data-tile={code}]").click()
        press(page, action)

    type_table(page, "r1-4 | k5-7")
    edit("r3", "Split before it")
    expect_rows(table, "r1 r2 | r3 r4 | k5 k6 k7")
    edit("r2", "Join rows")
    table.locator(".felt [data-tile=r3]").click()
    edit("k5", "Move")
    table.locator(".felt [data-tile=r4]").click()
    edit("k6", "Add before")
    pick(page, "J")
    edit("k5", "Remove")
    expect_rows(table, "r1 r2 r3 r4 | J k6 k7")
    edit("k6", "Undo the last correction")
    expect_rows(table, "r1 r2 r3 r4 k5 | J k6 k7")
    page.reload()
    expect_rows(table, "r1 r2 r3 r4 k5 | J k6 k7")


def test_gin_is_taken_drawn_and_discarded_from_phones(page, new_page, server):
    start_game(page, ["Ann", "Bo"], "gin")
    ann, bo = (join(page, new_page, server, name) for name in ("Ann", "Bo"))
    type_rack(ann, "b11 r1 r3 r5 r7 r9 k1 k3 k5 k7 k9")
    type_rack(bo, "y1-3 b1-3 y6 k13 r12")
    expect(bo.locator("#caveat")).to_have_text("You should have 10 tiles, and I see 9.")
    type_rack(bo, "y1-3 b1-3 y6 k13 r12 b8")
    press(ann, "Another")
    pick(ann, "b11")
    expect(bo.locator("#notes")).to_contain_text("Leave blue 11")
    press(bo, "Which tile did you draw?")
    pick(bo, "y4")
    bo.get_by_role("button", name="I discarded").click()
    expect(ann.locator("#whose-turn")).to_have_text("Your turn")
    expect(bo.locator("#rack [data-tile]")).to_have_count(10)
    assert the_round(page)["tiles"] == [10, 10]


def test_two_players_share_the_laptop(page):
    start_game(page, ["Ann", "Dad"], "rummikub", dealt=3)
    page.goto("/play")
    press(page, "Ann")
    type_rack(page, "k1 r5 y9")
    press(page, "I drew")
    press(page.locator("#rack"), "Show")
    press(page, "Which tile did you draw?")
    pick(page, "b2")
    expect(page.locator("#rack .face-down")).to_have_count(4)
    press(page, "I am Dad")
    expect(page.get_by_role("button", name="Photo of your rack")).to_be_visible()
    assert 'data-tile="k1"' not in page.content()

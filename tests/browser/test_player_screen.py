import pillow_heif
from PIL import Image
from playwright.sync_api import expect

from tests.browser.screens import (
    PHONE,
    expect_tiles,
    is_in_view,
    pick,
    press,
    start_game,
    tap,
    the_round,
    type_tiles,
    upload,
)
from tests.conftest import SAMPLES

_WIDTH_OF_THE_PHOTO = """async (image) => {
  const picture = Object.assign(new Image(), { src: image.getAttribute("href") });
  await picture.decode();
  return picture.width;
}"""


def test_a_newcomer_sees_a_play_and_its_arrows_in_one_tap(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    page.get_by_role("link", name="Try a sample").tap()
    expect(page.locator("#headline")).to_contain_text("Lay 7 tiles")
    assert is_in_view(page.locator(".stepper")) and the_round(page)["revision"] == 0
    assert page.locator(".drawing image").evaluate(_WIDTH_OF_THE_PHOTO)
    for rules, headline in [("kids", "Lay"), ("gin", "Go down")]:
        page.goto(f"/play?sample={rules}")
        expect(page.locator("#headline")).to_contain_text(headline)


def test_with_no_set_up_two_photos_give_a_play_that_outlasts_a_reload(page, tmp_path):
    page.goto("/play")
    page.get_by_role("button", name="Classic Rummy").click()
    (tmp_path / "notes.jpg").write_text("not a photo")
    upload(page.locator("#table"), tmp_path / "notes.jpg")
    expect(page.locator("#problem")).to_contain_text("photo")
    pillow_heif.from_pillow(Image.open(SAMPLES / "classic-rack.jpg")).save(tmp_path / "rack.heic")
    upload(page.locator("#table"), SAMPLES / "classic-table.jpg")
    upload(page.locator("#action"), tmp_path / "rack.heic")
    expect(page.locator("#headline")).to_contain_text("Lay 7 tiles")
    expect(page.locator("#problem")).to_be_hidden()
    assert page.locator(".drawing image").evaluate(_WIDTH_OF_THE_PHOTO)
    page.locator("#rack .felt [data-tile=r9]").click()
    assert page.locator(".crop image").evaluate(_WIDTH_OF_THE_PHOTO)
    pick(page, "r13")
    page.reload()
    expect(page.locator("#rack .felt [data-tile=r13]")).to_be_visible()
    expect(page.locator(".drawing.on-felt")).to_be_visible()
    press(page, "Start again")
    expect(page.locator("main .tile")).to_have_count(0)


def test_the_rack_follows_several_turns(page):
    start_game(page, ["Ann", "Bo"], dealt=3, timer=0)
    tap(page, "take-up", table="r3-5")
    page.goto("/play")
    press(page, "Ann")
    rack = page.locator("#rack")
    type_tiles(page, "#action", "k11 r6 y9")
    page.get_by_role("button", name="I played this").dblclick()
    expect(rack.locator(".face-down")).to_have_count(2)
    assert "k11" not in page.content()
    press(page, "Undo")
    expect_tiles(page.locator("#table"), "r3 r4 r5")
    press(page, "I played this")

    tap(page, "table", table="r3-6 | y9-11"), tap(page, "done"), tap(page, "not-out")
    press(page, "Show Ann's play")
    expect(page.locator("#headline")).to_have_text("No play")
    press(page, "I drew")
    press(page, "Which tile did you draw?")
    pick(page, "y12")
    press(page, "Another")
    pick(page, "k11")
    press(rack, "Show")
    page.reload()
    press(rack, "Show")
    expect_tiles(rack, "y9 y12")

    tap(page, "drew")
    expect(page.locator("#whose-turn")).to_have_text("Your turn")
    press(rack, "Show")
    press(page, "Only a hint")
    page.get_by_role("button", name="Hint", exact=True).dblclick()
    press(page, "Tell me more")
    expect(page.locator(".hint")).to_have_text("Look at your yellow 12.")
    expect(rack.locator(".glowing")).to_have_attribute("data-tile", "y12")

"""A round with no taps, filmed by a second browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import (
    COUNT_TAPS,
    EARS,
    LAPTOP,
    PHONE,
    expect_tiles,
    heard,
    press,
    press_picture,
    the_round,
)
from training.render.films import Film

# A lens that shows the frames it is given, one for each that the page sends, however slow that is.
_LENS = """
const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 540 });
navigator.mediaDevices.getUserMedia = async () => {
  const show = async () => {
    const frame = await createImageBitmap(await (await fetch("/lens")).blob());
    canvas.getContext("2d").drawImage(frame, 0, 0);
  };
  const send = window.fetch;
  window.fetch = async (path, options) => {
    const reply = await send(path, options);
    if (path.includes("/page/frames")) await show();
    return reply;
  };
  await show();
  return canvas.captureStream();
};
"""


@pytest.fixture
def filmed(new_page):
    """The laptop's page, and the frames that the phone has yet to see. The last one stays."""
    laptop, phone = new_page(**LAPTOP), new_page(ignore_https_errors=True, **PHONE)
    frames = Film(pool=9).jpegs()
    laptop.add_init_script(EARS + COUNT_TAPS)
    phone.add_init_script(_LENS)
    phone.route(
        "**/lens", lambda route: route.fulfill(body=frames.pop(0) if frames[1:] else frames[0])
    )
    laptop.goto("/")
    laptop.get_by_role("link", name="Start a game").click()
    laptop.locator("[name=rules][value=kids]").check()
    laptop.get_by_label("Player 1").fill("Ann")
    laptop.get_by_label("Player 2").fill("Bo")
    press(laptop, "Start")
    press(laptop, "Use a phone as the camera")
    phone.goto(laptop.locator("#camera-code .link").text_content())
    assert phone.url.startswith("https://")
    heard(laptop, "Ann starts.")
    return laptop, frames


def test_four_taps_lead_to_the_first_call_and_a_finger_moves_a_corner_of_the_play_area(filmed):
    laptop, frames = filmed
    assert laptop.evaluate("taps") == 4  # and the page was never left, or these would be lost
    expect(laptop.locator("#whose-turn")).to_contain_text("Ann starts")
    frames += Film(pool=9).lay(6, "r1-4").jpegs()
    expect(laptop.locator(".place")).to_have_text(["Pool"])
    expect_tiles(laptop.locator("#table"), "r1 r2 r3 r4")
    picture = laptop.locator(".live").bounding_box()
    laptop.get_by_role("button", name="A corner of the play area").first.hover()
    laptop.mouse.down()
    laptop.mouse.move(picture["x"] + 0.6 * picture["width"], picture["y"] + 5, steps=3)
    laptop.mouse.up()
    expect_tiles(laptop.locator("#table"), "")
    laptop.reload()
    press(laptop, "Menu")
    press(laptop, "Reset the area")
    expect_tiles(laptop.locator("#table"), "r1 r2 r3 r4")


def test_a_child_goes_through_a_mistake_a_hint_and_a_win_by_pictures_and_speech(filmed):
    laptop, frames = filmed
    film = Film(pool=9)
    heard(laptop, "hold your hand over the table.")
    picture = laptop.get_by_alt_text("The table, live")
    expect(picture).to_be_visible()
    box = picture.bounding_box()
    laptop.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] - 20)
    expect(laptop.locator(".places .side")).to_have_text(["🦊 Ann"])

    frames += film.lay(6, "r2 r5 r6 r7").jpegs()
    heard(laptop, "Look again, Ann. Take the red 2 out of that row.")
    expect(laptop.locator("#now .odd")).to_have_attribute("data-tile", "r2")
    frames += film.lay(6, "").jpegs()
    expect(laptop.locator("#now .odd")).to_have_count(0)
    while frames[1:]:
        laptop.wait_for_timeout(100)

    press_picture(laptop, "hint")
    heard(laptop, "Hold your rack up to the camera.")
    frames += film.hold_up("r2 r5 r6 r7 b2 y2 g3 g4 g5", 2).jpegs()
    heard(laptop, "Yes, you can open.")
    expect(laptop.locator("[data-tile]")).to_have_count(0)
    press_picture(laptop, "hint")
    heard(laptop, "Look at your ")
    expect(laptop.locator("[data-tile]")).to_have_count(1)

    frames += film.lay(6, "r5-7 | r2 b2 y2 | g3-5").jpegs()
    # On a machine that is too busy to keep the frames coming, it rightly asks instead.
    laptop.wait_for_function("() => spoken.some(said => /Ann wins|Is Ann out/.test(said))")
    if the_round(laptop)["out"] is None:
        press_picture(laptop, "cup")
    heard(laptop, "Ann wins")
    expect(laptop.locator(".banner .animal")).to_have_text("🦊")
    press_picture(laptop, "again")
    heard(laptop, "Bo starts.")

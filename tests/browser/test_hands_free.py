"""A whole round with no taps, filmed by a second browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, expect_rows, press
from tests.browser.screens import EARS, LAPTOP, heard, start_game, the_round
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
    laptop.add_init_script(EARS)
    phone.add_init_script(_LENS)
    phone.route(
        "**/lens", lambda route: route.fulfill(body=frames.pop(0) if frames[1:] else frames[0])
    )
    start_game(laptop, ["Ann", "Bo"], "kids")
    laptop.goto("/phones?then=/check")
    press(laptop, "Use a phone as the camera")
    phone.goto(laptop.locator("#codes .link").inner_text())
    assert phone.url.startswith("https://")
    laptop.get_by_role("link", name="Continue").click()
    return laptop, frames


def test_a_childrens_round_needs_no_tap_between_the_set_up_and_the_winner(filmed):
    laptop, frames = filmed
    film = Film(pool=9)
    expect(laptop.get_by_text("Ann, hold your hand over the table.")).to_be_visible()
    expect(laptop.get_by_alt_text("The table, live")).to_be_visible()
    held = film.hold_in(6).jpegs()
    for _ in range(4):  # a busy machine may send too few frames to show a hand as held
        frames += held
        while frames[1:]:
            laptop.wait_for_timeout(200)
        if laptop.locator(".sides .chip").count():
            break
    heard(laptop, "Bo, hold your hand over the table.")
    laptop.locator(".live").click(position={"x": 250, "y": 8})
    expect(laptop.locator(".sides .chip")).to_have_count(2)

    frames += film.lay(6, "r1-4").jpegs()
    heard(laptop, "Well played, Ann! Bo, your turn.")
    frames += film.lay(12, "r1-4 | b5 y6 g9").jpegs()
    heard(laptop, "Look again, Bo.")
    frames += film.lay(12, "r1-4").draw(12).jpegs()
    heard(laptop, "Ann, your turn.")
    frames += film.lay(6, "r1-4 | g2-6").jpegs()
    # On a machine that is too busy to keep the frames coming, it rightly asks instead.
    laptop.wait_for_function("() => spoken.some(said => /Ann wins|Is Ann out/.test(said))")
    if the_round(laptop)["out"] is None:
        assert not laptop.request.get("/page/round").json()["exact"]
        press(laptop, "Yes")
    heard(laptop, "Ann wins")
    played = the_round(laptop)
    assert (played["out"], played["tiles"], played["turns"]) == (0, [0, 10], 3)


def test_the_places_show_and_a_finger_moves_a_corner_of_the_play_area(filmed):
    laptop, frames = filmed
    frames += Film(pool=9).lay(6, "r1-4").jpegs()
    expect(laptop.locator(".place")).to_have_text(["Pool"])
    expect_rows(laptop.locator("#table"), "r1 r2 r3 r4")
    picture = laptop.locator(".live").bounding_box()
    laptop.get_by_role("button", name="A corner of the play area").first.hover()
    laptop.mouse.down()
    laptop.mouse.move(picture["x"] + 0.6 * picture["width"], picture["y"] + 5, steps=3)
    laptop.mouse.up()
    expect(laptop.locator(".felt .row")).to_have_count(0)
    laptop.reload()
    press(laptop, "Reset the area")
    expect_rows(laptop.locator("#table"), "r1 r2 r3 r4")

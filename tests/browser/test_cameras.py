"""A phone as the camera, over HTTPS, and the laptop's own cameras. Chromium fakes the lenses."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.screens import PHONE, press, settle, visit

# Remembers every camera that the page opens, and opens each as slowly as a real one does.
_COUNTING = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.opened = [];
window.opening = 0;
navigator.mediaDevices.getUserMedia = async (wanted) => {
  opening++;
  await new Promise((done) => setTimeout(done, 300));
  const stream = await open(wanted).finally(() => opening--);
  opened.push(stream.getVideoTracks()[0]);
  return stream;
};
"""
_IOS_15 = """
delete AbortSignal.timeout;
delete Screen.prototype.orientation;
delete Navigator.prototype.wakeLock;
window.orientation = 0;
"""
_QUIET = {"state": "steady", "advice": [], "width": 320, "wait": 200}
_RUNNING = "opened.filter((track) => track.readyState === 'live').map((track) => track.label)"


@pytest.fixture(scope="module")
def with_cameras(launch):
    flags = "--use-fake-device-for-media-stream=device-count=2,fps=5"
    with launch(flags, "--use-fake-ui-for-media-stream") as browser:
        yield browser


def next_frame(page):
    return page.wait_for_event("response", lambda r: "/page/frames" in r.url and r.ok)


def running_on(page):
    while page.evaluate("opening"):
        page.wait_for_timeout(50)
    return page.evaluate(_RUNNING)


def test_a_phone_films_over_https_and_reconnects_by_itself(new_page, server, with_cameras):
    laptop = new_page()
    phone = new_page(browser=with_cameras, ignore_https_errors=True, **PHONE)
    phone.add_init_script(_COUNTING)
    laptop.goto("/phones")
    press(laptop, "Use phones")
    expect(laptop.get_by_text("Proceed to 127.0.0.2 (unsafe)")).to_be_visible()

    phone.goto(laptop.locator("#camera-code .link").text_content())
    assert phone.url.startswith("https://") and "/camera?key=" in phone.url
    expect(laptop.get_by_text("The camera is watching.")).to_be_visible()

    phone.evaluate("opened[0].stop()")  # as a call does, or locking the screen
    server.kill()
    expect(phone.get_by_role("status")).to_contain_text("not answering")
    server.start()
    next_frame(phone)
    assert len(running_on(phone)) == 1

    press(laptop, "Change the secret")
    press(laptop.locator("dialog"), "Change the secret")
    expect(phone.get_by_role("status")).to_contain_text("scan the QR code")
    assert running_on(phone) == []


def test_a_phone_sends_the_width_it_is_asked_for_and_shows_advice(new_page, with_cameras):
    phone = new_page(browser=with_cameras, **PHONE)
    tip = {"code": "too-low", "message": "Raise the camera."}
    sent = []

    def answer(route):
        sent.append(route.request.post_data_buffer)
        route.fulfill(json=_QUIET | {"advice": [tip]})

    phone.route("**/page/frames*", answer)
    phone.clock.install()
    phone.goto("/camera")
    expect(phone.get_by_role("status")).to_have_text("Raise the camera.")
    assert len(sent) >= 3 and Image.open(io.BytesIO(sent[-1])).width == 320

    phone.clock.fast_forward("01:00")
    expect(phone.locator("video")).to_have_css("filter", re.compile("blur"))
    phone.get_by_role("button", name="Racks are hidden. Show the picture").click()
    expect(phone.locator("video")).to_have_css("filter", "none")


@pytest.mark.parametrize(
    ("browser_of_the_phone", "turn"),
    [
        ("", "Object.defineProperty(screen.orientation, 'angle', {value: 270})"),
        (_IOS_15, "window.orientation = -90"),
    ],
    ids=["today", "ios-15"],
)
def test_each_frame_says_how_the_phone_is_turned(
    new_page, with_cameras, browser_of_the_phone, turn
):
    phone = new_page(browser=with_cameras, **PHONE)
    phone.add_init_script(browser_of_the_phone)
    phone.route("**/page/frames*", lambda route: route.fulfill(json=_QUIET))
    phone.goto("/camera")
    assert next_frame(phone).url.endswith("&angle=0")
    phone.evaluate(turn)
    next_frame(phone)  # it may have been on its way
    assert next_frame(phone).url.endswith("&angle=270")


def test_a_frame_that_is_never_answered_is_given_up(new_page, with_cameras):
    phone = new_page(browser=with_cameras, **PHONE)
    phone.route("**/page/frames*", lambda route: None)
    phone.clock.install()
    with phone.expect_request("**/page/frames*"):
        phone.goto("/camera")
    phone.clock.fast_forward(16_000)
    expect(phone.get_by_role("status")).to_contain_text("not answering")


def test_the_laptop_removes_a_phone(page, new_page):
    page.goto("/phones")
    press(page, "Use phones")
    link = page.locator("#players-code .link").text_content()
    phone = new_page(**PHONE)
    assert phone.request.post(link.replace("/join", "/api/seats"), data={"name": "<b>Bo"}).ok
    press(page, "Remove <b>Bo's phone")
    press(page.locator("dialog"), "Remove")
    expect(page.locator("#players-code .link")).not_to_have_text(link)
    assert phone.goto(link).status == 401
    expect(phone.get_by_text("This game is private")).to_be_visible()


def test_the_laptops_camera_is_chosen_once_and_never_left_running(new_page, with_cameras):
    laptop = new_page(browser=with_cameras, permissions=["camera"])
    laptop.add_init_script(_COUNTING)
    laptop.route("**/page/frames*", lambda route: route.fulfill(json=_QUIET))
    visit(laptop, "/check")

    def choose(*labels):
        for label in ("Menu", *labels):
            press(laptop, label)

    press(laptop, "Menu")
    laptop.get_by_role("button", name="Use a webcam").dblclick()
    press(laptop, "fake_device_1")
    assert "angle" not in next_frame(laptop).url  # a webcam does not turn with the screen
    assert running_on(laptop) == ["fake_device_1"]

    laptop.reload()
    next_frame(laptop)
    laptop.get_by_role("link", name="Scores").click()
    settle(laptop)
    next_frame(laptop)
    assert running_on(laptop) == ["fake_device_1"]
    laptop.go_back()
    choose("Stop the camera")
    assert running_on(laptop) == []
    choose("Use a webcam")
    next_frame(laptop)
    assert running_on(laptop) == ["fake_device_1"]
    choose("Change camera", "fake_device_0")
    next_frame(laptop)
    assert running_on(laptop) == ["fake_device_0"]

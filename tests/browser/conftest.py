import base64

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.running import CHROMIUM_FLAGS, Server, find_chromium
from tests.conftest import need
from training.render import lighting

expect.set_options(timeout=20_000)

# A camera that shows whatever the test puts before it, with a slight shake.
_SCRIPTED_CAMERA = """
const scene = new Image();
window.showToCamera = (source) => { scene.src = source; return scene.decode(); };
navigator.mediaDevices.getUserMedia = async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
  let tick = 0;
  setInterval(() => canvas.getContext("2d").drawImage(scene, tick % 3 - 1, ++tick % 2), 100);
  return (window.cameraStream = canvas.captureStream());
};
"""


@pytest.fixture(scope="package")
def launch():
    program = need(find_chromium(), "Chromium on the PATH, or named in $CHROMIUM")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=program, args=[*CHROMIUM_FLAGS, *flags]
        )


@pytest.fixture(scope="package")
def browser(launch):
    with launch() as chromium:
        yield chromium


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


@pytest.fixture
def new_page(browser, server):
    """Each page is another device. A script error on any of them fails the test."""
    contexts, errors = [], []

    def open_page(*, browser=browser, **options):
        contexts.append(
            browser.new_context(**{"base_url": server.url, "locale": "en-GB", **options})
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error.stack))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def camera(page):
    page.add_init_script(_SCRIPTED_CAMERA)

    def show(picture):
        """Put a picture before the camera."""
        photo = base64.b64encode(lighting.jpeg(picture)).decode()
        page.evaluate("source => showToCamera(source)", f"data:image/jpeg;base64,{photo}")

    return show

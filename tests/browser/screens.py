"""What people do on the page."""

import json
import uuid

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rummyscan.webui.guard import SECRET_COOKIE

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}

# Nothing can be heard in a test, so what is spoken is written down.
EARS = """
window.spoken = [];
speechSynthesis.speak = ({text, lang}) => text && spoken.push(`${lang}: ${text}`);
"""
COUNT_TAPS = """
window.taps = 0;
addEventListener("pointerdown", () => taps++, true);
"""


def start_game(page, players, rules="classic", mode="taps", **settings):
    game = {"key": uuid.uuid4().hex, "players": players, "rules": rules, "settings": settings}
    assert page.request.post("/api/games", data=game | {"mode": mode}).ok


def visit(page, path, rules="classic", **settings):
    assert page.request.put("/api/rules", data={"rules": rules, "settings": settings}).ok
    page.goto(path)
    settle(page)


def join(laptop, new_page, server, name, **options):
    """A phone, at an address that the server does not take for the laptop's."""
    assert laptop.request.put("/api/phones", data={"on": True}).ok
    secret = next(c["value"] for c in laptop.context.cookies() if c["name"] == SECRET_COOKIE)
    phone = new_page(base_url=server.phones_url, **PHONE, **options)
    phone.goto(f"/join?secret={secret}")
    settle(phone)
    phone.get_by_label("Your name").fill(name)
    phone.keyboard.press("Enter")
    phone.wait_for_url("**/play")
    return phone


def settle(page):
    """Wait until the page takes taps, and every one so far has been answered."""
    page.wait_for_selector("#screen:not([inert], [aria-busy=true])", state="attached")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()
    settle(getattr(scope, "page", scope))


def press_picture(page, picture, where="main"):
    page.locator(f"{where} button:has([data-picture={picture}])").first.click()
    settle(page)


def upload(scope, path):
    settle(scope.page)
    scope.locator("input[type=file]").first.set_input_files(path)


def type_tiles(page, where, text):
    press_picture(page, "type", where)
    page.locator("dialog textarea").fill(text)
    page.locator("dialog .primary").click()
    expect(page.locator("dialog")).to_have_count(0)


def pick(page, code):
    page.locator(f"dialog [data-tile={code}]").last.click()
    settle(page)


def the_round(page):
    return page.request.get("/api/round").json()


def tap(page, command, **fields):
    """Send a command from this device, as if from another of its tabs."""
    sent = {"do": command, "revision": the_round(page)["revision"], **fields}
    request = {"address": "/check", "tab": {}, "key": uuid.uuid4().hex, "tap": sent}
    assert page.request.post("/page/screen", data=json.dumps(request)).ok


def heard(page, words):
    page.wait_for_function("words => spoken.some(said => said.includes(words))", arg=words)


def expect_tiles(scope, codes):
    tiles = scope.locator(".felt [data-tile]")
    expect(tiles).to_have_count(len(codes.split()))
    assert tiles.evaluate_all("tiles => tiles.map(tile => tile.dataset.tile)") == codes.split()


def is_in_view(locator):
    """Whether all of it can be seen without scrolling."""
    return locator.evaluate("it => it.getBoundingClientRect().bottom + scrollY <= innerHeight")


def audit(page):
    settle(page)
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], each["nodes"][0]["html"]) for each in serious], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

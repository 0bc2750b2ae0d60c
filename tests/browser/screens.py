"""What people do on the set-up, the table's screen and the player's."""

import uuid

from playwright.sync_api import expect

from rummyscan.webui.guard import SECRET_COOKIE

SMALL_PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}

# Nothing can be heard in a test, so what is spoken is written down.
EARS = """
window.spoken = [];
speechSynthesis.speak = ({text, lang}) => text && spoken.push(`${lang}: ${text}`);
"""


def start_game(page, players, rules="classic", **settings):
    game = {"key": uuid.uuid4().hex, "players": players, "rules": rules, "settings": settings}
    assert page.request.post("/api/games", data=game).ok


def join(laptop, new_page, server, name=None, **options):
    """A phone, at an address that the server does not take for the laptop's."""
    assert laptop.request.put("/api/phones", data={"on": True}).ok
    secret = next(c["value"] for c in laptop.context.cookies() if c["name"] == SECRET_COOKIE)
    phone = new_page(base_url=server.phones_url, **SMALL_PHONE, **options)
    phone.goto(f"/join?secret={secret}")
    if name:
        phone.locator("#join input").fill(name)
        phone.locator("#join > .primary").click()
        phone.wait_for_url("**/play")
    return phone


def _fill_in(page, text):
    page.locator("dialog textarea").fill(text)
    page.locator("dialog .primary").click()
    expect(page.locator("dialog")).to_have_count(0)


def type_table(page, text):
    if page.locator(".table-screen").count():
        page.locator("[data-picture=more]").click()
        page.locator("dialog .buttons button").first.click()
    else:
        page.locator("#table [data-picture=type]").click()
    _fill_in(page, text)
    expect(page.locator("#table .felt[aria-busy=true]")).to_have_count(0)


def type_rack(page, text):
    page.locator(":is(#rack, #action) [data-picture=type]").filter(visible=True).first.click()
    _fill_in(page, text)
    expect(page.locator("#rack .felt .tile").first).to_be_visible()
    expect(page.locator("#rack [aria-busy=true]")).to_have_count(0)


def pick(page, code):
    page.locator(f"dialog [data-tile={code}]").last.click()


def the_round(page):
    return page.request.get("/api/round").json()


def tap(page, command, **fields):
    """Send a command as this device's screen would."""
    body = {"do": command, "revision": the_round(page)["revision"], **fields}
    assert page.request.post("/page/command", data=body).ok


def agree(page):
    """Take the first way in which a repair could be made."""
    page.locator("dialog .way").first.click()
    expect(page.locator("dialog")).to_have_count(0)


def heard(page, words):
    page.wait_for_function("words => spoken.some(said => said.includes(words))", arg=words)


def is_in_view(locator):
    """Whether all of it can be seen without scrolling."""
    return locator.evaluate("it => it.getBoundingClientRect().bottom + scrollY <= innerHeight")

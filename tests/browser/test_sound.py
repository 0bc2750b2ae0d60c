"""The table's screen stays awake and is heard, in a browser that wants a tap for both."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import EARS, LAPTOP, heard, press, start_game, the_round

# Safari's ways. Playwright's own calls count as taps in Chromium, so its refusals cannot be used.
_SAFARI = """
const inATap = () => window.event?.type === "click";
window.locks = [];
window.notes = 0;
navigator.wakeLock.request = async () => {
  if (!inATap()) throw new DOMException("", "NotAllowedError");
  locks.push({ released: false });
  return locks.at(-1);
};
window.AudioContext = class extends AudioContext {
  state = "suspended";
  constructor() { super(); window.audio = this; }
  async resume() { if (inATap()) this.become("running"); }
  become(state) { this.state = state; this.dispatchEvent(new Event("statechange")); }
};
OscillatorNode.prototype.start = () => notes++;
OscillatorNode.prototype.stop = () => {};
"""
_CHROME = """
window.locks = [];
navigator.wakeLock.request = async () => (locks[locks.length] = { released: false });
Object.defineProperty(AudioContext.prototype, "state", { value: "running" });
"""


def table_screen(new_page, ways):
    page = new_page(**LAPTOP)
    page.add_init_script(EARS + ways)
    start_game(page, ["Ann", "Bo"], "kids")
    page.goto("/check")
    expect(page.locator("#whose-turn")).to_contain_text("Ann")
    return page


def lay(page, table):
    turn = {"revision": the_round(page)["revision"], "table": table}
    assert page.request.post("/api/round/turns", data=turn).ok


def test_one_tap_brings_the_missed_call_the_chimes_and_the_wake_lock(new_page):
    page = table_screen(new_page, _SAFARI)
    lay(page, "r1-3")
    heard(page, "Bo, your turn.")
    page.evaluate("spoken.length = 0")
    press(page, "Tap for sound")
    heard(page, "Bo, your turn.")
    expect(page.locator("#tap-prompt")).to_be_hidden()
    assert page.evaluate("[audio.state, locks.length, notes]") == ["running", 1, 0]
    lay(page, "r1-3 | b1-3")
    page.wait_for_function("() => notes")

    page.evaluate("audio.become('interrupted'); locks[0].released = true")  # as a call does
    expect(page.get_by_role("button", name="Tap for sound")).to_be_visible()
    page.locator("#whose-turn").click()
    expect(page.locator("#tap-prompt")).to_be_hidden()
    assert page.evaluate("[audio.state, locks.length]") == ["running", 2]


def test_a_muted_screen_still_asks_for_the_tap_that_keeps_it_on(new_page):
    page = table_screen(
        new_page, _SAFARI + "localStorage['rummyscan:device'] = JSON.stringify({muted: true})"
    )
    press(page, "Tap to keep the screen on")
    expect(page.locator("#tap-prompt")).to_be_hidden()
    assert page.evaluate("locks.length") == 1


def test_a_browser_that_needs_no_tap_is_asked_for_none(new_page):
    page = table_screen(new_page, _CHROME)
    expect(page.locator("#tap-prompt")).not_to_be_empty()  # so it has been decided
    expect(page.locator("#tap-prompt")).to_be_hidden()
    assert page.evaluate("locks.length") == 1


def voice(name, lang, address="", *, default=False, local=True):
    return {
        "name": name,
        "lang": lang,
        "voiceURI": address,
        "default": default,
        "localService": local,
    }


@pytest.mark.parametrize(
    ("language", "voices"),
    [
        (  # Safari calls every voice the default
            "en",
            [
                voice("Mamie", "en-GB", "com.apple.eloquence.en-GB.Grandma", default=True),
                voice("Bulles", "en-GB", "com.apple.speech.synthesis.voice.Bubbles", default=True),
                voice("Samantha", "en-US", default=True),
                voice("Wanted", "en-GB", default=True),
            ],
        ),
        ("en", [voice("Daniel", "en-GB"), voice("Wanted", "en-AU", default=True)]),
        ("en", [voice("Google", "en-GB", local=False), voice("Wanted", "en_IN")]),
        (
            "fr",
            [
                voice("Eddy (French (France))", "fr-FR"),
                voice("Daniel", "en-GB", default=True),
                voice("Amélie", "fr-CA"),
                voice("Wanted", "fr-FR"),
            ],
        ),
    ],
)
def test_the_voice_is_a_plain_one_then_the_systems_then_of_the_users_region(page, language, voices):
    page.goto("/scores")
    choose = """async ([language, voices]) => {
      speechSynthesis.getVoices = () => voices;
      return (await import("/static/lib/voices.js")).voiceFor(language).name;
    }"""
    assert page.evaluate(choose, [language, voices]) == "Wanted"

import pytest
from playwright.sync_api import expect

from rummyscan.solver.game.notation import parse_tiles
from tests.browser.screens import (
    EARS,
    LAPTOP,
    expect_tiles,
    heard,
    join,
    pick,
    press,
    press_picture,
    settle,
    start_game,
    tap,
    the_round,
    upload,
)
from training.render import tables

# What is cut off: by the window, by a box that scrolls, or by being too wide for its own.
_CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((it) => {
  if (it.closest("svg, .unseen, .bare") || !it.offsetParent) return false;
  const { bottom, right } = it.getBoundingClientRect();
  const scrolls = getComputedStyle(it).overflowY !== "visible";
  const spills = scrolls && (it.scrollHeight > it.clientHeight || it.scrollWidth > it.clientWidth);
  return spills || bottom > innerHeight || right > innerWidth;
}).map((it) => it.outerHTML.slice(0, 80))"""


def holding(page, what):
    """Keep back every request that holds these bytes, in the list that is given."""
    held = []

    def hold(route):
        held.append(route) if what in route.request.post_data_buffer else route.continue_()

    page.route("**/page/screen", hold)
    return held


def test_double_taps_slow_photos_and_a_misread_tile(page, photo_of):
    start_game(page, ["Ann", "Bo", "Cy"], timer=0)
    page.goto("/check")
    now = page.locator("#now")
    press(page, "Done")
    expect(now).to_contain_text("Did you draw, Ann?")

    held = holding(page, b'"do":"photo"')
    upload(page.locator("#actions"), photo_of("r10-12"))
    for _ in range(2):
        page.keyboard.press("Space")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(now).to_contain_text("Well played, Ann!")
    page.keyboard.press("Space")
    page.get_by_role("button", name="I drew").dblclick(delay=80)
    expect(page.locator("#whose-turn")).to_have_text("Cy's turn")
    press(page, "Undo")
    expect(page.locator("#whose-turn")).to_have_text("Bo's turn")

    tap(page, "table", table="r10-12 | b11 b12 k13"), tap(page, "done")
    expect(page.locator("#penalty .tile")).to_have_count(3)
    page.locator("#table [data-tile=k13]").click()
    pick(page, "b13")
    expect(now).to_contain_text("Nice one, Bo!")
    assert the_round(page)["tiles"] == [11, 11, 14]


def test_with_photos_time_running_out_waits_to_hear_what_was_laid(page):
    page.add_init_script(EARS)
    start_game(page, ["Ann", "Bo"], timer=1)
    page.goto("/check")
    press(page, "I drew")
    heard(page, "Bo, your turn.")
    heard(page, "Time is up.")
    expect(page.locator(".clock")).to_contain_text("0:00")
    press(page, "Nothing laid")
    heard(page, "Bo ran out of time.")
    assert the_round(page)["tiles"] == [14, 15]


def test_whose_tiles_are_asked_about_and_shared_out_from_a_phone(page, new_page, server):
    start_game(page, ["Ann", "Bo"], "kids")
    ann = join(page, new_page, server, "Ann")
    page.goto("/check")
    tap(page, "table", table="r1-3"), tap(page, "done")
    expect(ann.locator("#whose-turn")).to_contain_text("Bo's turn")
    press(ann, "It is my turn")
    ann.locator("dialog .way").first.click()
    settle(ann)
    tap(page, "table", table="r1-4 | b1-3")
    expect(page.locator("#whose-turn")).to_have_text("Who laid these tiles?")
    ann.locator("#now [data-tile=r4]").tap()
    ann.locator("#now").get_by_role("button", name="Bo").dblclick()
    press(ann, "Done")
    expect(page.locator("#seats .count")).to_have_text(["5", "6"])


def test_a_stalled_tap_frees_the_buttons_and_an_error_goes_once_it_is_untrue(
    page, new_page, server
):
    start_game(page, ["Ann", "Bo"], "kids")
    phone = join(page, new_page, server, "Ann")
    held = holding(phone, b'"do":"drew"')
    phone.get_by_role("button", name="I drew").click()
    phone.wait_for_timeout(2100)
    press(phone, "Menu")
    assert len(held) == 1
    press(phone, "Close")

    tap(page, "table", table="r1-3")
    expect_tiles(phone.locator("#table"), "r1 r2 r3")
    phone.context.set_offline(True)
    expect(phone.locator("#connection")).to_have_text("Not connected")
    press(phone, "Done")
    expect(phone.locator("#problem")).to_contain_text("not answering")
    tap(page, "table", table="r1-4")
    phone.context.set_offline(False)
    expect_tiles(phone.locator("#table"), "r1 r2 r3 r4")
    expect(phone.locator("#connection:visible, #problem:visible")).to_have_count(0)


def test_a_tap_whose_answer_is_lost_is_sent_again_and_counts_once(page):
    lost = []

    def lose_one_answer(route):
        if lost or b'"do":"drew"' not in route.request.post_data_buffer:
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    start_game(page, ["Ann", "Bo"])
    page.route("**/page/screen", lose_one_answer)
    page.goto("/check")
    press(page, "I drew")
    expect(page.locator("#problem")).to_be_hidden()
    assert lost and the_round(page)["turns"] == 1


def test_a_child_holds_a_rack_up_to_the_laptops_own_camera(new_page, camera, page):
    page.add_init_script(EARS)
    start_game(page, ["Léa", "Tom"], "kids", dealt=5)
    page.goto("/check?language=fr")
    camera(tables.rack_photo(parse_tiles("y6 b2 r7 r8 r9")).picture)
    press_picture(page, "hint")
    heard(page, "fr: Montre ton support à la caméra.")
    heard(page, "Oui, tu peux")
    page.wait_for_function("() => !cameraStream.active")
    press_picture(page, "hint")
    heard(page, "Regarde ton jeton")
    assert "y6" not in page.content()


@pytest.mark.parametrize("language", ["fr", "it"])
def test_nothing_is_cut_off_with_six_long_names(new_page, language):
    page = new_page(locale=language, **LAPTOP)
    names = [f"Marie-Christine de La Rochefoucauld {letter}" for letter in "ABCDEF"]
    start_game(page, names, "rummikub-xp")
    page.goto("/check")
    sets = " | ".join(f"{ink}{first}-{first + 3}" for ink in "rbky" for first in (1, 5, 9, 2, 6))
    for commands, shown in [
        ([], "#now small"),
        (
            [
                ("take-up", {"table": sets}),
                ("table", {"table": f"{sets} | r1 r3 r9 | k1 k1 b2 y9"}),
            ],
            "#table .row",
        ),
        ([("done", {})], "#penalty"),
        ([("table", {"table": f"{sets} | r1 r3 r9 | k1 k1 b2 y9"}), ("done", {})], "#now form"),
    ]:
        for command, fields in commands:
            tap(page, command, **fields)
        expect(page.locator(shown).first).to_be_visible()
        settle(page)
        assert page.evaluate(_CUT_OFF) == []
    expect(page.locator("#seats .who")).to_have_text(names)

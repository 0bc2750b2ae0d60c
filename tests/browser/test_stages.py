from playwright.sync_api import expect

from tests.browser.conftest import press, upload
from tests.browser.screens import SMALL_PHONE, start_game, tap, type_rack, type_table


def seated(page, table, rules="rummikub"):
    """Ann is to play, on a table that everyone has opened."""
    start_game(page, ["Ann", "Bo"], rules, timer=0)
    page.goto("/play")
    page.get_by_role("button", name="Ann").click()
    tap(page, "take-up", table=table)


def test_stages_point_at_the_photo_and_tick_off_as_sets_appear(new_page, photo_of):
    page, table = new_page(**SMALL_PHONE), "r1-3 | b1-3 | k1-3"
    seated(page, table)
    type_rack(page, "y1 y2 k9")
    stages = page.locator(".stages")
    expect(stages.locator(".idea")).to_have_text("Turn these 3 runs into groups.")
    expect(stages.locator(".scene .arrow")).to_have_count(4)

    upload(page.locator("#table"), photo_of(table))
    press(stages.locator(":scope:has(.stage-photo)"), "Next →")
    ghosts = stages.locator(".stage-photo .ghost")
    assert {ghost.get_attribute("data-tile") for ghost in ghosts.all()} == {"r2", "b2", "k2", "y2"}
    expect(stages.locator(".stage-photo .lifted")).to_have_count(3)
    expect(stages.locator(".stage-photo .gone")).to_have_count(3)

    type_table(page, "r1 b1 k1 y1 | r2 b2 k2 y2 | r3 | b3 | k3")
    expect(stages.locator(".ticked")).to_have_count(2)
    expect(stages.locator(".stepper")).to_contain_text("3 / 3")


def test_a_play_is_drawn_on_the_live_picture_or_held_back_to_win(new_page, photo_of):
    page, photo = new_page(**SMALL_PHONE), photo_of("r3-5")
    seen = page.request.post("/api/scan", data=photo.read_bytes()).json()
    rows = {"size": seen["size"], "sets": [[seen["tiles"][i] for i in seen["sets"][0]]]}
    page.route("**/page/picture.json?*", lambda route: route.fulfill(json=rows))
    page.route("**/page/picture.jpg", lambda route: route.fulfill(path=photo))
    # Every screen is told that a camera is watching.
    page.add_init_script(
        """const parse = Response.prototype.json;
        Response.prototype.json = async function () {
          const answer = await parse.call(this);
          return "watched" in answer ? {...answer, watched: true} : answer;
        };"""
    )
    seated(page, "r3-5")
    type_rack(page, "r6 k9")
    ghost = page.locator(".stage-photo .ghost text")
    expect(ghost).to_have_text("6")
    assert float(ghost.get_attribute("x")) > max(x for x, _ in rows["sets"][0][-1]["corners"])

    press(page, "To win")
    expect(page.locator("#notes")).to_contain_text("laying now would help Bo")
    expect(page.locator("#action .primary")).to_have_text("I drew")

from playwright.sync_api import expect

from tests.browser.conftest import expect_rows, press, type_tiles, upload, visit
from tests.browser.screens import EARS, agree, heard, join, pick, start_game, the_round, type_table


def test_double_taps_slow_photos_mistakes_and_whose_tiles(page, photo_of):
    start_game(page, ["Ann", "Bo", "Cy"], timer=0)
    page.goto("/check")
    verdict = page.locator("#verdict")
    press(page, "Done")
    expect(verdict).to_contain_text("Did you draw, Ann?")

    held = []
    page.route("**/page/table/photo*", lambda route: held.append(route))
    upload(page.locator("#tools"), photo_of("r10-12"))
    for _ in range(2):
        page.keyboard.press("Space")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(verdict).to_contain_text("Well played, Ann!")
    page.keyboard.press("Space")
    page.get_by_role("button", name="I drew").dblclick(delay=80)
    expect(page.locator("#whose-turn")).to_have_text("Cy's turn")
    press(page, "Undo")
    expect(page.locator("#whose-turn")).to_have_text("Bo's turn")

    page = page.context.new_page()
    page.goto("/check")
    verdict = page.locator("#verdict")
    type_table(page, "r10-12 | k1-3")
    press(page, "I drew")
    expect(page.locator("dialog")).to_contain_text("There are new tiles on the table.")
    press(page, "Cancel")
    press(page, "Done")
    expect(verdict).to_contain_text("Your first play makes 6 points")
    press(page, "Put it back")
    expect(page.locator("dialog")).to_contain_text("back to the rack")
    press(page, "Close")
    expect(page.locator("#penalty .tile")).to_have_count(3)
    assert (the_round(page)["tiles"], the_round(page)["current"]) == ([11, 17, 14], 2)

    press(page, "Correct")
    press(page, "Bo made a wrong move.")
    press(page.locator("dialog").last, "Cy")
    expect(page.locator(".way").first).to_contain_text("Cy's tiles: 14 → 17.")
    agree(page)
    expect(verdict).to_contain_text("Not quite, Cy.")
    assert the_round(page)["tiles"] == [11, 14, 17]

    type_table(page, "r10-12 | b4 b5 k6")
    press(page, "Done")
    expect(verdict).to_contain_text("Not quite, Ann.")
    page.locator("#table [data-tile=k6]:not(.ghost)").click()
    pick(page, "b6")
    expect(verdict).to_contain_text("Well played, Ann!")
    assert the_round(page)["tiles"] == [8, 14, 17]


def test_with_photos_time_running_out_waits_to_hear_what_was_laid(page):
    page.add_init_script(EARS)
    start_game(page, ["Ann", "Bo"], timer=2)
    page.goto("/check")
    press(page, "I drew")
    heard(page, "Bo, your turn.")
    heard(page, "Time is up.")
    press(page, "Nothing laid")
    expect(page.locator("#history")).to_contain_text("Bo ran out of time.")
    expect(page.locator("#verdict")).to_contain_text("Time is up.")
    type_table(page, "r10-12")
    press(page, "Done")
    expect(page.locator("#history")).to_contain_text("Ann laid 3 tiles.")
    assert the_round(page)["tiles"] == [11, 15]


def test_with_no_set_up_each_table_gets_a_verdict_of_its_own(page, new_page, photo_of):
    def with_a_doubt(route):
        scan = route.fetch().json()
        route.fulfill(json=scan | {"unsure": [{"row": 0, "index": 2, "others": ["r3"]}]})

    visit(page, "/check", "classic")
    answer, other = page.locator("#now"), new_page()
    other.goto("/check")
    page.route("**/page/quick/photo*", with_a_doubt, times=1)
    upload(answer, photo_of("r1 r2 y3"))
    expect(answer).to_contain_text("I need to ask")
    press(page, "It is: red 3")
    expect(answer).to_contain_text("Every row is a set.")
    type_table(page, "b7 y7 k7 | b1 b2 b4")
    expect(page.locator("#table .ghost")).to_have_attribute("data-tile", "b3")
    type_table(page, "b7 y7 k7")
    page.reload()
    expect(answer).to_contain_text("Every row is a set.")
    expect(answer).to_contain_text("Rules: Classic Rummy")
    press(page, "Hint")
    type_tiles(answer, "r7 k1")
    press(page, "Tell me more")
    expect(answer).to_contain_text("Look at your red 7.")
    expect(other.locator("#table .tile")).to_have_count(0)
    start_game(other, ["Ann", "Bo"])
    expect(page.locator("#whose-turn")).to_have_text("Ann's turn")


def test_slips_are_asked_about_and_repaired_from_any_screen(page, new_page, server):
    start_game(page, ["Ann", "Bo"], "kids", mistake_penalty=2)
    ann, counts = join(page, new_page, server, "Ann"), page.locator("#seats .count")
    page.goto("/check")
    type_table(page, "r1-3")
    press(page, "Done")
    press(ann, "It is my turn")
    agree(ann)
    type_table(ann, "r1-4 | b1-3")
    expect(page.locator("#verdict")).to_contain_text("Who laid these tiles?")
    ann.locator("#verdict [data-tile=r4]").tap()
    ann.locator("#verdict").get_by_role("button", name="Bo").dblclick()
    press(ann, "Done")
    expect(counts).to_have_text(["5", "6"])

    type_table(page, "r1-4 | b1-3 | y1 y2")
    press(page, "Done")
    press(page, "I drew")
    page.get_by_role("button", name="Bo, for the penalty").click()
    expect(page.locator("#whose-turn")).to_contain_text("Ann's turn")
    expect(counts).to_have_text(["5", "8"])

    for typed in ("", "0"):
        press(page, "Correct")
        page.get_by_label("Bo's tiles").fill(typed)
        press(page, "Save")
        agree(page)
        expect(counts.last).to_have_text("?")
    expect(ann.locator("#verdict")).to_contain_text("Is Bo out?")
    press(ann, "Yes")
    expect(page.locator("#tally")).to_contain_text("Bo wins")


def test_a_phone_that_loses_the_wi_fi_says_so_and_catches_up(page, new_page, server, photo_of):
    start_game(page, ["Ann", "Bo"], "kids")
    phone = join(page, new_page, server)
    press(phone, "Bo")
    phone.wait_for_url("**/play")
    page.goto("/check")
    upload(phone.locator("#table"), photo_of("r1 b7 y2 y9 r4 b5", rack=True))
    press(phone, "It is my rack")
    expect(phone.locator("#rack .felt .tile")).to_have_count(6)
    expect(page.locator("#table .tile")).to_have_count(0)

    type_table(page, "r1-3")
    expect_rows(phone.locator("#table"), "r1 r2 r3")
    phone.context.set_offline(True)
    expect(phone.locator("#connection")).to_have_text("Not connected")
    phone.locator("#table [data-tile=r3]").click()
    pick(phone, "y3")
    expect(phone.locator("#problem")).to_contain_text("not answering")
    expect_rows(phone.locator("#table"), "r1 r2 r3")
    type_table(page, "r1-4")
    phone.context.set_offline(False)
    expect_rows(phone.locator("#table"), "r1 r2 r3 r4")
    expect(phone.locator("#connection")).to_be_hidden()


def test_old_names_can_be_dropped(page):
    start_game(page, ["Ann", "Bo", "Cy", "Di"])
    page.goto("/start")
    page.locator("[name=rules][value=kids-mini]").check()
    press(page, "Start")
    expect(page.locator("#problem")).to_contain_text("2 to 3 players")
    for _ in range(2):
        page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Play earlier").last.click()
    press(page, "Start")
    page.wait_for_url("**/check")
    assert the_round(page)["players"] == ["Di", "Cy"]


def test_one_stray_tap_neither_ends_a_round_nor_puts_a_game_away(page):
    start_game(page, ["Ann", "Bo"])
    assert page.request.post("/api/round/turns", data=the_round(page) | {"table": "r10-12"}).ok
    before = the_round(page)
    for path, name in [("/scores", "Nobody"), ("/game", "Gin")]:
        page.goto(path)
        page.get_by_role("button", name=name).click()
        press(page.locator("dialog"), "Cancel")
    assert the_round(page) == before


def test_stopping_the_round_warns_that_it_shows_every_rack(page):
    start_game(page, ["Ann", "Bo"])
    page.goto("/check")
    expect(page.locator("#whose-turn")).to_contain_text("Ann")
    press(page, "More")
    press(page, "Stop the round")
    expect(page.locator("dialog")).to_contain_text("That shows every rack.")
    press(page, "Stop the round")
    expect(page.locator("#whose-turn")).to_have_text("The round is over")

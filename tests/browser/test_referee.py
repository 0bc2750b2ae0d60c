from playwright.sync_api import expect

from tests.browser.conftest import expect_rows, press, start_webcam, type_tiles, upload, visit
from tests.browser.test_scores import give_rack, new_game, start_round
from tests.games import kids_table
from training import tables


def test_a_childrens_game_before_the_camera(page, camera):
    visit(page, "/check", "kids")
    status, turn = page.locator("#quiet-status"), page.locator("#whose-turn")
    verdict, now = page.locator("#verdict"), page.locator("#after")
    page.evaluate("""() => {
      window.alarms = 0;
      new MutationObserver((changes) => changes.forEach((change) => change.addedNodes.forEach(
        (node) => (alarms += node.matches?.(".illegal") || 0),
      ))).observe(document.getElementById("verdict"), { childList: true });
    }""")
    camera(kids_table(""))
    start_webcam(page)
    expect(status).to_have_text("All sets")

    # The first player opens with two sets, and pauses between them.
    camera(kids_table("r8 b8 y8"), frames=10)
    camera(kids_table("r8 b8 y8 | g1-7"))
    expect_rows(now, "r8 b8 y8 | g1 g2 g3 g4 g5 g6 g7")
    expect(turn).to_contain_text("Player 1")
    page.keyboard.press("Space")
    expect(verdict).to_contain_text("Well played, Player 1!")

    # A hand passes over the table and lingers, and the second player draws.
    for x in (300, 330, 900):
        camera(kids_table("r8 b8 y8 | g1-7", hand=(x, 120)), frames=6)
        expect_rows(now, "r8 b8 y8 | g1 g2 g3 g4 g5 g6 g7")
    camera(kids_table("r8 b8 y8 | g1-7"))
    press(page, "I drew")
    expect(turn).to_contain_text("Player 1")

    # The first player stalls for long in mid-rearrangement, then finishes.
    camera(kids_table("r8 b8 y8 | g1-3 | g5-7 | g4 r4"), frames=35)
    expect(status).to_have_text("Not finished yet")
    camera(kids_table("r8 b8 y8 | g1-3 | g5-7 | g4 r4 b4"))
    expect(status).to_have_text("All sets")
    page.keyboard.press("Space")
    expect(turn).to_contain_text("Player 2")
    assert page.evaluate("alarms") == 0

    # The second player lays a run with a gap.
    legal = "r8 b8 y8 | g1 g2 g3 | g5 g6 g7 | g4 r4 b4"
    camera(kids_table(f"{legal} | y2 y3 y5"))
    expect(status).to_have_text("Not finished yet")
    press(page, "Done")
    expect(verdict).to_contain_text("This run jumps from 3 to 5. It needs a yellow 4.")
    expect(now.locator(".ring")).to_have_count(1)
    expect(turn).to_contain_text("Player 2")
    expect_rows(page.locator("#before"), legal)
    press(page, "Put it back")
    expect(verdict).to_contain_text("Take yellow 2, yellow 3 and yellow 5 back to the rack.")
    camera(kids_table(legal))
    expect(verdict.locator(".ticked")).to_have_count(1)
    assert page.evaluate("alarms") == 1


def test_before_and_after_photos_with_the_sheets_penalty(page, photo_of):
    visit(page, "/check")
    upload(page.locator("#before"), photo_of("r3-5 | k9 b9 y9"))
    upload(page.locator("#after"), photo_of("r3-5 r7 | k9 b9 y9"))
    expect(page.locator("#quiet-status")).to_have_text("Not finished yet")
    expect(page.locator("#before .felt .tile")).to_have_count(6)
    press(page, "Done")
    expect(page.locator("#verdict .fault")).to_have_text(
        ["This run jumps from 5 to 7. It needs a red 6."]
    )
    expect(page.locator("#penalty .tile")).to_have_count(3)
    press(page, "Show the smallest fix")
    expect(page.locator("#verdict")).to_contain_text("Take red 7 back")


def test_who_has_opened_changes_in_one_tap(page):
    visit(page, "/check")
    type_tiles(page.locator("#before"), "r3-5")
    type_tiles(page.locator("#after"), "r3-6")
    press(page, "Player 1: opened")
    press(page, "Done")
    expect(page.locator("#verdict")).to_contain_text("First lay a new set")
    press(page, "Player 2")
    press(page, "Done")
    expect(page.locator("#verdict")).to_contain_text("Well played, Player 2!")


def test_a_double_tap_does_not_reach_the_next_players_turn(page):
    visit(page, "/check")
    type_tiles(page.locator("#before"), "r3-5")
    type_tiles(page.locator("#after"), "r3-6")
    page.locator("#done").click()
    expect(page.locator("#verdict")).to_contain_text("Well played, Player 1!")
    box = page.locator("#done").bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.locator("#drew").dblclick()
    expect(page.locator("#verdict")).to_have_text("Player 2 drew a tile.")
    expect(page.locator("#whose-turn")).to_contain_text("Player 1")


def test_a_draw_before_any_table_leaves_nobody_unopened(page):
    visit(page, "/check")
    press(page, "I drew")
    type_tiles(page.locator("#after"), "r10-12")
    expect(page.get_by_role("button", name="Player 2: opened")).to_be_visible()
    press(page, "Done")
    expect(page.locator("#verdict")).to_contain_text("Every row is a set")
    type_tiles(page.locator("#after"), "r10-13")
    page.reload()
    press(page, "Done")
    expect(page.locator("#verdict")).to_contain_text("Well played, Player 2!")


def test_a_scored_round_is_no_measure_for_the_next(page, new_page):
    new_game(page, ["Ann", "Bo"])
    scores = new_page()
    scores.goto(page.url)
    page.goto("/check")
    type_tiles(page.locator("#before"), "r3-5")
    start_round(scores, "Ann")
    give_rack(scores, "Bo", "r4")
    press(scores, "Save the round")
    expect(page.locator("#before .tile")).to_have_count(0)
    type_tiles(page.locator("#after"), "b10-12")
    press(page, "Done")
    expect(page.locator(".verdict.legal")).to_be_visible()


def test_last_rounds_tiles_are_forgotten_once_the_camera_sees_them_cleared(page, camera):
    visit(page, "/check", "kids")
    camera(kids_table("r2-5"))
    start_webcam(page)
    expect_rows(page.locator("#before"), "r2 r3 r4 r5")
    camera(kids_table(""))
    expect(page.get_by_role("button", name="Player 2: not opened")).to_be_visible()
    camera(kids_table("b1-3"))
    expect_rows(page.locator("#after"), "b1 b2 b3")
    press(page, "Done")
    expect(page.locator("#verdict")).to_contain_text("Well played")


def test_the_timer_gives_the_verdict_and_stops_when_nobody_plays(page, camera):
    visit(page, "/check", colours="rbgy", timer=1)
    verdicts = []
    page.on("request", lambda request: "/api/check" in request.url and verdicts.append(request))
    camera(kids_table("r3-5"))
    start_webcam(page)
    expect(page.locator("#verdict")).to_contain_text("draw 1 tile")
    expect(page.locator("#clock")).to_have_text("Start the timer")
    expect(page.locator("#whose-turn")).to_contain_text("Player 1")
    assert len(verdicts) == 2
    camera(kids_table("r3-6"))
    expect_rows(page.locator("#after"), "r3 r4 r5 r6")
    press(page, "I drew")
    expect(page.locator("#problem")).to_contain_text("The table has changed")
    press(page, "Start the timer")
    expect(page.locator("#verdict")).to_contain_text("Well played, Player 1!")


def test_a_doubt_in_an_accepted_table_is_asked_about_on_the_next_turn(page, photo_of):
    photo = photo_of("r3-5 | k10 b10 r10")
    visit(page, "/check")
    scan = page.request.post("/api/scan", data=photo.read_bytes()).json()
    next(t for t in scan["tiles"] if t["tile"] == "r10").update(unsure=True, others=["y10"])
    page.route("**/api/scan*", lambda route: route.fulfill(json=scan))
    type_tiles(page.locator("#before"), "r3-5")
    upload(page.locator("#after"), photo)
    expect(page.locator("#quiet-status")).to_have_text("All sets")
    press(page, "Done")
    expect(page.locator("#verdict")).to_contain_text("Well played, Player 1!")
    type_tiles(page.locator("#after"), "r3-6 | k10 b10 y10")
    press(page, "Done")
    press(page.locator("#verdict"), "It is: yellow 10")
    expect(page.locator("#verdict")).to_contain_text("Well played, Player 2!")


def test_a_rack_given_for_a_hint_is_face_down_and_leaves_with_its_player(page):
    visit(page, "/check")
    page.locator("#help summary").click()
    type_tiles(page.locator("#rack"), "r6 k1")
    expect(page.locator("#rack .face-down")).to_have_count(2)
    press(page, "Player 2")
    expect(page.locator("#rack .tile, .hint")).to_have_count(0)


def test_with_no_last_table_put_it_back_restores_sets(page):
    visit(page, "/check")
    type_tiles(page.locator("#after"), "r3 r4 | r5 k9 b9 y9 | b1")
    press(page, "Put it back")
    expect_rows(page.locator("#verdict"), "r3 r4 r5 | k9 b9 y9")
    expect(page.locator("#verdict")).to_contain_text("These fit nowhere: blue 1.")


def test_hints_come_one_rung_at_a_time_and_are_read_aloud_in_the_language(new_page, photo_of):
    page = new_page(locale="fr-FR")
    visit(page, "/check", "kids")
    page.evaluate(
        "() => { speechSynthesis.speak = ({ lang, text }) => (window.heard = [lang, text]) }"
    )
    box = tables.plain_box("rbgy")
    upload(page.locator("#before"), photo_of("r3-5 | g9 b9 y9", box=box))
    expect(page.locator("#before .felt .tile")).to_have_count(6)
    page.locator("#help summary").click()
    upload(page.locator("#rack"), photo_of("r6 g1 b7", rack=True, box=box))
    expect(page.locator(".hint")).to_have_count(1)
    expect(page.locator("#rack [data-tile]")).to_have_count(0)
    page.locator("#hints .primary").click()
    expect(page.locator(".hint").last).to_contain_text("6 rouge")
    page.locator("#hints button").last.click()
    assert page.evaluate("heard") == ["fr", page.locator(".hint").last.text_content()]

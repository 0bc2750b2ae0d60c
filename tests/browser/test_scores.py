import json

from playwright.sync_api import expect

from rummyscan.solver.game.notation import parse_table
from tests.browser.screens import (
    COUNT_TAPS,
    PHONE,
    audit,
    press,
    settle,
    start_game,
    tap,
    upload,
    visit,
)
from training.render import stage, tables


def expect_totals(page, *totals):
    expect(page.locator("tfoot td")).to_have_text([str(n).replace("-", "−") for n in totals])


def give(page, name, text):
    page.get_by_label(f"{name}'s rack").fill(text)
    page.keyboard.press("Enter")


def test_real_racks_are_added_up_with_no_set_up(page, shared):
    demo, values = shared / "photos/test/demo", []
    labels = json.loads((demo / "labels.json").read_text())
    visit(page, "/scores")
    press(page, "Add a rack")
    for seat, photo in [(1, "rack-1.jpg"), (2, "rack-2.jpg")]:
        tiles = [tile["tile"] for tile in labels[photo]["tiles"]]
        values.append(sum(25 if tile == "J" else int(tile[1:]) for tile in tiles))
        line = page.locator(f"#line-{seat}")
        upload(line, demo / photo)
        line.locator(".picture .counted").first.click()
        expect(line).to_contain_text(f"I see {len(tiles) - 1} tiles.")
        line.locator(".picture .left-out").first.click()
        press(line, "Yes")
    page.reload()
    expect(page.locator(".points")).to_have_text([f"+{sum(values)}", *(f"−{v}" for v in values)])


def test_a_redraw_never_undoes_what_was_just_typed_or_ticked(page, new_page):
    start_game(page, ["Ann", "Bo", "Cy"], mode="scores")
    tap(page, "end", out=0)
    other, held = new_page(), []
    for device in (page, other):
        device.goto("/scores")
        settle(device)
    page.get_by_label("Bo's rack").fill("1")
    give(other, "Cy", "7")
    expect(page.get_by_label("Cy's rack")).to_have_value("7")
    page.keyboard.type("2\n")
    expect_totals(other, 19, -12, -7)

    def hold_the_first_tap(route):
        held.append(
            route
        ) if not held and b'"tap"' in route.request.post_data_buffer else route.continue_()

    page.route("**/page/screen", hold_the_first_tap)
    page.get_by_label("Melded points").fill("15")
    page.get_by_label("All in one go").check()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect_totals(page, 68, -24, -14)
    expect(page.get_by_label("All in one go")).to_be_checked()

    page.get_by_label("Bo's rack").fill("2")
    other.get_by_role("button", name="Next round").dblclick()
    expect(other.get_by_label("Bo's rack")).to_have_value("")
    page.keyboard.type("0\n")
    expect_totals(other, 84, -40, -14)
    expect(page.get_by_label("Bo's rack")).to_have_value("")
    expect(other.locator("#problem")).to_be_hidden()


def test_a_correction_outlasts_a_reload_and_the_scores_are_downloaded(page):
    start_game(page, ["Ann", "Bo"], mode="scores")
    assert page.request.post("/api/games/1/rounds", data={"key": "1", "racks": ["", "r4"]}).ok
    page.goto("/scores")
    press(page, "Edit or undo: Round 1")
    give(page, "Bo", "r5")
    expect(page.locator("#line-1")).to_contain_text("worth 5")
    page.reload()
    press(page, "Save")
    expect_totals(page, 5, -5)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert '"Total",5,-5' in download.value.path().read_text(encoding="utf-8-sig")


def test_a_record_is_saved_and_opened_and_outlasts_a_reload(page):
    start_game(page, ["Ann", "Bo"])
    tap(page, "drew"), tap(page, "table", table="r10-12"), tap(page, "done")
    page.goto("/review")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the record").click()
    start_game(page, ["Cy", "Di"])
    upload(page.locator("main"), saved.value.path())
    page.wait_for_url("**/review?file=1")
    page.reload()
    settle(page)
    page.get_by_label("Turn").fill("1")
    expect(page.locator("#turns")).to_contain_text("2. Bo laid 3 tiles.")


def test_a_box_is_calibrated_through_the_webcam_and_forgotten_by_name(page, camera):
    runs = parse_table("r1-8 | b1-8 | k1-8 | y1-8")
    visit(page, "/calibrate")
    camera(tables.table_photo(runs, tables.plain_box(), stage.Camera((1280, 720), 60)).picture)
    page.get_by_text("Calibrate", exact=True).click()
    press(page, "Webcam")
    page.wait_for_function("() => document.querySelector('video')?.videoWidth")
    press(page, "Take the picture")
    press(page, "Mark the rack")
    page.get_by_label("Top").fill("50")
    page.get_by_label("Its name").first.fill("Blue")
    press(page, "Save")
    expect(page.locator("#problem")).to_contain_text("rename one")
    audit(page)
    page.get_by_label("Its name").first.fill("cherry")
    press(page, "Save")
    expect(page.get_by_text("Box 1, calibrated")).to_be_visible()
    assert "0.5" in page.request.get("/profile.toml").text().partition("rack_region")[2][:40]
    press(page, "Forget it")
    press(page.get_by_role("dialog", name="Forget box 1?"), "Forget it")
    expect(page.get_by_text("Box 1, calibrated")).to_have_count(0)


def test_four_totals_take_two_taps_and_three_evenings_add_up_after_a_restart(new_page, server):
    page = new_page(**PHONE)
    page.add_init_script(COUNT_TAPS)
    start_game(page, ["Ann", "Bo", "Cy", "Di"], "rummikub", mode="scores")
    for evening, winner in enumerate(["Ann", "Bo", "Ann"]):
        page.goto("/" if evening else "/scores")
        if evening:
            press(page, "Play again")
        expect(page.locator("#whose-turn")).to_have_text("Ann starts")
        page.evaluate("taps = 0")
        press(page, winner)
        page.get_by_label("rack: its total").first.focus()
        page.keyboard.type("10\n20\n30\n")
        expect(page.locator("#next-starter")).to_have_text("Bo starts next.")
        page.wait_for_selector(".next[aria-disabled=false]")
        press(page, "Next round")
        expect(page.locator("#whose-turn")).to_have_text("Bo starts")
        assert page.evaluate("taps") == 2
        server.kill(), server.start()
    page.reload()
    press(page, "Players and target")
    page.get_by_label("Points to win the game").fill("60")
    audit(page)
    press(page, "Save")
    expect(page.locator("#standings tbody tr")).to_have_text(
        ["Ann2/32/3+37", "Bo1/31/3+13", "Cy0/30/3−20", "Di0/30/3−30"]
    )
    audit(page)

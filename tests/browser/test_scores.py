import csv
import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rummyscan.solver.game.notation import parse_table, parse_tiles
from tests.browser.conftest import press, type_tiles, upload
from tests.browser.screens import LAPTOP, SMALL_PHONE, join, pick, start_game, the_round
from tests.conftest import SAMPLES
from training.render import stage, tables
from training.render.dice import Dice


def line(page, name):
    heading = page.get_by_role("heading", name=name, exact=True)
    return page.locator(".seats-left > li").filter(has=heading, visible=True)


def give_total(page, name, total):
    press(line(page, name), "Total")
    page.get_by_label("Total").fill(str(total))
    page.keyboard.press("Enter")


def expect_totals(page, *totals):
    expect(page.locator("tfoot td")).to_have_text([str(n).replace("-", "−") for n in totals])


def take_turns(page, *tables):
    for table in tables:
        turn = {"table": table} if table else {"drew": True}
        revision = the_round(page)["revision"]
        assert page.request.post("/api/round/turns", data={"revision": revision, **turn}).ok


def add_round(page, key, *racks):
    assert page.request.post("/api/games/1/rounds", data={"key": key, "racks": racks}).ok


def rematch(page):
    page.wait_for_timeout(800)  # a quicker tap is taken for half of a double one
    page.locator(".tally [data-picture=again]").dblclick()
    expect(page.locator(".tally")).to_be_hidden()


def audit(page):
    found = Axe().run(page).response["violations"]
    assert not [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] != "minor"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_refereed_round_is_tallied_on_every_screen(new_page, server, photo_of):
    laptop = new_page(**LAPTOP)
    start_game(laptop, ["Ann", "Bo", "Cy"], dealt=4)
    phone = join(laptop, new_page, server, "Cy", color_scheme="dark")
    laptop.goto("/check")
    take_turns(laptop, "r10-12", None, None, "r9-12")
    expect(laptop.locator(".tally h2")).to_have_text("Ann wins the round!")
    expect(phone.locator(".seats-left h3").first).to_have_text("Cy")
    upload(line(phone, "Cy"), photo_of("k2 b7 y9 r1", rack=True))
    expect(line(laptop, "Cy")).to_contain_text("4 tiles, worth 19")
    upload(line(laptop, "Bo"), photo_of("k3 b5 y8", rack=True))
    expect(line(phone, "Bo")).to_contain_text("Bo should have 4 tiles, and I see 3.")
    audit(phone)

    server.kill()
    server.start()
    laptop.reload()
    press(line(laptop, "Bo"), "Add a tile")
    pick(laptop, "J")
    expect(phone.locator(".points")).to_have_text(["−19", "+102", "−41"])
    line(phone, "Bo").locator("[data-tile=J]").tap()
    pick(phone, "r4")
    laptop.get_by_role("link", name="Scores").click()
    expect_totals(laptop, 81, -20, -19)
    assert laptop.url.endswith("/check")
    press(laptop, "Close")
    audit(laptop)
    expect(phone.get_by_role("link", name="Review")).to_have_attribute("href", "/review?deal=1")
    rematch(phone)
    expect(laptop.locator("#whose-turn")).to_have_text("Bo's turn")
    assert laptop.locator("#table").bounding_box()["width"] > 1366 / 2


def test_doubts_are_asked_about_even_after_a_reload(page):
    start_game(page, ["Ann", "Bo"], "rummikub")
    page.goto("/scores")
    press(page, "Ann")
    square = [[0, 0], [9, 0], [9, 9], [0, 9]]
    seen = {"corners": square, "in_rack_photo": True, "others": ["r9"]}
    tiles = [seen | {"tile": "r6", "unsure": True}, seen | {"tile": "k1"}]
    scan = {"tiles": tiles, "sets": [[0, 1]], "size": [9, 9], "advice": []}
    scan["unreadable"] = [{"corners": square}]
    page.route("**/api/scan*", lambda route: route.fulfill(json=scan))
    upload(line(page, "Bo"), SAMPLES / "kids-rack.jpg")
    expect(line(page, "Bo")).to_contain_text("2 tiles, worth 7")
    page.reload()
    press(page, "It is: red 9")
    press(page, "Choose it")
    pick(page, "b2")
    expect(page.locator("#tally")).to_contain_text("I see 3 tiles. Is that all?")
    expect_totals(page, 0, 0)
    press(page, "Yes")
    expect_totals(page, 12, -12)


def test_real_racks_are_added_up_with_no_set_up(page, shared):
    demo, values = shared / "photos/test/demo", []
    labels = json.loads((demo / "labels.json").read_text())
    page.goto("/scores")
    page.get_by_role("button", name="Classic Rummy").click()
    press(page, "Add a rack")
    expect(page.locator("#next")).to_contain_text("Rules: Classic Rummy")
    for name, photo in [("Rack 2", "rack-1.jpg"), ("Rack 3", "rack-2.jpg")]:
        tiles = [tile["tile"] for tile in labels[photo]["tiles"]]
        values.append(sum(25 if tile == "J" else int(tile[1:]) for tile in tiles))
        upload(line(page, name), demo / photo)
        press(line(page, name), "Yes")
        expect(line(page, name).get_by_text("Change")).to_be_visible()
    page.reload()
    expect(page.locator(".points")).to_have_text([f"+{sum(values)}", *(f"−{v}" for v in values)])


def test_a_round_of_gin_and_a_void_one(page):
    start_game(page, ["Ann", "Bo"], "gin")
    page.goto("/scores")
    press(page, "Ann")
    press(page, "9")
    type_tiles(line(page, "Ann"), "r2 b5")
    give_total(page, "Bo", 3)
    expect_totals(page, 13, 27)
    rematch(page)
    press(page, "The pool ran out")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.wait_for_timeout(800)
    press(page, "The round is not over")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_child_finds_the_winner_and_the_rematch_by_their_pictures(new_page):
    page = new_page(**SMALL_PHONE)
    game = {"key": "k", "players": ["Léa", "Tom"], "rules": "kids", "target": 1}
    page.request.post("/api/games", data=game | {"animals": ["🐸", "🦁"]})
    page.goto("/scores/1")
    press(page, "Tom")
    expect(page.locator(".banner")).to_have_text("🦁Tom wins the game!")
    expect_totals(page, 0, 1)
    audit(page)
    rematch(page)
    expect(page.locator(".past-games")).to_contain_text("Tom 1")
    expect_totals(page, 0, 0)


def test_all_racks_in_one_photo_and_melded_sets_by_tapping(page, photo_of):
    box, dice, camera = tables.plain_box(), Dice(0), stage.Camera((1280, 720), 62, 50)
    racks = [
        tables.two_tiers(parse_tiles(tiles), box, dice, (x, 1))
        for tiles, x in [("r4 k9 b2 y7", -6), ("J b1 k12", 6)]
    ]
    photo = photo_of(stage.render(racks, box, camera, tables.oak(camera.size), dice).picture)
    start_game(page, ["Ann", "Bo", "Cy"])
    page.goto("/scores")
    press(page, "Ann")
    with page.expect_file_chooser() as chooser:
        press(page, "All racks in one photo")
    chooser.value.set_files(photo)
    for name, tile in [("Bo", "r4"), ("Cy", "k12")]:
        press(page.locator(".unclaimed").filter(has=page.locator(f"[data-tile={tile}]")), name)
        press(line(page, name), "Yes")
    expect_totals(page, 60, -22, -38)
    press(page, "Tap the sets")
    press(page.locator("dialog"), "Type")
    page.locator("dialog textarea").fill("r10-12 | k5 b5 J")
    press(page, "Use these tiles")
    page.locator("button.set").last.click()
    press(page, "Melded points: 15")
    page.get_by_label("All in one go").check()
    expect_totals(page, 150, -44, -76)


def test_an_edit_survives_a_reload_and_never_undoes_another_devices(page, new_page):
    start_game(page, ["Ann", "Bo"])
    add_round(page, "first", "", "r4")
    other = new_page()
    for device, tile in [(page, "r5"), (other, "r6")]:
        device.goto("/scores")
        press(device, "Edit or undo: Round 1")
        line(device, "Bo").locator("[data-tile=r4]").click()
        pick(device, tile)
        expect(line(device, "Bo")).to_contain_text(f"worth {tile[1]}")
    page.reload()
    press(page, "Save")
    expect_totals(other, 5, -5)
    press(other, "Save")
    expect(other.locator("#correction")).to_contain_text("That was kept")
    expect(line(other, "Bo")).to_contain_text("worth 5")
    audit(other)
    press(other, "Nobody")
    press(other, "Save")
    expect(other.locator("#correction [role=alert]:visible")).to_contain_text("count: Ann")
    press(other, "Undo this round")
    press(other.get_by_role("dialog", name="Take “Round 1” off the scores?"), "Undo this round")
    expect_totals(page, 0, 0)
    press(page, "Delete")
    press(page.get_by_role("dialog", name="Delete the game of Ann and Bo"), "Delete")
    expect(other.get_by_text("Add up the racks")).to_be_visible()


def test_an_adjustment_whose_answer_is_lost_is_not_written_over_by_the_next(page):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    start_game(page, ["Ann", "Bo"])
    page.goto("/scores")
    page.route("**/rounds*", lose_the_answer, times=1)
    for points, totals in [("1", (1, 0)), ("5", (6, 0))]:
        press(page, "Adjust points")
        page.get_by_label("Ann").fill("1.5")
        press(page, "Save")
        expect(page.locator("#correction")).to_contain_text("whole numbers")
        page.get_by_label("Ann").fill(points)
        press(page, "Save")
        expect_totals(page, *totals)
        expect(page.locator("#correction")).to_be_hidden()


def test_another_game_is_looked_at_then_resumed_and_names_stay_text(page):
    names = ["<b>Zoë</b>", "=1+1"]
    start_game(page, names, "rummikub")
    add_round(page, "first", "", "r4")
    start_game(page, ["Cy", "Di"], "kids")
    page.goto("/scores")
    page.get_by_role("link", name=names[0]).click()
    expect(page.locator("thead th")).to_have_text(["Round", *names])
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    text = download.value.path().read_text(encoding="utf-8-sig")
    assert next(csv.reader(text.splitlines())) == ["Round", "<b>Zoë</b>", "'=1+1"]
    assert the_round(page)["players"] == ["Cy", "Di"]
    press(page, "Resume")
    page.wait_for_url("**/scores")
    press(page, names[0])
    expect(page.locator(".banner")).to_contain_text("<b>Zoë</b> wins")
    expect(page.locator("b")).to_have_count(0)


def test_a_box_is_calibrated_through_the_webcam_and_forgotten_by_name(page, camera):
    runs = parse_table("r1-8 | b1-8 | k1-8 | y1-8")
    page.request.put("/api/rules", data={"rules": "classic"})
    page.goto("/calibrate")
    camera(tables.table_photo(runs, tables.plain_box(), stage.Camera((1280, 720), 60)).picture)
    press(page, "Webcam")
    press(page, "Take the picture")
    press(page, "Mark the rack")
    page.get_by_label("Its name").first.fill("Blue")
    press(page, "Save")
    expect(page.locator("#result")).to_contain_text("rename one")
    audit(page)
    page.get_by_label("Its name").first.fill("cherry")
    press(page, "Save")
    expect(page.get_by_text("Your box is calibrated.")).to_be_visible()
    assert "rack_region" in page.request.get("/profile.toml").text()
    press(page, "Forget it")
    press(page.get_by_role("dialog", name="the box with cherry, blue"), "Forget it")
    expect(page.get_by_text("Your box is calibrated.")).to_have_count(0)

"""The one set-up of a game."""


def names(laptop):
    return [field["value"] for field in laptop.page.select("#players input")]


def test_using_phones_keeps_what_was_typed_and_shows_their_code_in_place(house, laptop):
    typed = {"name-0": "Ann", "target": "200", "timer": "90", "jokers": "0"}
    laptop.go("/start").press("Join by phone", **typed)
    assert laptop.page.select("#players-code .qr") and laptop.address == "/start"
    house.phone("Bo"), house.phone("Cy")
    laptop.press("Start")
    game = house.app.extensions["host"].state.game
    assert (game.players, game.target) == (["Ann", "Bo", "Cy"], 200)
    assert (game.rules.timer, game.rules.jokers, laptop.address) == (90, 0, "/check")
    assert laptop.page.select("#camera-code .qr")


def test_tonights_names_are_offered_and_can_be_dropped_and_reordered(house, laptop):
    house.start(["Ann", "Bo", "Cy", "Di"])
    laptop.go("/start").do("set-up", fields={"rules": "kids-mini"})
    assert "2 to 3 players" in laptop.send("start").json["error"]
    laptop.press("Remove").press("Remove").press("Play earlier", "#name-1")
    assert laptop.press("Start").screen["players"] == ["Di", "Cy"]


def test_a_phones_name_comes_once_and_an_animal_can_be_chosen(house, laptop):
    house.phone("Bo")
    laptop.go("/start").do("set-up", fields={"rules": "kids"})
    assert names(laptop) == ["Bo", ""] and names(laptop.press("Remove")) == ["", ""]
    laptop.do("set-up", fields={"name-0": "Léa", "name-1": "Tom", "mode": "taps"})
    laptop.press("🦊").press("🐼").press("Start")
    assert laptop.text("#seats .who") == "🐼 Léa 🦊 Tom"


def test_a_returning_family_plays_again_in_one_tap(house, laptop):
    first = house.start(["Ann", "Bo"], "rummikub", "scores", 100, timer=0)
    laptop.do("put-away")
    house.restart()
    game = laptop.go("/").press("Play again").screen["game"]
    state = house.app.extensions["host"].state
    assert (game["id"], laptop.address, state.mode) == (first + 1, "/scores", "scores")
    assert (state.game.players, state.game.target, state.game.rules.timer) == (
        ["Ann", "Bo"],
        100,
        0,
    )


def test_every_released_page_answers_with_no_redirect(house, laptop):
    pages = [
        "/",
        "/start",
        "/game",
        "/play",
        "/check",
        "/scores",
        "/review",
        "/calibrate",
        "/phones",
        "/camera",
        "/join",
    ]
    for _ in range(2):
        assert {page: laptop.client.get(page).status_code for page in pages} == dict.fromkeys(
            pages, 200
        )
        pages.append(f"/scores/{house.start()}")

"""Players who come and go, the turn clock of scores only, and the standings across games."""

import csv
import io

import pytest

from rummyscan.webui import clock
from tests.webui.household import Device
from tests.webui.test_score_sheet import fill, totals
from tests.webui.test_storage import opened


@pytest.fixture
def keeper(house, laptop):
    house.start(rules="rummikub", mode="scores")
    return laptop.go("/scores")


def score(device, *racks):
    """Type a round's totals, with 0 for the winner, and deal the next."""
    device.exchange()
    fill(device, **{f"rack_{seat}": str(total) for seat, total in enumerate(racks)})
    return device.press("Play again" if "game" in device.text(".banner") else "Next round")


def change(device, **fields):
    typed = {name.replace("_", "-"): text for name, text in fields.items()}
    return device.press("Menu").press("Players and target").press("Save", **typed)


def standings(device, rules="rummikub"):
    device.exchange()
    rows = device.page.select(f"#standings [data-rules={rules}] tbody tr")
    return [" ".join(cell.text for cell in row.select("th, td")) for row in rows]


def test_the_starter_is_named_and_moves_on_and_the_clock_changes_nothing_else(keeper, monkeypatch):
    assert keeper.press("Somebody else").text("#whose-turn") == "Bo starts"
    keeper.press("Turn clock").press("Next player")
    keeper.do("pass-clock", passes=0)  # another phone, at the same moment
    assert keeper.text("#whose-turn") == "Cy's turn"
    later = clock.now() + 61
    monkeypatch.setattr(clock, "now", lambda: later)
    assert keeper.spoken == "Time is up."
    assert keeper.press("Next player").text("#whose-turn") == "Ann's turn"
    assert not keeper.spoken and keeper.screen["tiles"] == [14, 14, 14]
    fill(keeper, rack_0="0", rack_1="5", rack_2="7")
    assert keeper.text("#next-starter") == "Cy starts next."
    assert keeper.press("Next round").text("#whose-turn") == "Cy starts"


def test_totals_stand_while_players_join_sit_out_and_leave(house, keeper):
    score(keeper, 0, 5, 7)
    change(keeper, newcomer=" Di ", after="0", part_1="out")
    assert keeper.screen["players"] == ["Ann", "Di", "Cy"]
    assert keeper.text("#whose-turn") == "Cy starts"  # it was Bo's start
    assert totals(score(keeper, 3, 0, 4)) == [9, -5, -11, 7]
    house.restart()
    change(keeper, part_1="in", part_0="left")
    assert keeper.screen["players"] == ["Di", "Bo", "Cy"]
    assert totals(score(keeper, 1, 0, 2)) == [9, -2, -13, 6]
    fill(keeper.press("Edit or undo: Round 2"), rack_2="14")
    assert keeper.text("#correction h3") == "Ann Di Cy"
    assert totals(keeper.press("Save")) == [9, -2, -23, 16]
    keeper.press("Adjust points").press("Save", **{"points-0": "1", "points-3": "-1"})
    game = keeper.client.get("/api/games/1").json
    assert [line["scores"] for line in game["rounds"]] == [
        [12, -5, -7, 0],
        [-3, 0, -14, 17],
        [0, 3, -2, -1],
        [1, 0, 0, -1],
    ]
    assert '"Round 2",-3,"",-14,17' in keeper.client.get("/scores/1.csv").text


def test_a_round_that_has_begun_keeps_its_players(house, laptop):
    house.start(rules="rummikub")
    laptop.play("r10-12")
    change(laptop, part_1="left", newcomer="Di")
    assert laptop.screen["players"] == ["Ann", "Bo", "Cy"]
    laptop.do("end", out=0)
    fill(laptop, rack_1="5", rack_2="7")
    assert laptop.screen["game"]["totals"] == [12, -5, -7, 0]
    screen = laptop.press("Next round").screen
    assert (screen["players"], screen["current"]) == (["Ann", "Cy", "Di"], 1)


def test_a_renamed_player_keeps_their_phone_rack_and_points(house, laptop):
    house.start(rules="rummikub")
    assert laptop.client.post("/api/games/1/rounds", json={"key": "1", "racks": ["", "r4", "r5"]})
    bo = house.phone("Bo")
    bo.show_rack("k1 k5 y9")
    change(laptop, name_1="Bob")
    house.restart()
    assert (bo.rack, bo.text("#me")) == ("k1 k5 y9", "Bob")
    assert (bo.screen["players"], bo.screen["game"]["totals"]) == (
        ["Ann", "Bob", "Cy"],
        [9, -4, -5],
    )


def test_a_phone_that_sits_out_is_given_no_seat_and_no_rack(house, laptop):
    house.start(rules="rummikub")
    bo, cy = house.phone("Bo"), house.phone("Cy")
    change(laptop, part_1="out")
    cy.show_rack("k1 k5 y9")
    assert (cy.text("#me"), bo.text("#me"), bo.rack) == ("Cy", "", None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name-1": "ann"}, "Two players are called"),
        ({"name-1": " "}, "cannot be a name"),
        ({"newcomer": "BO", "part-1": "left"}, "Two players are called"),
        ({"part-0": "out", "part-1": "left"}, "players, not 1"),
        ({"target": "-5"}, "The target runs from 0"),
        ({"target": "lots"}, "whole numbers"),
    ],
)
def test_a_change_that_cannot_be_played_is_refused_whole(keeper, fields, cause):
    before = keeper.screen
    assert cause in keeper.send("save-players", game=1, fields=fields).json["error"]
    assert keeper.screen == before


def test_the_target_changes_in_mid_game_and_one_who_left_cannot_win(keeper):
    score(keeper, 0, 50, 70)
    assert change(keeper, target="100").text("#tally") == "Ann wins the game! Play again"
    assert not change(keeper, target="").text(".champion")
    assert not change(keeper, target="100", part_0="left", newcomer="Di").text(".champion")
    change(keeper, part_2="out")
    score(keeper, 110, 0)
    screen = keeper.screen
    assert (screen["game"], screen["players"]) == ({"id": 2, "totals": [0, 0, 0]}, ["Bo", "Di"])


def test_standings_go_by_name_and_rules(house, keeper):
    score(score(keeper, 0, 5, 7), 10, 0, 20)
    assert standings(keeper) == ["Bo 0/1 1/2 +12", "Ann 0/1 1/2 +1", "Cy 0/1 0/2 −14"]
    house.start(["ann", "Di"], "rummikub", "scores", target=50)
    score(keeper, 0, 8)  # this game is left unfinished, so nobody wins it
    house.start(["Ann", "Bo"], "kids", "scores", target=1)
    keeper.press("Bo")
    assert standings(keeper) == [
        "Bo 1/1 1/2 +12",
        "ann 0/2 2/3 +3",
        "Di 0/1 0/1 −8",
        "Cy 0/1 0/2 −14",
    ]
    assert standings(keeper, "kids") == ["Bo 1/1 1/1", "Ann 0/1 0/1"]


def test_one_csv_holds_every_round_and_its_wins_add_up(house, keeper):
    score(change(keeper, name_2="=Cy"), 0, 5, 7)
    keeper.press("Adjust points").press("Save", **{"points-1": "40"})
    house.start(["Ann", "Bo"], "gin", "scores")
    gin = {"key": "1", "racks": ["r1", "r9"], "ended": 0, "laid": 10}
    assert keeper.client.post("/api/games/2/rounds", json=gin).status_code == 200
    text = keeper.client.get("/page/every-game.csv").data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["Player"] for row in rows] == [*["Ann", "Bo", "'=Cy"] * 2, "Ann", "Bo"]

    def won(what):
        return [(row["Game"], row["Round"], row["Player"]) for row in rows if row[what] == "1"]

    assert won("Won the round") == [("1", "Round 1", "Ann"), ("2", "Round 1", "Ann")]
    assert won("Won the game") == [("1", "Adjustment", "Bo")]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_old_games_are_in_the_standings(tmp_path, version):
    house = opened(tmp_path, f"games-v{version}.sqlite")
    laptop, games = Device(house.app.test_client()).go("/scores"), []
    while (reply := laptop.client.get(f"/api/games/{len(games) + 1}")).status_code == 200:
        games.append(reply.json)
    seats = sum(
        len(line["players"])
        for game in games
        for line in game["rounds"]
        if "adjust" not in line["entry"]
    )
    played = laptop.page.select("#standings tbody td:nth-of-type(2) small")
    assert sum(int(cell.text[1:]) for cell in played) == seats > 0

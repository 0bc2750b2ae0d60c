import sqlite3
from contextlib import closing

import pytest

from rummyscan.webui.app import create_app
from rummyscan.webui.host import GameHost
from rummyscan.webui.storage import games, rounds
from tests.webui.household import Device
from tests.webui.phones import joined_phone, listen

FIRST = {"key": "first", "racks": ["", "J"]}


@pytest.fixture
def client(tmp_path):
    return create_app(tmp_path, listen).test_client()


def start(client, key="game", rules="classic", target=0, **settings):
    game = {"key": key, "players": ["Ann", "Bo"], "rules": rules, "target": target}
    return client.post("/api/games", json=game | {"settings": {"dealt": 4, **settings}}).json["id"]


def screen(client):
    return Device(client).screen


def tap(client, path, **fields):
    reply = client.post(path, json={"revision": screen(client)["revision"], **fields})
    assert reply.status_code == 200, reply.json
    return reply.json


def ann_goes_out(client):
    """With 42 melded points. Bo has 4 tiles."""
    for turn in ({"table": "r10-12"}, {"drew": True}, {"table": "r9-12"}):
        tap(client, "/api/round/turns", **turn)


def send(client, command, **fields):
    return Device(client).send(command, **fields)


def do(client, command, **fields):
    return Device(client).do(command, **fields)


def give(client, **rack):
    return send(client, "count-rack", seat=1, rack=rack)


def lines(client, game=1):
    return [played["scores"] for played in client.get(f"/api/games/{game}").json["rounds"]]


def test_the_last_rack_saves_the_score_once_and_a_correction_corrects_it(client, tmp_path):
    start(client)
    ann_goes_out(client)
    assert (screen(client)["tally"]["winner"], lines(client)) == ("Ann wins the round!", [])
    for _ in range(2):
        assert give(client, tiles="k1-4").status_code == 200
    assert lines(create_app(tmp_path).test_client()) == [[52, -10]]
    assert 'href="/review?deal=1"' in client.get("/scores/1").text
    give(client, tiles="k1-3")
    assert lines(client) == [[52, -10]]  # it stands while the count is queried
    give(client, tiles="k1-3", agreed=True)
    assert lines(client) == [[48, -6]]
    do(client, "declare", melded=0)
    assert lines(client) == [[6, -6]]


def test_undoing_the_last_turn_takes_the_score_back_and_hides_the_rack(client):
    start(client)
    ann_goes_out(client)
    give(client, tiles="k1-4")
    after = do(client, "undo")
    assert (after["tally"], lines(client)) == (None, [])
    assert "k1" not in Device(client).go("/scores").html
    assert give(client, tiles="k1-4").status_code == 409


@pytest.mark.parametrize("fails", [games, rounds])
def test_a_tap_and_its_score_are_stored_together_or_not_at_all(
    client, tmp_path, monkeypatch, fails
):
    def fill_the_disk(*given, save=fails.save):
        save(*given)
        raise sqlite3.OperationalError("database or disk is full")

    start(client)
    ann_goes_out(client)
    with monkeypatch.context() as patch:
        patch.setattr(fails, "save", fill_the_disk)
        assert give(client, total=7).status_code == 507
    for each in (client, create_app(tmp_path).test_client()):
        assert (lines(each), screen(each)["tally"]["racks"][1]["total"]) == ([], None)


def test_a_score_that_an_earlier_release_failed_to_write_is_made_up_for(client, tmp_path):
    start(client)
    ann_goes_out(client)
    give(client, total=7)
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
        database.execute("DELETE FROM rounds")
    assert lines(create_app(tmp_path).test_client()) == [[49, -7]]


def test_a_phones_rack_is_shown_only_once_the_round_is_over(client):
    start(client, no_play="draw")
    client.put("/api/phones", json={"on": True})
    phone = joined_phone(client.application, "Bo")
    do(phone, "rack", rack="k1-4")
    tap(client, "/api/round/turns", table="r10-12")
    assert "k1" not in Device(client).go("/check").html
    tap(client, "/api/round/turns", drew=True)
    tap(client, "/api/round/turns", table="r9-12")
    # It lacks the tile that Bo drew, so only Bo is offered it.
    assert "k1" not in Device(client).go("/check").html
    assert screen(phone)["tally"]["racks"][1]["query"] == "Bo should have 5 tiles, and I see 4."
    do(client, "undo")
    do(phone, "rack", rack="k1-5")
    tap(client, "/api/round/turns", table="r9-12")
    assert screen(client)["tally"]["racks"][1]["tiles"] == "k1 k2 k3 k4 k5"
    assert lines(client) == [[57, -15]]


@pytest.mark.parametrize("doubt", [{"tile": "k4", "others": ["b4"]}, {"tile": "?", "others": []}])
def test_an_unsure_or_unreadable_tile_holds_the_score_back(client, doubt):
    start(client)
    ann_goes_out(client)
    assert "Which tile is this?" in give(client, tiles="k1-4", unsure=[doubt]).json["html"]
    assert lines(client) == []
    give(client, tiles="k1-4")
    assert lines(client) == [[52, -10]]


def test_a_correction_of_a_rack_that_has_changed_is_refused(client):
    start(client)
    ann_goes_out(client)
    give(client, tiles="k1-4")
    device = Device(client).press("k1")
    edit = {name: device.tab["dialog"][name] for name in ("board", "about")}
    give(client, tiles="k1-3 b9")
    assert device.send("edit", change="set", tile="k5", **edit).status_code == 409
    assert lines(client) == [[57, -15]]


def test_the_rematch_passes_the_start_on_and_a_won_game_starts_another(client):
    start(client, rules="kids", target=2, joker_value=3)
    for game, starter in [(1, 1), (2, 0)]:
        ended = do(client, "end", out=1)
        after = do(client, "next-round")
        assert (after["game"]["id"], after["current"], after["tally"]) == (game, starter, None)
    assert "/review" not in client.get("/scores/1").text  # nobody followed these rounds
    assert ended["tally"]["winner"] == "Bo wins the game!"
    assert send(client, "next-round", revision=ended["revision"]).status_code == 409
    again = client.application.extensions["host"].state.game
    assert (again.players, again.target, again.rules.joker_value) == (["Ann", "Bo"], 2, 3)
    assert (lines(client), again.lines) == ([[0, 1], [0, 1]], ())


def test_a_round_that_is_posted_moves_its_game_on_once(client):
    start(client)
    tap(client, "/api/round/turns", table="r10-12")
    client.post("/api/games/1/rounds", json={"key": "fine", "adjust": [0, -1]})
    assert screen(client)["table"]
    client.post("/api/games/1/rounds", json=FIRST)
    assert (screen(client)["table"], screen(client)["current"]) == ("", 1)
    tap(client, "/api/round/turns", table="b10-12")
    client.post("/api/games/1/rounds", json=FIRST)
    assert screen(client)["table"] == "b10 b11 b12"


@pytest.mark.parametrize("put_away", [False, True])
def test_a_round_that_scored_itself_and_is_then_posted_counts_once(client, put_away):
    start(client, rules="kids")
    tap(client, "/api/round/turns", table="r1-4")
    assert lines(client) == [[1, 0]]
    if put_away:
        start(client, "another")
    for _ in range(2):
        assert client.post("/api/games/1/rounds", json=FIRST).status_code == 200
    client.post("/api/games/1/resume")
    assert (lines(client), screen(client)["table"], screen(client)["current"]) == ([[1, 0]], "", 1)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("dies_in", [(rounds, "save"), (GameHost, "announce")])
@pytest.mark.parametrize(
    ("method", "path", "left"),
    [("POST", "", [[25, -25]]), ("PUT", "/1", [[25, -25]]), ("DELETE", "/1", [])],
)
def test_a_score_by_hand_that_is_sent_again_after_a_kill_deals_one_round(
    client, tmp_path, monkeypatch, dies_in, method, path, left
):
    def die(*_):
        raise Killed

    start(client)
    ann_goes_out(client)
    if path:
        give(client, total=7)
    send = {"path": f"/api/games/1/rounds{path}", "method": method, "json": FIRST}
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(*dies_in, die)
        client.open(**send)
    again = create_app(tmp_path).test_client()
    assert again.open(**send).status_code == 200
    assert (lines(again), screen(again)["round_id"], screen(again)["current"]) == (left, 2, 1)


def test_old_rounds_and_other_games_leave_the_round_in_play_alone(client):
    for key in ("old", "new"):
        client.post(f"/api/games/{start(client, key)}/rounds", json=FIRST)
    tap(client, "/api/round/turns", table="r10-12")
    before = client.get("/api/round").json
    assert client.get("/scores/1").status_code == 200
    assert client.put("/api/games/2/rounds/2", json={"racks": ["r1", ""]}).status_code == 200
    assert client.post("/api/games/1/rounds", json=FIRST | {"key": "more"}).status_code == 200
    for path in ("2/rounds/2", "1/rounds/1", "1"):
        assert client.delete(f"/api/games/{path}").status_code == 200
    assert client.get("/api/round").json == before


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize(("method", "left"), [("PUT", [[1, -1]]), ("DELETE", [])])
def test_a_tally_never_writes_over_a_correction_by_hand(client, tmp_path, resumed, method, left):
    start(client)
    ann_goes_out(client)
    give(client, total=7)
    if resumed:
        start(client, "another")
    client.open("/api/games/1/rounds/1", method=method, json={"racks": ["", "r1"]})
    client.post("/api/games/1/resume")
    assert lines(create_app(tmp_path).test_client()) == left


def test_the_later_of_two_edits_and_a_first_save_sent_again_are_told(client):
    start(client)
    was = client.post("/api/games/1/rounds", json=FIRST).json["rounds"][0]["entry"]
    edit = {"racks": ["", "r4"], "was": was}
    for _ in range(2):  # its answer may be lost
        assert client.put("/api/games/1/rounds/1", json=edit).status_code == 200
    late = client.put("/api/games/1/rounds/1", json=edit | {"racks": ["", "r9"]})
    again = client.post("/api/games/1/rounds", json=FIRST)
    assert (late.status_code, again.status_code, lines(client)) == (409, 409, [[4, -4]])
    assert "That was kept" in again.json["error"]


def test_new_rules_score_from_now_on_and_past_rounds_keep_theirs(client):
    start(client)
    ann_goes_out(client)
    give(client, tiles="J k1-3")
    house = {"dealt": 4, "joker_value": 50, "colours": "rbgy", "scoring": "racks"}
    client.put("/api/rules", json={"rules": "classic", "settings": house})
    assert screen(client)["tally"]["scores"] == lines(client)[0] == [73, -31]
    do(client, "next-round")
    start(client, "another", "kids")
    client.post("/api/games/1/resume")
    do(client, "end", out=0)
    give(client, tiles="J g1", agreed=True)
    assert lines(client) == [[73, -31], [51, -51]]
    for rack in ("J k2", "J g2"):
        client.put("/api/games/1/rounds/1", json={"racks": ["", rack]})
        assert lines(client)[0] == [27, -27]


def test_a_draft_keeps_nothing_and_bad_input_is_named(client, tmp_path):
    client.put("/api/rules", json={"rules": "classic"})
    before, device = (tmp_path / "games.sqlite").read_bytes(), Device(client, "/scores")
    device.press("Add a rack").do("fill", sheet=0, fields={"rack-1": "r4 J", "rack-2": "6"})
    assert device.text(".points") == "+35 −29 −6"
    assert (tmp_path / "games.sqlite").read_bytes() == before
    for name, wrong in [
        ("went-out", {"sheet": 0, "out": 3}),
        ("fill", {"sheet": 9}),
        ("fill", {"sheet": 0, "fields": {"rack-1": "x"}}),
    ]:
        assert 400 < device.send(name, **wrong).status_code < 500
    start(client)
    ann_goes_out(client)
    for rack in ({"total": -1}, {"tiles": "g1"}, {"tiles": "k1", "unsure": [{"tile": "<b>"}]}):
        assert give(client, **rack).status_code == 422


def test_the_shared_route_names_a_game_that_was_put_away_until_it_is_deleted(client, tmp_path):
    start(client, "older"), start(client)
    client.put("/api/rules", json={"rules": "kids"})
    assert screen(client)["game"] is None
    for each in (client, create_app(tmp_path).test_client()):
        assert each.get("/api/shared").json["game"] == {"players": ["Ann", "Bo"], "round": "2/0"}
    client.delete("/api/games/2")
    assert client.get("/api/shared").json["game"] is None


def test_a_round_too_many_is_refused_with_a_message(client, monkeypatch):
    monkeypatch.setattr("rummyscan.solver.play.game.MOST_ROUNDS", 2)
    start(client, rules="kids")
    for _ in range(2):
        assert do(client, "end", out=0)["tally"]["problem"] is None
        do(client, "next-round")
    ended, full = do(client, "end", out=0), "A game holds 2 rounds; start another."
    assert ended["tally"]["problem"] == full
    for reply in (send(client, "next-round"), client.post("/api/games/1/rounds", json=FIRST)):
        assert (reply.status_code, reply.json["error"]) == (422, full)
    assert screen(client)["over"] and len(lines(client)) == 2

import errno
import http.client
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.running import Server
from rummyscan.solver.game.rules import SETTINGS
from rummyscan.webui.app import LARGEST_REQUEST, create_app
from tests.conftest import FIXTURES, SAMPLES
from tests.webui.phones import listen

ROUND = {"key": "first", "racks": ["", "r4 k9"]}


@pytest.fixture
def client(tmp_path):
    return create_app(tmp_path, listen).test_client()


def new_game(client, **fields):
    game = {"key": "game", "players": ["Zoë", "-Bo"], "rules": "classic", "target": 100, **fields}
    return client.post("/api/games", json=game)


def test_a_photo_is_read_and_nothing_of_it_is_kept(client, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    reply = client.post("/api/scan", data=(SAMPLES / "classic-rack.jpg").read_bytes())
    assert len(reply.json["tiles"]) == 11
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_double_tap_records_one_game_and_one_round(client):
    assert new_game(client).json == new_game(client).json
    for _ in range(2):
        assert client.post("/api/games/1/rounds", json=ROUND).json["totals"] == [13, -13]
    other_phone = {**ROUND, "key": "second", "after": 0}
    assert client.post("/api/games/1/rounds", json=other_phone).status_code == 409


def test_a_round_sent_again_with_a_correction_is_corrected(client):
    new_game(client)
    client.post("/api/games/1/rounds", json=ROUND)
    assert client.post("/api/games/1/rounds", json={**ROUND, "racks": ["", "r4"]}).json[
        "totals"
    ] == [4, -4]


def test_a_variation_lasts_for_its_game_but_other_house_rules_stay(client):
    client.put("/api/rules", json={"rules": "classic", "settings": {"joker_value": 50}})
    new_game(client, variations=["no-jokers"])
    new_game(client, key="next")
    assert client.post("/api/games/2/rounds", json={"key": "1", "racks": ["", "J"]}).json[
        "totals"
    ] == [50, -50]


def test_a_game_keeps_its_own_settings(client):
    new_game(client, settings={"joker_value": 50})
    client.put("/api/rules", json={"rules": "kids"})
    reply = client.post("/api/games/1/rounds", json={"key": "1", "racks": ["", "J"]})
    assert reply.json["totals"] == [50, -50]


def test_the_csv_suits_the_languages_excel(client):
    new_game(client)
    client.post("/api/games/1/rounds", json=ROUND)
    french = client.get("/scores/1.csv", headers={"Accept-Language": "fr-CH, en;q=0.5"}).data
    assert (
        french.decode() == '\ufeff"Manche";"Zoë";"\'-Bo"\r\n"Manche 1";13;-13\r\n"Total";13;-13\r\n'
    )


def test_games_of_format_version_1_open_whole(tmp_path):
    shutil.copy(FIXTURES / "games-v1.sqlite", tmp_path / "games.sqlite")
    client = create_app(tmp_path).test_client()
    classic, gin, kids = (client.get(f"/api/games/{i}").json for i in (1, 2, 3))
    assert classic["players"] == ["Zoë", "Bo", "Cy"]
    assert [r["scores"] for r in classic["rounds"]] == [[99, -13, -26], [-5, 0, 0]]
    assert (gin["totals"], len(gin["rounds"]), kids["winners"]) == ([13, 27], 2, ["Bo"])
    for i, game in enumerate((classic, gin, kids), 1):
        for played in game["rounds"]:
            again = client.post(f"/api/games/{i}/tally", json=played["entry"]).json["scores"]
            assert [again[name] for name in game["players"]] == played["scores"]
    assert client.get("/api/seats").json == {"players": ["Cy"]}
    assert client.get("/profile.toml").text == (FIXTURES / "profile-v1.toml").read_text()


def newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda path: path.write_bytes(b"x"), "is damaged"),
        (lambda path: path.write_bytes(b"not a database" * 400), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "is damaged"),
        (newer, "newer rummyscan"),
    ],
)
def test_a_damaged_database_is_named_and_left_alone_while_play_goes_on(tmp_path, damage, named):
    path = Path(shutil.copyfile(FIXTURES / "games-v1.sqlite", tmp_path / "games.sqlite"))
    damage(path)
    damaged = path.read_bytes()
    client = create_app(tmp_path).test_client()
    assert named in new_game(client).json["error"]
    assert named in client.get("/scores").text
    client.put("/api/rules", json={"rules": "kids"})
    assert named in client.get("/check").text
    assert client.post("/api/suggest", json={"rack": "g1-3"}).json["placed"] == ["g1", "g2", "g3"]
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("limit", ["PRAGMA query_only = ON", "PRAGMA max_page_count = 1"])
def test_a_read_only_or_full_folder_is_named_and_loses_nothing(client, monkeypatch, limit):
    new_game(client)
    connect = sqlite3.connect

    def limited(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute(limit)
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", limited)
        replies = [
            client.post("/api/games/1/rounds", json={**ROUND, "key": str(i)}) for i in range(70)
        ]
    assert replies[-1].status_code == 507 and "--data-dir" in replies[-1].json["error"]
    saved = sum(reply.status_code == 200 for reply in replies)
    assert len(client.get("/api/games/1").json["rounds"]) == saved


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert "Read-only file system" in create_app(tmp_path / "new").test_client().get("/").text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_other_sites_are_refused(client, headers):
    assert client.put("/api/rules", json={"rules": "kids"}, headers=headers).status_code == 403
    assert "data-rules=" in client.get("/play").text  # still no box chosen


def test_with_phones_on_every_request_needs_the_secret(client):
    phone = client.application.test_client()
    phone.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    assert phone.get("/").status_code == 403
    client.put("/api/phones", json={"on": True})
    secret = client.application.extensions["phones"].secret
    assert f"http://127.0.0.2:80/join?secret={secret}" in client.get("/phones").text
    for path in ("/", "/static/page.css", "/api/shared", "/nowhere", "/?secret=é"):
        assert phone.get(path).status_code == 401
        assert client.application.test_client().get(path).status_code == 401
    assert phone.get(f"/join?secret={secret}").status_code == 200
    assert phone.get("/api/shared").status_code == 200
    assert phone.put("/api/phones", json={"on": False}).status_code == 403


def test_lan_prints_a_secret_that_survives_a_restart_and_big_requests_are_refused(tmp_path):
    def status(method, path, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request(method, path, headers=headers or {})
            return connection.getresponse().status

    with Server(tmp_path, "--lan") as server:
        secret = server.secret
        server.kill()
        server.start()
        assert status("GET", "/api/shared") == 401
        assert status("GET", f"/api/shared?secret={secret}") == 200
        assert status("POST", "/api/scan", {"Content-Length": str(LARGEST_REQUEST + 1)}) == 413


def test_oversized_or_bottomless_json_is_refused(client):
    assert client.post("/api/suggest", json={"rack": " " * 300_000}).status_code == 413
    assert client.post("/api/suggest", data="[" * 100_000).status_code == 422
    assert client.get(f"/api/games/{10**30}").status_code == 404


FIELDS = [
    *SETTINGS,
    *re.findall(
        r"\w+",
        "table after rack to opening drawn discard keep_jokers more doubts in tile row index "
        "others key players rules variations settings target racks ended laid melded one_go "
        "adjust void out name keep profile inks jokers",
    ),
]
TILES = st.lists(st.from_regex(r"[rbkg][1-4]|r13|r5-9|J|\|", fullmatch=True)).map(" ".join)
VALUES = st.recursive(
    st.one_of(TILES, st.text(st.characters()), st.integers(), st.integers(-1, 12), st.floats())
    | st.sampled_from([None, True, False, "gin", "kids", "after", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=6,
)
DOUBT = {"in": "after", "tile": "r4", "row": 0, "index": 3, "others": ["y4", None]}
SOUND_REQUESTS = {
    "POST suggest": {"table": "r1-3", "rack": "r4 J", "opening": False, "drawn": "r4"},
    "POST check": {"table": "r1-3", "after": "r1-4", "rack": "r4", "doubts": [DOUBT], "more": True},
    "POST restore": {"table": "r1 r2 | r3", "to": "r1-3"},
    "POST rows": {"table": "r1-3"},
    "POST games": {"key": "k", "players": ["A", "B"], "rules": "gin", "settings": {}, "target": 1},
    "POST games/1/tally": {"racks": ["", "r4"], "melded": 3, "ended": None},
    "POST games/1/rounds": {**ROUND, "after": None},
    "PUT games/1/rounds/1": {"adjust": [1, 2]},
    "POST seats": {"name": "Bo"},
    "PUT shared/table": {"table": "r1-4", "doubts": [DOUBT]},
    "PUT shared/referee": {"table": "r1-3", "count": 2, "current": 1, "opened": [True, False]},
    "PUT rules": {"rules": "classic", "settings": {"timer": 5}, "variations": ["no-jokers"]},
    "PUT profile": {"profile": None},
}


@pytest.mark.parametrize("route", SOUND_REQUESTS)
def test_no_json_makes_a_route_fail(client, route):
    new_game(client)
    client.post("/api/games/1/rounds", json=ROUND)
    (method, path), sound = route.split(), SOUND_REQUESTS[route]
    assert client.open(f"/api/{path}", method=method, json=sound).status_code < 300

    @settings(max_examples=80)
    @given(
        st.dictionaries(
            st.sampled_from(list(sound)) | st.sampled_from(FIELDS), TILES | VALUES, max_size=3
        )
    )
    def fuzz(changes):
        reply = client.open(f"/api/{path}", method=method, json=sound | changes)
        assert reply.status_code < 300 or (reply.status_code < 500 and reply.json["error"])

    fuzz()
    assert client.get("/scores").status_code == 200

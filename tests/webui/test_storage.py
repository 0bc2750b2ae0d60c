import json
import shutil
import sqlite3
import typing
from contextlib import closing

import pytest

from rummyscan.solver.referee.events import CountsGiven, Event, NotOut, Repaired, Trusted
from rummyscan.solver.referee.following.observations import Observation
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.webui.storage import rounds, store
from tests.conftest import FIXTURES
from tests.webui.household import House

NEW_IN_3 = {Trusted, Repaired, CountsGiven, NotOut}


def opened(tmp_path, fixture):
    shutil.copyfile(FIXTURES / fixture, tmp_path / "games.sqlite")
    return House(tmp_path)


def stored_round(house, round_id):
    with house.app.extensions["household"].store.transaction() as database:
        return rounds.load(database, round_id)


def kinds_of_event(*states):
    return {type(event) for state in states for event in state.round.events}


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], list(database.iterdump())


def test_format_1_is_copied_before_it_is_migrated(tmp_path):
    opened(tmp_path, "games-v1.sqlite")
    assert dump(tmp_path / "games-format-1.sqlite") == dump(FIXTURES / "games-v1.sqlite")
    assert dump(tmp_path / "games.sqlite")[0] == store.FORMAT_VERSION


def test_a_migration_that_fails_leaves_format_1_as_it_was(tmp_path, monkeypatch):
    first, second, *_ = store._MIGRATIONS
    monkeypatch.setattr(store, "_MIGRATIONS", [first, [*second, "DROP TABLE nothing"]])
    assert "Nothing can be saved" in opened(tmp_path, "games-v1.sqlite").laptop.screen["warning"]
    assert dump(tmp_path / "games.sqlite") == dump(FIXTURES / "games-v1.sqlite")


def test_the_game_being_played_in_format_1_goes_on(tmp_path):
    shutil.copyfile(FIXTURES / "games-v1.sqlite", tmp_path / "games.sqlite")
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
        database.execute("INSERT INTO settings VALUES ('game', '3')")
    screen = House(tmp_path).laptop.screen
    assert (screen["players"], screen["game"]["totals"]) == (["Zoë", "Bo"], [0, 1])


def test_a_turn_that_cannot_be_stored_is_refused_and_not_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_FOR_A_LOCK", 0)
    house = House(tmp_path)
    house.start()
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        reply = house.laptop.send("drew")
    assert reply.status_code == 507 and "in use by another program" in reply.json["error"]
    assert house.laptop.screen["turns"] == 0
    assert house.laptop.do("drew")["turns"] == 1


@pytest.mark.parametrize("event", ['{"event": "danced"}', '{"event": "drew", "seat": 9}', "{"])
def test_a_damaged_event_is_named_and_advice_goes_on(tmp_path, event):
    house = House(tmp_path)
    house.start(), house.laptop.do("drew")
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
        database.execute("UPDATE events SET event = ?", [event])
    house.restart()
    assert "is damaged" in house.laptop.screen["warning"]
    house.laptop.go("/play").show_rack("r1-3")
    assert house.laptop.text("#headline") == "You go out!"


def test_format_2_opens_whole(tmp_path):
    house = opened(tmp_path, "games-v2.sqlite")
    house.laptop.client.set_cookie("rummyscan-seat", "bos-phone")
    screen, first = house.laptop.screen, stored_round(house, 1)
    assert (screen["players"], screen["game"]["totals"]) == (["Zoë", "Bo", "Cy"], [214, -27, -54])
    assert (screen["table"], screen["tiles"]) == ("b10 b11 b12", [15, 11, 17])
    assert (screen["seen_table"], screen["notice"]["kind"]) == (
        "b10 b11 b12 | r9 y10 r11",
        "unsure",
    )
    assert house.laptop.rack == "k1 k2 y7"
    assert (first.round.state.out, first.round.rules.joker_value) == (0, 40)
    assert kinds_of_event(first, stored_round(house, 2)) == set(typing.get_args(Event)) - NEW_IN_3
    assert screen["mode"] == "hands-free"
    assert dump(tmp_path / "games-format-2.sqlite") == dump(FIXTURES / "games-v2.sqlite")


def test_format_2_goes_on_with_its_questions_its_unsure_racks_and_its_mode(tmp_path):
    shutil.copyfile(FIXTURES / "games-v2.sqlite", tmp_path / "games.sqlite")
    scene = {
        "table": "b10 b11 b12 | r9 r10 r11 r12",
        "said": {"kind": "crowded", "seat": 1, "table": "b10 b11 b12 | r9 r10 r11 r12"},
        "racks": {"1": {"device": "bos-phone", "unsure": [["k2", ["b2"]]]}},
        "midway": False,
    }
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
        database.execute("UPDATE deals SET scene = ? WHERE id = 2", [json.dumps(scene)])
        database.execute("INSERT INTO settings VALUES ('hands_free', 'false')")
    laptop = House(tmp_path).laptop
    laptop.client.set_cookie("rummyscan-seat", "bos-phone")
    screen = laptop.screen
    (access,) = laptop.client.application.extensions["host"].state.rack_access.values()
    assert (screen["mode"], access.unsure[0].others) == ("taps", ("b2",))
    assert laptop.do("give", turn=screen["notice"]["turn"], seat=1)["tiles"] == [15, 7, 17]


def test_format_3_opens_whole_with_the_referees_notes_and_a_repaired_round(tmp_path):
    house = opened(tmp_path, "games-v3.sqlite")
    followed, repaired, screen = stored_round(house, 1), stored_round(house, 2), house.laptop.screen
    assert (str(followed.seen_table), followed.round.state.exact) == ("r1 r2 r3 r4 | b5 b6", False)
    notes = followed.referee_notes
    assert set(map(type, notes.observations)) == set(typing.get_args(Observation))
    assert Referee(followed.round, [6, 0], notes).player == 0
    assert kinds_of_event(followed, repaired) >= NEW_IN_3
    assert (screen["mode"], screen["counts"]) == ("taps", ["4", "6", "8"])
    assert (screen["notice"]["kind"], screen["notice"]["new"]) == (
        "whose",
        [(2, 0), (2, 1), (2, 2)],
    )
    changed = house.app.extensions["household"].stored_game(3)
    assert (changed.playing, changed.totals) == (["Ann", "Di"], [6, -4, -5, 3])

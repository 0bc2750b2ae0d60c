"""Nobody pays for time in which the laptop was asleep or off, or for a clock that jumps."""

import sqlite3
import time
from contextlib import closing

import pytest

from rummyscan.solver.referee.round import MOST_EVENTS
from rummyscan.webui import clock
from tests.webui.household import House


@pytest.fixture
def house(tmp_path):
    """It is Bo's turn, with a minute on the clock."""
    house = House(tmp_path)
    house.start()
    house.laptop.do("drew")
    return house


def later_by(seconds, now=time.time):
    return lambda: now() + seconds


def test_time_that_runs_out_costs_the_late_player_and_nobody_else(house, monkeypatch):
    monkeypatch.setattr(clock, "now", later_by(61))
    screen = house.laptop.do("done")
    assert (screen["notice"]["headline"], screen["tiles"]) == ("Bo ran out of time.", [14, 15, 14])
    assert (screen["current"], round(screen["clock"]["left"], -1)) == (2, 60)


@pytest.mark.parametrize("seconds", [1800, -3600])
def test_sleep_and_a_jump_give_the_time_back(house, monkeypatch, seconds):
    revision = house.laptop.screen["revision"]
    monkeypatch.setattr(time, "time", later_by(seconds))
    assert 50 < house.laptop.screen["clock"]["left"] <= 60
    monkeypatch.setattr(time, "time", later_by(2 * seconds))
    turn = {"revision": revision, "drew": True}
    assert house.laptop.client.post("/api/round/turns", json=turn).json["tiles"] == [14, 14, 14]


def test_a_restart_gives_the_time_back(house, monkeypatch):
    monkeypatch.setattr(clock, "now", later_by(3600))
    assert house.laptop.screen["clock"]["left"] == 0
    house.restart()
    assert house.laptop.screen["clock"]["left"] > 50


def test_a_full_timed_round_outlasts_a_restart_and_can_be_ended(house, tmp_path):
    rows = [(n, f'{{"event": "drew", "seat": {n % 3}}}') for n in range(1, MOST_EVENTS)]
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
        database.executemany("INSERT INTO events VALUES (1, ?, ?)", rows)
    house.restart()
    assert "end this one" in house.laptop.send("drew").json["error"]
    assert house.laptop.do("end")["over"]

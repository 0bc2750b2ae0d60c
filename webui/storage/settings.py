"""The household's settings, as they are stored. Each is one row, so their names are fixed."""

import json
import sqlite3
from typing import Any, TypedDict

import msgspec


class SeatHours(TypedDict):
    """Each player's side of the camera's picture, by name, and when that was set."""

    version: int
    at: float
    hours: dict[str, float | None]


class PlayArea(TypedDict):
    """The corners that the players marked, in shares of the picture's width and height."""

    version: int
    at: float
    corners: list[tuple[float, float]] | None


class PhonesOn(TypedDict):
    """The addresses at which phones may call after a restart, and until when."""

    hosts: list[str]
    until: float


class Settings(TypedDict, total=False):
    """What every browser in the house shares. A setting that was never made is absent."""

    rules: dict[str, Any]  # of the box that is chosen
    house_rules: dict[str, dict[str, Any]]  # those that each other box was last played by
    boxes: dict[str, Any]  # see `shelf_format`
    profile: dict[str, Any] | None  # an earlier release's calibration, until it joins the boxes
    game: int | None  # the one that was last put away
    animals: dict[str, str]  # by player
    hands_free: bool  # for rounds of format 2, which stored no mode
    quiet: bool  # remarks wait until the turn ends
    sides: SeatHours
    play_area: PlayArea
    phones: PhonesOn
    secret: str
    camera_key: str
    seats: dict[str, str]  # the name that each phone has joined with, by its token
    laptop_seats: dict[str, str]  # the same, for browsers on the laptop


def load(database: sqlite3.Connection) -> Settings:
    rows = database.execute("SELECT name, value FROM settings")
    return msgspec.convert({name: json.loads(value) for name, value in rows}, Settings)


def save(database: sqlite3.Connection, changes: Settings) -> None:
    rows = [(name, json.dumps(value)) for name, value in changes.items()]
    database.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

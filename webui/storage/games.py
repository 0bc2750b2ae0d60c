"""Games and their score lines, in the tables `games` and `rounds`."""

import json
import secrets
import sqlite3
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.play.game import Game, ScoreLine
from rummyscan.solver.play.refusals import GoneError
from rummyscan.solver.text.words import say


def load(database: sqlite3.Connection, game_id: int) -> Game:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    if row is None:
        raise GoneError(say("That game is not here any more; choose another under Scores."))
    lines = tuple(
        ScoreLine(
            json.loads(each["entry"]),
            json.loads(each["scores"]),
            _rules(each["rules"] or row["rules"]),
            each["deal"],
            each["key"],
            each["version"],
            each["id"],
        )
        for each in database.execute("SELECT * FROM rounds WHERE game = ? ORDER BY id", (game_id,))
    )
    started, players = datetime.fromisoformat(row["started"]), json.loads(row["players"])
    return Game(row["key"], started, players, _rules(row["rules"]), row["target"], lines, game_id)


@lru_cache
def _rules(stored: str) -> Rules:
    return Rules(**json.loads(stored))


def load_all(database: sqlite3.Connection) -> list[Game]:
    """The newest first."""
    rows = database.execute("SELECT id FROM games ORDER BY id DESC").fetchall()
    return [load(database, row["id"]) for row in rows]


def id_for_key(database: sqlite3.Connection, key: str) -> int | None:
    row = database.execute("SELECT id FROM games WHERE key = ?", (key,)).fetchone()
    return None if row is None else int(row["id"])


def rounds_with_plays(database: sqlite3.Connection, game_id: int | None) -> set[int]:
    """The ids of that game's rounds in which there is something to review."""
    query = """SELECT id FROM deals WHERE game = ? AND EXISTS (
        SELECT 1 FROM events WHERE deal = deals.id AND event LIKE '%"event":"played"%')"""
    return {row["id"] for row in database.execute(query, (game_id,))}


def save(database: sqlite3.Connection, game: Game) -> Game:
    """Write whatever differs from the stored game, and give it back with all its ids."""
    rules, game_id = json.dumps(asdict(game.rules)), game.id
    if game_id is None:
        values = game.key, game.started.isoformat(), json.dumps(game.players), rules, game.target
        game_id = database.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?)", values
        ).lastrowid
        assert game_id
    database.execute("UPDATE games SET rules = ? WHERE id = ?", (rules, game_id))
    stored = {line.id: line for line in load(database, game_id).lines}
    for gone in stored.keys() - {line.id for line in game.lines}:
        database.execute("DELETE FROM rounds WHERE id = ?", (gone,))
    for line in game.lines:
        if line != stored.get(line.id):
            _save_line(database, game_id, line)
    return load(database, game_id)


def _save_line(database: sqlite3.Connection, game_id: int, line: ScoreLine) -> None:
    texts = map(json.dumps, (line.entry, line.scores, asdict(line.rules)))
    database.execute(
        "REPLACE INTO rounds (id, game, key, deal, version, entry, scores, rules) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (line.id, game_id, line.key or secrets.token_hex(16), line.round_id, line.edits, *texts),
    )


def delete(database: sqlite3.Connection, game_id: int) -> None:
    database.execute("DELETE FROM games WHERE id = ?", (game_id,))

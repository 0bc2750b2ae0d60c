"""Games and their score lines, in the tables `games` and `rounds`."""

import json
import secrets
import sqlite3
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache

import msgspec

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.play.game import Game, ScoreLine
from rummyscan.solver.play.lineup import Lineup
from rummyscan.solver.play.refusals import GoneError
from rummyscan.solver.text.words import say


def load(database: sqlite3.Connection, game_id: int) -> Game:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    if row is None:
        raise GoneError(say("That game is not here any more; choose another under Scores."))
    rows = database.execute("SELECT * FROM rounds WHERE game = ? ORDER BY id", (game_id,))
    return Game(
        row["key"],
        datetime.fromisoformat(row["started"]),
        json.loads(row["players"]),
        _rules(row["rules"]),
        row["target"],
        tuple(_line(each, row["rules"]) for each in rows),
        game_id,
        msgspec.json.decode(row["lineup"], type=Lineup),
    )


def _line(row: sqlite3.Row, games_rules: str) -> ScoreLine:
    scores = json.loads(row["scores"])
    return ScoreLine(
        json.loads(row["entry"]),
        tuple(json.loads(row["places"]) if row["places"] else range(len(scores))),
        scores,
        _rules(row["rules"] or games_rules),
        row["deal"],
        row["key"],
        row["version"],
        row["id"],
    )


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
    lineup = msgspec.json.encode(game.lineup).decode()
    values = json.dumps(game.players), json.dumps(asdict(game.rules)), game.target, lineup
    insert = "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)"
    first = game.key, game.started.isoformat()
    game_id = game.id or database.execute(insert, (*first, *values)).lastrowid
    assert game_id
    update = "UPDATE games SET players = ?, rules = ?, target = ?, lineup = ? WHERE id = ?"
    database.execute(update, (*values, game_id))
    stored = {line.id: line for line in load(database, game_id).lines}
    for gone in stored.keys() - {line.id for line in game.lines}:
        database.execute("DELETE FROM rounds WHERE id = ?", (gone,))
    for line in game.lines:
        if line != stored.get(line.id):
            _save_line(database, game_id, line)
    return load(database, game_id)


def _save_line(database: sqlite3.Connection, game_id: int, line: ScoreLine) -> None:
    texts = map(json.dumps, (line.entry, line.places, line.scores, asdict(line.rules)))
    database.execute(
        "REPLACE INTO rounds (id, game, key, deal, version, entry, places, scores, rules) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (line.id, game_id, line.key or secrets.token_hex(16), line.round_id, line.edits, *texts),
    )


def delete(database: sqlite3.Connection, game_id: int) -> None:
    database.execute("DELETE FROM games WHERE id = ?", (game_id,))

"""Each round's game state, in the tables `deals` and `events`."""

import sqlite3
import time
from dataclasses import asdict, replace

import msgspec

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.play.state import GameState, Mode
from rummyscan.solver.referee.events import Event
from rummyscan.solver.referee.round import Round
from rummyscan.solver.text.errors import InputError
from rummyscan.webui.storage import around, games, settings

_KEPT_WITHOUT_A_GAME = 20
_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class _Deal(msgspec.Struct):
    """How a round began. Its events are replayed from this."""

    rules: dict[str, object]
    players: tuple[str, ...]
    starter: int
    timed: bool
    places: tuple[int, ...] = ()  # in the game's list, which has today's names


def load(database: sqlite3.Connection, round_id: int) -> GameState | None:
    return _first(database, "WHERE id = ?", round_id)


def load_current(database: sqlite3.Connection) -> GameState | None:
    return _first(database, "ORDER BY revision_offset DESC")


def load_last_of(database: sqlite3.Connection, game_id: int) -> GameState | None:
    return _first(database, "WHERE game = ? ORDER BY id DESC", game_id)


def _first(database: sqlite3.Connection, clause: str, *values: int) -> GameState | None:
    if not (row := database.execute(f"SELECT * FROM deals {clause} LIMIT 1", values).fetchone()):
        return None
    deal = msgspec.json.decode(row["start"], type=_Deal)
    rules = msgspec.convert(deal.rules, Rules)
    events = database.execute(
        "SELECT event FROM events WHERE deal = ? ORDER BY number", (row["id"],)
    )
    game = games.load(database, row["game"]) if row["game"] else None
    may_be_hands_free = (
        game and not rules.is_gin and settings.load(database).get("hands_free", True)
    )
    mode: Mode = "hands-free" if may_be_hands_free else "taps"
    try:
        names = game.names_of(deal.places or range(len(deal.players))) if game else deal.players
        dealt = Round.deal(rules, names, deal.starter, timed=deal.timed)
        round_ = dealt.replay(_EVENT.decode(event) for (event,) in events)
        state = GameState(
            round_, game, mode, round_id=row["id"], first_revision=row["revision_offset"]
        )
        return around.with_json(state, row["scene"])
    except (InputError, LookupError, TypeError) as error:
        raise sqlite3.DatabaseError from error


def save(database: sqlite3.Connection, state: GameState) -> GameState:
    """Write a round, but not its game. Events are only ever added, so old ones are left alone."""
    round_id = state.round_id or _insert(database, state)
    database.execute(
        "UPDATE deals SET revision_offset = ?, scene = ?, touched = ? WHERE id = ?",
        (state.first_revision, around.to_json(state), time.time(), round_id),
    )
    count = "SELECT coalesce(max(number) + 1, 0) FROM events WHERE deal = ?"
    stored = database.execute(count, (round_id,)).fetchone()[0]
    new = enumerate(state.round.events[stored:], stored)
    rows = [(round_id, number, _text(event)) for number, event in new]
    database.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
    return replace(state, round_id=round_id)


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _insert(database: sqlite3.Connection, state: GameState) -> int | None:
    database.execute(
        "DELETE FROM deals WHERE id IN "
        "(SELECT id FROM deals WHERE game IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (_KEPT_WITHOUT_A_GAME,),
    )
    start, names = state.round.start, state.round.players
    places = state.game.places_of(names) if state.game else ()
    deal = _Deal(asdict(start.rules), names, start.current, start.timed, places)
    insert = "INSERT INTO deals (game, start) VALUES (?, ?)"
    return database.execute(insert, (state.game and state.game.id, _text(deal))).lastrowid

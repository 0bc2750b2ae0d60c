"""Stored games: their rounds, totals and winner."""

import json
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from typing import Any

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.playable import check_playable
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import MOST_POINTS, check_players, leaders
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.webui.storage.store import Store

MOST_ROUNDS = 1000
_ROUNDS = """SELECT *, EXISTS (
    SELECT 1 FROM events WHERE deal = rounds.deal AND json_extract(event, '$.event') = 'played'
) AS followed FROM rounds WHERE game = ? ORDER BY id"""


class GoneError(InputError):
    """The game or round is not there."""


class ConflictError(InputError):
    """Someone else changed the game first."""


class FullError(InputError):
    """The game has no room for another round."""


@dataclass(frozen=True)
class ScoreLine:
    id: int
    key: str
    entry: dict[str, Any]
    scores: list[int]
    rules: Rules
    edits: int
    deal: int | None  # its events, if it was dealt here
    followed: bool  # some of them are plays, so there is something to review

    @property
    def is_adjustment(self) -> bool:
        return "adjust" in self.entry


@dataclass(frozen=True)
class Game:
    id: int
    started: datetime
    players: list[str]
    rules: Rules
    target: int
    rounds: list[ScoreLine]

    @property
    def running_totals(self) -> list[list[int]]:
        """For each player: 0, then their total after each round."""
        seats = range(len(self.players))
        return [[0, *accumulate(line.scores[i] for line in self.rounds)] for i in seats]

    @property
    def totals(self) -> list[int]:
        return [running[-1] for running in self.running_totals]

    @property
    def winners(self) -> list[str]:
        return leaders(dict(zip(self.players, self.totals, strict=True)), self.target)

    @property
    def played(self) -> int:
        """How many rounds there have been, not counting adjustments."""
        return sum(not line.is_adjustment for line in self.rounds)

    @property
    def why_full(self) -> Text | None:
        """Why no more rounds can be scored, if none can."""
        if len(self.rounds) < MOST_ROUNDS:
            return None
        return say("A game holds {most} rounds; start another.", most=MOST_ROUNDS)

    @property
    def labelled_rounds(self) -> list[tuple[Text, ScoreLine]]:
        numbers = accumulate(int(not line.is_adjustment) for line in self.rounds)
        return [
            (say("Adjustment") if r.is_adjustment else say("Round {number}", number=number), r)
            for number, r in zip(numbers, self.rounds, strict=True)
        ]

    def round(self, round_id: int) -> ScoreLine:
        for line in self.rounds:
            if line.id == round_id:
                return line
        raise GoneError(say("That round has been undone; add it again."))

    def round_of(self, deal: int | None) -> ScoreLine | None:
        """The score of a round that was followed."""
        return next((line for line in self.rounds if deal and line.deal == deal), None)

    def rules_for(self, line: ScoreLine | None, racks: Iterable[str] = ()) -> Rules:
        """A round keeps the rules that first scored it. Inks score nothing, so today's will do."""
        if not line:
            return self.rules
        inks = {tile.ink for rack in racks for tile in parse_tiles(rack)}
        fits = inks <= {*line.rules.inks, None}
        return line.rules if fits else replace(line.rules, colours=self.rules.colours)

    def scored(
        self, entry: Entry, line: ScoreLine | None = None
    ) -> tuple[dict[str, Any], list[int]]:
        """An entry as it is stored, and each seat's points; in the place of `played`, if given."""
        stored, score = entry.scored(self.players, self.rules_for(line, entry.racks or ()))
        return stored, [score.scores[name] for name in self.players]


class Games:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Game]:
        with self._store.transaction() as database:
            rows = database.execute("SELECT id FROM games ORDER BY id DESC").fetchall()
            return [_load(database, row["id"]) for row in rows]

    def get(self, game: int) -> Game:
        with self._store.transaction() as database:
            return _load(database, game)

    def start(self, key: str, players: list[str], rules: Rules, target: int) -> int:
        check_players(players, rules)
        check_playable(rules, len(players))
        if not 0 <= target <= MOST_POINTS:
            raise InputError(say("The target runs from 0 to {most}; correct it.", most=MOST_POINTS))
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._store.transaction(write=True) as database:
            database.execute(
                "INSERT OR IGNORE INTO games VALUES (NULL, ?, ?, ?, ?, ?)",
                (key, started, json.dumps(players), json.dumps(asdict(rules)), target),
            )
            return int(database.execute("SELECT id FROM games WHERE key = ?", (key,)).fetchone()[0])

    def change_rules(self, game: int, rules: Rules) -> None:
        """For the rounds to come."""
        with self._store.transaction(write=True) as database:
            change = "UPDATE games SET rules = ? WHERE id = ?"
            database.execute(change, (json.dumps(asdict(rules)), game))

    def delete(self, game: int) -> None:
        with self._store.transaction(write=True) as database:
            database.execute("DELETE FROM games WHERE id = ?", (game,))

    def add_round(
        self, game_id: int, entry: Entry, key: str, after: int | None, deal: int | None
    ) -> bool:
        """False if it had been added already.

        `key` guards against a double tap, and `after` against two phones scoring one round.
        If `deal` has been scored already, this entry takes that line.
        """
        with self._store.transaction(write=True) as database:
            game = _load(database, game_id)
            # Sent again, perhaps corrected, because the first answer never arrived.
            if first := next((line for line in game.rounds if line.key == key), None):
                _change(database, game, first, entry, may=not first.edits)
                return False
            if after is not None and after < game.played:
                raise ConflictError(
                    say("Someone has just saved a round; check the scores before saving this too.")
                )
            if scored := game.round_of(deal):
                _change(database, game, scored, entry, may=True)
                database.execute("UPDATE rounds SET key = ? WHERE id = ?", (key, scored.id))
            else:
                _insert(database, game, entry, key, deal)
            return True

    def edit_round(self, game_id: int, round_id: int, entry: Entry, was: object = None) -> None:
        """`was` is the stored entry that the editor began from."""
        with self._store.transaction(write=True) as database:
            game = _load(database, game_id)
            line = game.round(round_id)
            _change(database, game, line, entry, may=was in (None, line.entry))
            database.execute("UPDATE rounds SET version = version + 1 WHERE id = ?", (round_id,))

    def score_deal(self, game_id: int, deal: int, entry: Entry, rules: Rules) -> None:
        """A followed round has one line, however often it is scored."""
        with self._store.transaction(write=True) as database:
            game = replace(_load(database, game_id), rules=rules)
            if line := game.round_of(deal):
                _change(database, game, line, entry, may=True)
            else:
                _insert(database, game, entry, secrets.token_hex(16), deal)

    def undo_round(self, game_id: int, round_id: int) -> None:
        with self._store.transaction(write=True) as database:
            database.execute("DELETE FROM rounds WHERE game = ? AND id = ?", (game_id, round_id))


def _insert(
    database: sqlite3.Connection, game: Game, entry: Entry, key: str, deal: int | None
) -> None:
    if game.why_full:
        raise FullError(game.why_full)
    database.execute(
        "INSERT INTO rounds (game, key, deal, entry, scores, rules) VALUES (?, ?, ?, ?, ?, ?)",
        (game.id, key, deal, *map(json.dumps, (*game.scored(entry), asdict(game.rules)))),
    )


def _change(
    database: sqlite3.Connection, game: Game, line: ScoreLine, entry: Entry, *, may: bool
) -> None:
    stored, scores = game.scored(entry, line)
    if stored == line.entry:
        return
    if not may:
        raise ConflictError(
            say("Someone has corrected this round meanwhile. That was kept; look at it again.")
        )
    change = "UPDATE rounds SET entry = ?, scores = ? WHERE id = ?"
    database.execute(change, (json.dumps(stored), json.dumps(scores), line.id))


@lru_cache
def _rules(stored: str) -> Rules:
    return Rules(**json.loads(stored))


def _load(database: sqlite3.Connection, game: int) -> Game:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise GoneError(say("That game is not here any more; choose another under Scores."))
    rounds = [
        ScoreLine(
            each["id"],
            each["key"],
            json.loads(each["entry"]),
            json.loads(each["scores"]),
            _rules(each["rules"] or row["rules"]),
            each["version"],
            each["deal"],
            bool(each["followed"]),
        )
        for each in database.execute(_ROUNDS, (game,))
    ]
    started, players = datetime.fromisoformat(row["started"]), json.loads(row["players"])
    return Game(game, started, players, _rules(row["rules"]), row["target"], rounds)

"""The event log of each round that has been followed."""

import sqlite3
import time
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import msgspec

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.events import Event
from rummyscan.solver.referee.round import Round
from rummyscan.solver.text.errors import InputError
from rummyscan.webui.storage.scene import Scene
from rummyscan.webui.storage.store import Store

_KEPT_WITHOUT_A_GAME = 20
_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


@dataclass(frozen=True)
class StoredRound:
    """One round, and its place in the evening."""

    round: Round
    game: int | None = None
    offset: int = 0  # keeps revisions rising from one round to the next
    scene: Scene = field(default_factory=Scene)
    id: int | None = None  # None until it is stored
    touched: float = field(default_factory=time.time)

    @property
    def revision(self) -> int:
        return self.offset + self.round.revision

    @cached_property
    def lying(self) -> Table:
        """The table as it was last seen, legal or not."""
        return self.round.state.table if self.scene.table is None else parse_table(self.scene.table)


class _Start(msgspec.Struct):
    rules: dict[str, object]
    players: tuple[str, ...]
    starter: int
    timed: bool


class Deals:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, deal: int) -> StoredRound | None:
        return self._find("WHERE id = ?", deal)

    def current(self) -> StoredRound | None:
        return self._find("ORDER BY revision_offset DESC")

    def last_of(self, game: int) -> StoredRound | None:
        return self._find("WHERE game = ? ORDER BY id DESC", game)

    def _find(self, clause: str, *values: int) -> StoredRound | None:
        with self._store.transaction() as database:
            row = database.execute(f"SELECT * FROM deals {clause} LIMIT 1", values).fetchone()
            return row and _load(database, row)

    def save(self, deal: StoredRound) -> StoredRound:
        """Events are only ever added, so those already on disk are left alone."""
        with self._store.transaction(write=True, thoroughly=False) as database:
            deal = replace(deal, id=deal.id or _insert(database, deal), touched=time.time())
            database.execute(
                "UPDATE deals SET revision_offset = ?, scene = ?, touched = ? WHERE id = ?",
                (deal.offset, _text(deal.scene), deal.touched, deal.id),
            )
            count = "SELECT count(*) FROM events WHERE deal = ?"
            stored = database.execute(count, (deal.id,)).fetchone()[0]
            new = enumerate(deal.round.events[stored:], stored)
            rows = [(deal.id, number, _text(event)) for number, event in new]
            database.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
            return deal


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _insert(database: sqlite3.Connection, deal: StoredRound) -> int | None:
    database.execute(
        "DELETE FROM deals WHERE id IN "
        "(SELECT id FROM deals WHERE game IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (_KEPT_WITHOUT_A_GAME,),
    )
    start = deal.round.start
    dealt = _Start(asdict(start.rules), deal.round.players, start.current, start.timed)
    insert = "INSERT INTO deals (game, start) VALUES (?, ?)"
    return database.execute(insert, (deal.game, _text(dealt))).lastrowid


def _load(database: sqlite3.Connection, row: sqlite3.Row) -> StoredRound:
    start = msgspec.json.decode(row["start"], type=_Start)
    rules = msgspec.convert(start.rules, Rules)
    dealt = Round.deal(rules, start.players, start.starter, timed=start.timed)
    events = database.execute(
        "SELECT event FROM events WHERE deal = ? ORDER BY number", (row["id"],)
    )
    try:
        round_ = dealt.replay(_EVENT.decode(event) for (event,) in events)
    except (InputError, LookupError, TypeError) as error:
        raise sqlite3.DatabaseError from error
    scene = msgspec.json.decode(row["scene"], type=Scene)
    return StoredRound(
        round_, row["game"], row["revision_offset"], scene, row["id"], row["touched"]
    )

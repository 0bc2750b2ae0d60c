"""The SQLite file that holds games, rounds and settings, and its migrations."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say

_APPLICATION_ID = 0x52554D4D  # "RUMM"
# Each list takes the file to the next format. A released list never changes.
_MIGRATIONS = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE games (
            id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, started TEXT NOT NULL,
            players TEXT NOT NULL, rules TEXT NOT NULL, target INTEGER NOT NULL)""",
        """CREATE TABLE rounds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, key TEXT NOT NULL,
            entry TEXT NOT NULL, scores TEXT NOT NULL, UNIQUE (game, key))""",
        f"PRAGMA application_id = {_APPLICATION_ID}",
    ],
    [
        """CREATE TABLE deals (
            id INTEGER PRIMARY KEY AUTOINCREMENT, game INTEGER REFERENCES games ON DELETE CASCADE,
            start TEXT NOT NULL, revision_offset INTEGER NOT NULL DEFAULT 0,
            scene TEXT NOT NULL DEFAULT '{}', touched REAL NOT NULL DEFAULT 0)""",
        """CREATE TABLE events (
            deal INTEGER NOT NULL REFERENCES deals ON DELETE CASCADE, number INTEGER NOT NULL,
            event TEXT NOT NULL, PRIMARY KEY (deal, number)) WITHOUT ROWID""",
        "ALTER TABLE rounds ADD COLUMN rules TEXT",
        "UPDATE rounds SET rules = (SELECT rules FROM games WHERE games.id = rounds.game)",
        "ALTER TABLE rounds ADD COLUMN version INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE rounds ADD COLUMN deal INTEGER REFERENCES deals ON DELETE SET NULL",
    ],
    [  # It also has more kinds of event, and more in the column `scene`.
        "ALTER TABLE games ADD COLUMN lineup TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE rounds ADD COLUMN places TEXT",  # NULL is the first so many players
    ],
]
FORMAT_VERSION = len(_MIGRATIONS)
_SECONDS_FOR_A_LOCK = 3


class StorageError(InputError):
    """The data folder or its database cannot be used. Nothing in it was changed."""


class Store:
    """The SQLite file of games, rounds and settings."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "games.sqlite"
        self._checked = False

    @contextmanager
    def transaction(
        self, *, write: bool = False, thoroughly: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """All of a write is on the disk when this ends, or none of it is.

        A thorough write first reads the whole file for damage, which is too slow for every turn.
        """
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = sqlite3.connect(self.path, _SECONDS_FOR_A_LOCK, isolation_level=None)
            with closing(connection) as database:
                database.row_factory = sqlite3.Row
                database.execute("PRAGMA foreign_keys = ON")
                self._prepare(database, thoroughly=(write and thoroughly) or not self._checked)
                database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield database
                database.execute("COMMIT")
        except (OSError, sqlite3.OperationalError) as error:
            raise StorageError(self._cannot_save(error)) from None
        except (sqlite3.DatabaseError, json.JSONDecodeError, msgspec.DecodeError):
            raise StorageError(
                say(
                    "{path} is damaged, and was left as it is; put back a backup, "
                    "or move it away to start afresh.",
                    path=self.path,
                )
            ) from None

    def _cannot_save(self, error: Exception) -> Text:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return say(
                "{path} is in use by another program; close that program, and try again.",
                path=self.path,
            )
        return say(
            "Nothing can be saved in {path} ({reason}); free some space or make the "
            "folder writable, or start with --data-dir and another folder.",
            path=self.path.parent,
            reason=getattr(error, "strerror", error),
        )

    def _prepare(self, database: sqlite3.Connection, *, thoroughly: bool) -> None:
        version = _ask(database, "PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise StorageError(
                say("{path} was made by a newer rummyscan; update rummyscan.", path=self.path)
            )
        if version > 0:
            sound = not thoroughly or _ask(database, "PRAGMA quick_check") == "ok"
            if not sound or _ask(database, "PRAGMA application_id") != _APPLICATION_ID:
                raise sqlite3.DatabaseError
        # SQLite takes a file of a byte or so for an empty database, and would write over it.
        elif version < 0 or 0 < self.path.stat().st_size < 512:
            raise sqlite3.DatabaseError
        if version < FORMAT_VERSION:
            self._migrate(database)
        self._checked = True

    def _migrate(self, database: sqlite3.Connection) -> None:
        database.execute("BEGIN IMMEDIATE")
        version = _ask(database, "PRAGMA user_version")  # another thread may have got here first
        if not version and _ask(database, "SELECT count(*) FROM sqlite_master"):
            raise sqlite3.DatabaseError
        if 0 < version < FORMAT_VERSION:
            self._back_up(self.path.with_name(f"games-format-{version}.sqlite"))
        for statements in _MIGRATIONS[version:]:
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute("COMMIT")

    def _back_up(self, path: Path) -> None:
        with closing(sqlite3.connect(self.path)) as old, closing(sqlite3.connect(path)) as copy:
            old.backup(copy)


def _ask(database: sqlite3.Connection, question: str) -> Any:
    return database.execute(question).fetchone()[0]

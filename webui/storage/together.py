"""Several writes to the store as one transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from rummyscan.webui.storage.store import Store


class _OpenStore(Store):
    """A store that does all its work in a transaction that is already open."""

    def __init__(self, store: Store, database: sqlite3.Connection) -> None:
        super().__init__(store.path.parent)
        self._database = database

    @contextmanager
    def transaction(
        self, *, write: bool = False, thoroughly: bool = True
    ) -> Iterator[sqlite3.Connection]:
        yield self._database


@contextmanager
def together(store: Store) -> Iterator[Store]:
    """A store whose writes all reach the disk when this ends, or none of which does."""
    with store.transaction(write=True) as database:
        yield _OpenStore(store, database)

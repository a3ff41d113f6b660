"""Each database's full-text index.

It is given words that are folded already, with spaces between them, so it needs to know no language.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

import sqlalchemy as sa

from webapp.store.database import Database
from webapp.store.fulltext import sqlite
from webapp.store.fulltext.phrase import Phrase

__all__ = ["Phrase", "index_of"]


class Index(Protocol):
    def create(self, connection: sa.Connection) -> None:
        """The table `search_words`, as the third migration makes it."""

    def add(self, connection: sa.Connection, words_by_entry: Mapping[int, str]) -> None: ...

    def remove(self, connection: sa.Connection, entry_ids: sa.Select[int]) -> None:
        """They are no longer found, but their words stay on the disk until `purge`."""

    def matches(self, connection: sa.Connection, phrases: Sequence[Phrase]) -> sa.SelectBase:
        """The ids of all entries that have every phrase. Run it in the snapshot that the connection must be in."""

    def matches_among(self, connection: sa.Connection, phrases: Sequence[Phrase], entry_ids: list[int]) -> list[int]:
        """Those of some entries that have every phrase."""

    def purge(self, database: Database) -> bool:
        """Clears the disk of all that was deleted. False if it has to be tried again."""


def index_of(connection: sa.Connection) -> Index:
    if connection.dialect.name == "postgresql":
        from webapp.store.fulltext import postgres  # It loads SQLAlchemy's whole dialect.

        return postgres
    return sqlite

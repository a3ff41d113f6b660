"""One FTS5 table, and what it takes to make it forget."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager

import msgspec
import sqlalchemy as sa

from webapp.store.fulltext.phrase import Phrase

MERGE_PAGES = 64  # What one transaction of a merge writes.
SMALL_INDEX_PAGES = 64
# Each merge lengthens FTS5's record of its segments, and SQLite 3.40 calls the index corrupt at twice this.
MOST_STRUCTURE_BYTES = 2000
STRUCTURE_PAGE = 10
FILLER = 0  # No entry has this id.

_CHANGES = sa.select(sa.func.total_changes())


def query_for(phrases: Sequence[Phrase]) -> str:
    return " ".join(f'"{" ".join(phrase.words)}"{"*" * phrase.prefix}' for phrase in phrases)


class Fts5:
    def __init__(self, name: str) -> None:
        self.name = name
        self._rows = sa.table(name, sa.column("rowid", sa.Integer), sa.column("words"))
        self._pages = sa.table(f"{name}_data", sa.column("id"), sa.column("block"))

    def create(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql(
            f"CREATE VIRTUAL TABLE {self.name} USING fts5(words, tokenize = ascii, columnsize = 0)"
        )
        self._command(connection, "usermerge", 2)  # So that a merge goes on until it is done.

    def drop(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql(f"DROP TABLE {self.name}")

    def add(self, connection: sa.Connection, words_by_id: Mapping[int, str]) -> None:
        connection.execute(self._rows.insert(), [{"rowid": key, "words": words} for key, words in words_by_id.items()])

    def remove(self, connection: sa.Connection, ids: list[int]) -> None:
        connection.execute(self._rows.delete().where(self._rows.c.rowid.in_(ids)))

    def matches(self, connection: sa.Connection, query: str, sorted_ids: list[int]) -> Sequence[int]:
        """The `+` keeps SQLite from running the query again for each id."""
        statement = f"""SELECT rowid FROM {self.name} WHERE words MATCH ?
            AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT value FROM json_each(?))"""
        values = (query, sorted_ids[0], sorted_ids[-1], msgspec.json.encode(sorted_ids).decode())
        return connection.exec_driver_sql(statement, values).scalars().all()

    def compact(self, connection: sa.Connection) -> None:
        """Leaves one segment to look a word up in, where adding has left a dozen."""
        self._command(connection, "optimize")

    def is_empty(self, connection: sa.Connection) -> bool:
        return connection.scalar(sa.select(self._rows.c.rowid).where(self._rows.c.rowid > FILLER).limit(1)) is None

    def forget_removed(self, write: Callable[[], AbstractContextManager[sa.Connection]]) -> None:
        """FTS5 notes a removal in a new segment, and drops the words only in a merge into its top level.

        A negative merge sets that up, unless all segments happen to share a level. A second one, after a new segment,
        always does.
        """
        with write() as connection:
            if self._needs_rebuilding(connection):
                self._command(connection, "rebuild")
                return
        for _ in range(2):
            with write() as connection:
                connection.execute(self._rows.insert().prefix_with("OR REPLACE"), {"rowid": FILLER, "words": "0"})
            with write() as connection:
                self._command(connection, "merge", -1)
        merging = True
        while merging:
            with write() as connection:
                before = connection.scalars(_CHANGES).one()
                self._command(connection, "merge", MERGE_PAGES)
                merging = connection.scalars(_CHANGES).one() > before + 1

    def _needs_rebuilding(self, connection: sa.Connection) -> bool:
        pages = self._pages
        small = connection.scalar(sa.select(pages.c.id).offset(SMALL_INDEX_PAGES).limit(1)) is None
        structure = sa.select(sa.func.length(pages.c.block)).where(pages.c.id == STRUCTURE_PAGE)
        return small or connection.scalars(structure).one() > MOST_STRUCTURE_BYTES

    def _command(self, connection: sa.Connection, name: str, argument: int | None = None) -> None:
        connection.exec_driver_sql(f"INSERT INTO {self.name} ({self.name}, rank) VALUES (?, ?)", (name, argument))

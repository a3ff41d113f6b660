"""FTS5, and what it takes to make SQLite forget."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from webapp.store.batches import Batches
from webapp.store.database import Database
from webapp.store.fulltext.phrase import Phrase

MERGE_PAGES = 64  # What one transaction of a purge writes.
SMALL_INDEX_PAGES = 64
# Each purge lengthens FTS5's record of its segments, and SQLite 3.40 calls the index corrupt at twice this.
MOST_STRUCTURE_BYTES = 2000

_index = sa.table("search_words", sa.column("rowid", sa.Integer), sa.column("words"))
_pages = sa.table("search_words_data", sa.column("id"), sa.column("block"))
_STRUCTURE_BYTES = sa.select(sa.func.length(_pages.c.block)).where(_pages.c.id == 10)
_CHANGES = sa.select(sa.func.total_changes())


def create(connection: sa.Connection) -> None:
    connection.exec_driver_sql("CREATE VIRTUAL TABLE search_words USING fts5(words, tokenize = ascii, columnsize = 0)")
    _command(connection, "usermerge", 2)  # So that a merge goes on until it is done.


def add(connection: sa.Connection, words_by_entry: Mapping[int, str]) -> None:
    rows = [{"rowid": entry_id, "words": words} for entry_id, words in sorted(words_by_entry.items())]
    connection.execute(_index.insert(), rows)


def remove(connection: sa.Connection, entry_ids: sa.Select[int]) -> None:
    connection.execute(_index.delete().where(_index.c.rowid.in_(entry_ids)))


def matching(phrases: Sequence[Phrase]) -> sa.Subquery:
    query = " ".join(f'"{" ".join(phrase.words)}"{"*" * phrase.prefix}' for phrase in phrases)
    return sa.select(_index.c.rowid).where(_index.c.words.match(query)).subquery()


def purge(database: Database) -> bool:
    """False if a reader was in the way of the last step."""
    with database.write() as connection:
        small = connection.scalar(sa.select(_pages.c.id).offset(SMALL_INDEX_PAGES).limit(1)) is None
        if rebuild := small or connection.scalars(_STRUCTURE_BYTES).one() > MOST_STRUCTURE_BYTES:
            _command(connection, "rebuild")
    if not rebuild:
        _merge_all_segments(database)
    return database.scrub()


def _merge_all_segments(database: Database) -> None:
    """FTS5 notes a deletion in a new segment, and drops the words only in a merge into its top level.

    A negative merge sets that up, unless all segments happen to share a level. A second one, after a new segment,
    always does.
    """
    for _ in range(2):
        with database.write() as connection:
            connection.execute(_index.insert().prefix_with("OR REPLACE"), {"rowid": 0, "words": "0"})
        with database.write() as connection:
            _command(connection, "merge", -1)
    batches, merging = Batches(database), True
    while merging:
        with batches.write() as connection:
            before = connection.scalars(_CHANGES).one()
            _command(connection, "merge", MERGE_PAGES)
            merging = connection.scalars(_CHANGES).one() > before + 1


def _command(connection: sa.Connection, name: str, argument: int | None = None) -> None:
    connection.exec_driver_sql("INSERT INTO search_words (search_words, rank) VALUES (?, ?)", (name, argument))

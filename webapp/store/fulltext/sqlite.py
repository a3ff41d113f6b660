"""FTS5, in a table for each run of entries.

To make FTS5 forget a word, its whole table has to be written again. In parts, that costs the same in any store.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import sqlalchemy as sa

from webapp.store.batches import Batches
from webapp.store.database import Database
from webapp.store.fulltext.fts5 import Fts5, query_for
from webapp.store.fulltext.phrase import Phrase

PART_BITS = 12  # An entry's id without its last so many bits is the number of its part. Changing it takes a migration.
MOST_IN_A_UNION = 500  # SQLite's limit.

_parts = sa.table("search_parts", sa.column("number", sa.Integer), sa.column("removals", sa.Integer))  # Since a purge.


class _Dropped(Exception):
    """Another process has found the part empty since this one began to purge it."""


def create(connection: sa.Connection) -> None:
    Fts5("search_words").create(connection)


def add(connection: sa.Connection, words_by_entry: Mapping[int, str]) -> None:
    for number, ids in _by_part(words_by_entry):
        if connection.execute(_parts.insert().prefix_with("OR IGNORE"), {"number": number, "removals": 0}).rowcount:
            _part(number).create(connection)
        _part(number).add(connection, {entry_id: words_by_entry[entry_id] for entry_id in ids})
        if (ids[-1] + 1) >> PART_BITS > number:  # It is full.
            _part(number).compact(connection)


def remove(connection: sa.Connection, entry_ids: sa.Select[int]) -> None:
    for number, ids in _by_part(connection.scalars(entry_ids)):
        _part(number).remove(connection, ids)
        connection.execute(_parts.update().where(_parts.c.number == number).values(removals=_parts.c.removals + 1))


def matches(connection: sa.Connection, phrases: Sequence[Phrase]) -> sa.SelectBase:
    """As text, since SQLAlchemy would take longer to build so many selects than SQLite takes to run them."""
    numbers = connection.scalars(sa.select(_parts.c.number)).all()
    if not numbers:
        return sa.select(sa.null()).where(sa.false())
    each = [f"SELECT rowid AS id FROM {_part(number).name} WHERE words MATCH :query" for number in numbers]
    unions = (" UNION ALL ".join(each[at : at + MOST_IN_A_UNION]) for at in range(0, len(each), MOST_IN_A_UNION))
    statement = sa.text(" UNION ALL ".join(f"SELECT id FROM ({union})" for union in unions))
    return statement.bindparams(sa.bindparam("query", query_for(phrases), unique=True)).columns(sa.column("id"))


def matches_among(connection: sa.Connection, phrases: Sequence[Phrase], entry_ids: list[int]) -> list[int]:
    query = query_for(phrases)
    return [found for number, ids in _by_part(entry_ids) for found in _part(number).matches(connection, query, ids)]


def purge(database: Database) -> bool:
    """False if a reader was in the way of the last step."""
    batches = Batches(database)
    while _purge_a_part(batches):
        pass
    return database.scrub()


def _purge_a_part(batches: Batches) -> bool:
    with batches.write() as connection:
        stale = connection.execute(sa.select(_parts).where(_parts.c.removals > 0).limit(1)).first()
        if stale is None:
            return False
        part, this = _part(stale.number), _parts.c.number == stale.number
        if part.is_empty(connection):
            part.drop(connection)
            connection.execute(_parts.delete().where(this))
            return True

    @contextlib.contextmanager
    def write() -> Iterator[sa.Connection]:
        with batches.write() as connection:
            if connection.scalar(sa.select(_parts.c.number).where(this)) is None:
                raise _Dropped
            yield connection

    with contextlib.suppress(_Dropped):
        part.forget_removed(write)
        with write() as connection:
            connection.execute(_parts.update().where(this, _parts.c.removals == stale.removals).values(removals=0))
    return True


@functools.cache
def _part(number: int) -> Fts5:
    return Fts5(f"search_words_{number}")


def _by_part(entry_ids: Iterable[int]) -> list[tuple[int, list[int]]]:
    return [(number, list(ids)) for number, ids in itertools.groupby(sorted(entry_ids), lambda id_: id_ >> PART_BITS)]

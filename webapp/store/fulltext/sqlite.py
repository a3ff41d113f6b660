"""FTS5, in a table for each run of entries.

To make FTS5 forget a word, its whole table has to be written again. In parts, that costs the same in any store.
"""

import itertools
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from webapp.store.batches import Batches
from webapp.store.database import Database
from webapp.store.fulltext.fts5 import Fts5
from webapp.store.fulltext.phrase import Phrase
from webapp.store.schema import search_entries

PART_BITS = 12  # An entry's id without its last so many bits is the number of its part. Changing it takes a migration.
MOST_IN_A_UNION = 500  # SQLite's limit.

_parts = sa.table("search_parts", sa.column("number", sa.Integer), sa.column("removals", sa.Integer))  # Since a purge.


def create(connection: sa.Connection) -> None:
    Fts5("search_words").create(connection)


def add(connection: sa.Connection, words_by_entry: Mapping[int, str]) -> None:
    for number, rows in itertools.groupby(sorted(words_by_entry.items()), lambda row: row[0] >> PART_BITS):
        if connection.execute(_parts.insert().prefix_with("OR IGNORE"), {"number": number, "removals": 0}).rowcount:
            _part(number).create(connection)
        _part(number).add(connection, dict(rows))


def remove(connection: sa.Connection, entry_ids: sa.Select[int]) -> None:
    for number in _parts_with(connection, entry_ids):
        _part(number).remove(connection, entry_ids)
        connection.execute(_parts.update().where(_parts.c.number == number).values(removals=_parts.c.removals + 1))


def holds(
    connection: sa.Connection, phrases: Sequence[Phrase], among: sa.ColumnElement[bool] | None = None
) -> sa.ColumnElement[bool]:
    if among is None:
        numbers = connection.scalars(sa.select(_parts.c.number)).all()
    else:
        numbers = _parts_with(connection, sa.select(search_entries.c.id).where(among))
    if not numbers:
        return sa.false()
    matches = _matches(numbers, phrases)
    if among is None:
        return search_entries.c.id.in_(matches)
    return among & (search_entries.c.id + 0).in_(matches)  # Or each match is looked up in each conversation.


def purge(database: Database) -> bool:
    """False if a reader was in the way of the last step."""
    batches = Batches(database)
    while _purge_a_part(batches):
        pass
    return database.scrub()


def _matches(numbers: Sequence[int], phrases: Sequence[Phrase]) -> sa.TextualSelect:
    """As text, since SQLAlchemy would take longer to build so many selects than SQLite takes to run them."""
    query = " ".join(f'"{" ".join(phrase.words)}"{"*" * phrase.prefix}' for phrase in phrases)
    each = [f"SELECT rowid AS id FROM {_name(number)} WHERE words MATCH :query" for number in numbers]
    unions = (" UNION ALL ".join(each[at : at + MOST_IN_A_UNION]) for at in range(0, len(each), MOST_IN_A_UNION))
    statement = sa.text(" UNION ALL ".join(f"SELECT id FROM ({union})" for union in unions))
    return statement.bindparams(sa.bindparam("query", query, unique=True)).columns(sa.column("id"))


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
    part.forget_removed(batches)
    with batches.write() as connection:
        connection.execute(_parts.update().where(this, _parts.c.removals == stale.removals).values(removals=0))
    return True


def _part(number: int) -> Fts5:
    return Fts5(_name(number))


def _name(number: int) -> str:
    return f"search_words_{number}"


def _parts_with(connection: sa.Connection, entry_ids: sa.Select[int]) -> Sequence[int]:
    return connection.scalars(sa.select(entry_ids.subquery().c[0].bitwise_rshift(PART_BITS)).distinct()).all()

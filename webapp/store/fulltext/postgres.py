"""A GIN index finds the words, and the text beside it settles their order.

A tsvector cannot do both: it forgets positions past 16,383, and holds 1 MB at most. So long text takes several rows.
"""

from collections.abc import Iterator, Mapping, Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, TSQUERY

from webapp.store.database import Database
from webapp.store.fulltext.phrase import Phrase

WORD_CHARS = 100  # Longer words are known by their start. With ROW_WORDS, this keeps a row under 1 MB.
ROW_WORDS = 2000
OVERLAP_WORDS = 500  # A whole query, so that no phrase falls between two rows.
# The planner takes no account of unpacking each row's words, so it would scan the whole table for a common one. And
# its parallel workers take longer to start than a search takes.
PLANNING = """SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_custom_plan;
    SET LOCAL max_parallel_workers_per_gather = 0"""

_index = sa.table(
    "search_words",
    sa.column("entry_id", sa.Integer),
    sa.column("words"),
    sa.column("lexemes"),
    sa.column("split", sa.Boolean),  # Its entry has other rows.
)


def create(connection: sa.Connection) -> None:
    connection.exec_driver_sql(
        """CREATE TABLE search_words (
            entry_id integer NOT NULL,
            words text NOT NULL,
            lexemes tsvector GENERATED ALWAYS AS (array_to_tsvector(string_to_array(trim(words), ' '))) STORED
        );
        CREATE INDEX search_words_by_entry ON search_words (entry_id);
        CREATE INDEX search_words_by_lexeme ON search_words USING gin (lexemes)"""
    )


def add(connection: sa.Connection, words_by_entry: Mapping[int, str]) -> None:
    if rows := [row for entry_id, text in words_by_entry.items() for row in _rows(entry_id, text)]:
        connection.execute(_index.insert(), rows)


def remove(connection: sa.Connection, entry_ids: sa.Select[int]) -> None:
    connection.execute(_index.delete().where(_index.c.entry_id.in_(entry_ids)))


def matches(
    connection: sa.Connection, phrases: Sequence[Phrase], *conditions: sa.ColumnElement[bool]
) -> sa.Select[int] | sa.CompoundSelect[int]:
    connection.exec_driver_sql(PLANNING)
    rows = sa.select(_index.c.entry_id).where(*conditions)
    in_one_row = rows.where(_has(phrases))
    if len(phrases) == 1:
        return in_one_row
    scattered = rows.where(_index.c.split, _has_words(phrases, "|")).group_by(_index.c.entry_id)
    return sa.union_all(in_one_row, scattered.having(*(sa.func.bool_or(_has([phrase])) for phrase in phrases)))


def matches_among(connection: sa.Connection, phrases: Sequence[Phrase], entry_ids: list[int]) -> list[int]:
    """The planner starts from the words or from the entries, whichever are fewer."""
    wanted = _index.c.entry_id == sa.any_(sa.literal(entry_ids, ARRAY(sa.Integer)))
    return list(connection.scalars(matches(connection, phrases, wanted)))


def purge(database: Database) -> bool:
    """That is left to PostgreSQL's vacuum."""
    return True


def _rows(entry_id: int, text: str) -> Iterator[dict[str, object]]:
    words = _clipped(text.split())
    starts = range(0, len(words), ROW_WORDS - OVERLAP_WORDS)
    for start in starts:
        row = " ".join(words[start : start + ROW_WORDS])
        yield {"entry_id": entry_id, "words": f" {row} ", "split": len(starts) > 1}


def _has(phrases: Sequence[Phrase]) -> sa.ColumnElement[bool]:
    runs = (f" {' '.join(_clipped(words))}{'' if prefix else ' '}" for words, prefix in phrases if len(words) > 1)
    return sa.and_(_has_words(phrases, "&"), *(sa.func.strpos(_index.c.words, run) > 0 for run in runs))


def _has_words(phrases: Sequence[Phrase], operator: str) -> sa.ColumnElement[bool]:
    each = (" & ".join(f"'{word}'" for word in _clipped(words)) + ":*" * prefix for words, prefix in phrases)
    return _index.c.lexemes.bool_op("@@")(sa.cast(operator.join(each), TSQUERY))


def _clipped(words: Sequence[str]) -> list[str]:
    return [word[:WORD_CHARS] for word in words]

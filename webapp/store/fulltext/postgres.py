"""A GIN index finds the words, and the text beside it settles their order.

A tsvector cannot do both: it forgets positions past 16,383, and holds 1 MB at most. So long text takes several rows.
"""

from collections.abc import Iterator, Mapping, Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import TSQUERY

from webapp.store.database import Database
from webapp.store.fulltext.phrase import Phrase

WORD_CHARS = 100  # Longer words are known by their start.
ROW_WORDS = 2000
OVERLAP_WORDS = 500  # A whole query, so that no phrase falls between two rows.

_index = sa.table("search_words", sa.column("entry_id", sa.Integer), sa.column("words"), sa.column("lexemes"))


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
    rows = [{"entry_id": entry_id, "words": row} for entry_id, text in words_by_entry.items() for row in _rows(text)]
    if rows:
        connection.execute(_index.insert(), rows)


def remove(connection: sa.Connection, entry_ids: sa.Select[int]) -> None:
    connection.execute(_index.delete().where(_index.c.entry_id.in_(entry_ids)))


def matching(phrases: Sequence[Phrase]) -> sa.Subquery:
    return sa.intersect(*map(_holding, phrases)).subquery()


def purge(database: Database) -> bool:
    """That is left to PostgreSQL's vacuum."""
    return True


def _rows(text: str) -> Iterator[str]:
    words = [word[:WORD_CHARS] for word in text.split()]
    for start in range(0, len(words), ROW_WORDS - OVERLAP_WORDS):
        yield f" {' '.join(words[start : start + ROW_WORDS])} "


def _holding(phrase: Phrase) -> sa.Select[int]:
    words = [word[:WORD_CHARS] for word in phrase.words]
    query = " & ".join(f"'{word}'" for word in words) + ":*" * phrase.prefix
    found = sa.select(_index.c.entry_id).distinct()
    found = found.where(_index.c.lexemes.bool_op("@@")(sa.cast(query, TSQUERY)))
    if len(words) > 1:
        found = found.where(sa.func.strpos(_index.c.words, f" {' '.join(words)}{'' if phrase.prefix else ' '}") > 0)
    return found

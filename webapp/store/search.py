"""What the search index holds, and what it has yet to be told.

A new turn or title is only marked as not yet searchable, which costs a reply next to nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webapp.store import fulltext
from webapp.store.fulltext import Phrase
from webapp.store.lists import one_of
from webapp.store.schema import conversations, leases, search_entries, turns

TITLE_MARK = "§"  # Starts each word of a title, and no other, so that titles are found without reading any turn.

# Spelled as the partial indexes spell it, or SQLite would not use them.
_new_turn, _new_title = sa.text("NOT turns.searchable"), sa.text("NOT conversations.searchable")
_NEW_TURNS = (
    sa.select(turns.c.id, turns.c.conversation_id, conversations.c.owner_id)
    .join(conversations)
    .where(_new_turn, ~sa.exists().where(leases.c.reply_id == turns.c.id), conversations.c.deleted_at.is_(None))
    .order_by(turns.c.id)
)
_NEW_TITLES = sa.select(conversations.c.id).where(_new_title)
_IS_BEHIND = sa.select(_NEW_TURNS.exists() | _NEW_TITLES.exists())
_ADD = search_entries.insert()


class Entry(NamedTuple):
    conversation_id: str
    turn_id: str | None  # None for the title.
    words: str


def is_behind(connection: sa.Connection) -> bool:
    return bool(connection.scalar(_IS_BEHIND))


def new_turns(connection: sa.Connection, most: int) -> Sequence[sa.Row[str, str, str]]:
    """Each one's id, conversation and owner. A reply is among them once it has ended."""
    return connection.execute(_NEW_TURNS.limit(most)).all()


def claim_turns(connection: sa.Connection, turn_ids: Sequence[str]) -> set[str]:
    """Those that no other process has indexed or erased meanwhile. The caller must add their entries."""
    claim = turns.update().where(turns.c.id.in_(turn_ids), _new_turn).values(searchable=True)
    return set(connection.scalars(claim.returning(turns.c.id)))


def claim_titles(connection: sa.Connection, most: int) -> Sequence[sa.Row[str, str]]:
    """New titles, each after its conversation's id. The caller must add their entries; the old ones are gone."""
    claim = conversations.update().where(conversations.c.id.in_(_NEW_TITLES.limit(most).correlate(None)))
    titles = connection.execute(claim.values(searchable=True).returning(*conversations.c["id", "title"])).all()
    if titles:
        theirs = search_entries.c.conversation_id.in_([title.id for title in titles])
        _remove(connection, theirs & search_entries.c.turn_id.is_(None))
    return titles


def add(connection: sa.Connection, entries: Sequence[Entry]) -> None:
    if entries:
        places = [{"conversation_id": entry.conversation_id, "turn_id": entry.turn_id} for entry in entries]
        rows = connection.execute(_ADD.returning(search_entries), places)
        words = {(entry.conversation_id, entry.turn_id): _as_indexed(entry) for entry in entries}
        fulltext.index_of(connection).add(connection, {row.id: words[row.conversation_id, row.turn_id] for row in rows})


def remove_conversation(connection: sa.Connection, conversation_id: str) -> None:
    _remove(connection, search_entries.c.conversation_id == conversation_id)


def remove_turns(connection: sa.Connection, conversation_id: str, turn_ids: Sequence[str]) -> None:
    theirs = search_entries.c.conversation_id == conversation_id
    _remove(connection, theirs & one_of(search_entries.c.turn_id, turn_ids))


def as_in_titles(phrases: Sequence[Phrase]) -> list[Phrase]:
    return [phrase._replace(words=_marked(phrase.words)) for phrase in phrases]


def _as_indexed(entry: Entry) -> str:
    return entry.words if entry.turn_id else " ".join(_marked(entry.words.split()))


def _marked(words: Sequence[str]) -> list[str]:
    return [TITLE_MARK + word for word in words]


def _remove(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> None:
    fulltext.index_of(connection).remove(connection, sa.select(search_entries.c.id).where(condition))
    connection.execute(search_entries.delete().where(condition))

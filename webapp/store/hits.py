"""Finds the newest conversations that hold some phrases.

No index has both the words and the order of the conversations. A common word is found soonest by trying the newest
ones, and a rare word by sorting all that hold it, so the first way is tried before the second.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import sqlalchemy as sa

from webapp.store import fulltext, search
from webapp.store.fulltext import Phrase
from webapp.store.lists import one_of
from webapp.store.schema import conversations
from webapp.store.schema import search_entries as entries

NEARBY, STEP = 120, 40  # The most conversations that are tried, and how many at a time.
LATEST = 50  # The entries of each that are tried before its older ones.

Condition = sa.ColumnElement[bool]
Hits = dict[str, str | None]  # By conversation: the latest turn that matches, or None for the title.

_own = entries.alias("own")
_own_ids = sa.select(_own.c.id).where(_own.c.conversation_id == conversations.c.id).correlate(conversations)
_last_older = _own_ids.order_by(_own.c.id.desc()).offset(LATEST).limit(1).scalar_subquery()
_ENTRIES = sa.select(entries).join_from(conversations, entries)
_TITLES = _ENTRIES.where(entries.c.turn_id.is_(None))
_LATEST = _ENTRIES.where(entries.c.id > sa.func.coalesce(_last_older, 0))
_OLDER = _ENTRIES.where(entries.c.id <= _last_older)
_BY_IDS = sa.select(entries).where(entries.c.id.in_(sa.bindparam("ids", expanding=True)))
_LAST_ENTRY = sa.func.max(entries.c.id).label("entry_id")
_NEWEST = sa.select(conversations.c.id).order_by(conversations.c.updated_at.desc(), conversations.c.id.desc())


class _Search(ABC):
    """The connection must be in a snapshot."""

    def __init__(self, connection: sa.Connection, phrases: Sequence[Phrase]) -> None:
        self._connection, self._phrases, self._index = connection, phrases, fulltext.index_of(connection)

    def newest(self, wanted: Condition, count: int) -> Hits:
        """In order, and only of the conversations that are wanted."""
        ids = list(self._connection.scalars(_NEWEST.where(wanted).limit(NEARBY)))
        hits: Hits = {}
        for start in range(0, len(ids), STEP):
            hits |= self._quick(ids[start : start + STEP])
            if len(hits) >= count:
                ids = ids[: [at for at, each in enumerate(ids) if each in hits][count - 1] + 1]
                break
            if len(ids) == NEARBY and len(hits) / (start + STEP) < count / NEARBY:  # Too rare to fill the page.
                return self._newest_of_all(wanted, count)
        hits = self._completed(hits, ids)
        return dict([(each, hits[each]) for each in ids if each in hits][:count])

    def of(self, conversation_ids: list[str]) -> Hits:
        return self._completed(self._quick(conversation_ids), conversation_ids)

    def all_conversations(self) -> sa.Select[str]:
        found = self._index.matches(self._connection, self._phrases)
        return sa.select(entries.c.conversation_id).where(entries.c.id.in_(found))

    @abstractmethod
    def _quick(self, conversation_ids: list[str]) -> Hits:
        """Those that are found without trying many entries of any one conversation."""

    def _completed(self, hits: Hits, conversation_ids: list[str]) -> Hits:
        return hits

    def _among(self, candidates: sa.Select[int, str, str], conversation_ids: list[str]) -> Hits:
        theirs = candidates.where(one_of(conversations.c.id, conversation_ids))
        if not (conversation_ids and (rows := self._connection.execute(theirs).all())):
            return {}
        places = {entry_id: (conversation_id, turn_id) for entry_id, conversation_id, turn_id in rows}
        found = self._index.matches_among(self._connection, self._phrases, list(places))
        return dict(places[entry_id] for entry_id in sorted(found))

    def _newest_of_all(self, wanted: Condition, count: int) -> Hits:
        """Without a join, for which either database would go through all of the owner's conversations."""
        its_id = entries.c.conversation_id
        when = sa.select(conversations.c.updated_at).where(conversations.c.id == its_id, wanted).label("updated_at")
        hits = self.all_conversations().add_columns(when, _LAST_ENTRY).group_by(its_id)
        rows = self._connection.execute(hits.order_by(when.desc().nulls_last(), its_id.desc()).limit(count))
        page = {row.conversation_id: row.entry_id for row in rows if row.updated_at is not None}
        turn_ids = {row.id: row.turn_id for row in self._connection.execute(_BY_IDS, {"ids": list(page.values())})}
        return {conversation_id: turn_ids[entry_id] for conversation_id, entry_id in page.items()}


class InTitles(_Search):
    def __init__(self, connection: sa.Connection, phrases: Sequence[Phrase]) -> None:
        super().__init__(connection, search.as_in_titles(phrases))

    def _quick(self, conversation_ids: list[str]) -> Hits:
        return self._among(_TITLES, conversation_ids)


class InTurns(_Search):
    def _quick(self, conversation_ids: list[str]) -> Hits:
        return self._among(_LATEST, conversation_ids)

    def _completed(self, hits: Hits, conversation_ids: list[str]) -> Hits:
        return hits | self._among(_OLDER, [each for each in conversation_ids if each not in hits])

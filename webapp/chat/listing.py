"""The list of conversations, whole or searched, a page at a time."""

from collections.abc import Sequence

from webapp.chat.search import index, snippets
from webapp.chat.search.words import phrases_in
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import listing, turns
from webapp.store.database import Database
from webapp.store.fulltext import Phrase
from webapp.store.listing import Place, Scope

PAGE_SIZE, SEARCH_PAGE_SIZE = 50, 25


def page(database: Database, scope: Scope, query: str, cursor: str | None) -> Json:
    """A search looks in the archive too; the plain list shows it only when asked."""
    after = _place(cursor) if cursor else None
    if query.strip():
        phrases = phrases_in(query)
        return database.offload(lambda threaded: _search(threaded, phrases, scope, after))
    with database.read() as connection:
        rows = listing.recent(connection, scope._replace(archived=bool(scope.archived)), after, PAGE_SIZE + 1)
    return _paged(rows, PAGE_SIZE)


def _search(database: Database, phrases: Sequence[Phrase], scope: Scope, after: Place | None) -> Json:
    if not phrases:
        return _paged([], SEARCH_PAGE_SIZE)
    index.catch_up(database)
    pattern = snippets.pattern_for(phrases)
    with database.snapshot() as connection:
        found = _paged(listing.found(connection, phrases, scope, after, SEARCH_PAGE_SIZE + 1), SEARCH_PAGE_SIZE)
        turn_ids = [row["turn_id"] for row in found["conversations"] if row["turn_id"]]
        hit_turns = {turn.id: turn for turn in turns.load(connection, turn_ids)}
        for row in found["conversations"]:
            text, markdown = row["title"], False
            if turn := hit_turns.get(turn_id := row.pop("turn_id")):
                text, markdown = index.text_of(connection, scope.owner_id, turn), turn.role == "assistant"
            row["hit"] = {"turn_id": turn_id, "snippet": snippets.snippet(text, pattern, markdown=markdown)}
    return found


def _paged(rows: list[Json], size: int) -> Json:
    """One row more than a page shows that there is another."""
    cursors = [f"{row.pop('on_top'):d}_{row['updated_at']!r}_{row['id']}" for row in rows]
    return {"conversations": rows[:size], "next": cursors[size - 1] if rows[size:] else None}


def _place(cursor: str) -> Place:
    try:
        on_top, updated_at, conversation_id = cursor.split("_", 2)
        return Place(on_top == "1", float(updated_at), conversation_id)
    except ValueError:
        raise Refusal("`cursor` must be the `next` of an earlier page.") from None

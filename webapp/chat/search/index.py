"""Brings the index up to date: in the background, and again before each search."""

from collections.abc import Iterator

import sqlalchemy as sa

from webapp.chat.search.words import words_in
from webapp.protocol.events import Json
from webapp.store import files, search, turns
from webapp.store.batches import Batches
from webapp.store.database import Database
from webapp.store.search import Entry
from webapp.store.transfer import WholeTurn
from webapp.store.turns import Turn

INDEX_SECONDS = 2
BATCH_ROWS, BATCH_CHARS = 100, 100_000


def text_of(connection: sa.Connection, owner_id: str, turn: Turn | WholeTurn) -> str:
    """All that search finds a turn by, with what the reader sees first."""
    if turn.content:
        return "\n".join([turn.content["text"], *_attached(connection, owner_id, turn.content["files"])])
    messages: list[Json] = (turn.outcome or {}).get("messages", [])
    blocks = [block for message in messages for block in message["content"]]
    # Citations split a sentence over several blocks, so neighbours join with nothing between.
    answer = "".join(block["text"] if block["type"] == "text" else "\n" for block in blocks)
    return "\n".join([answer, *(block.get("thinking", "") for block in blocks if block["type"] == "thinking")])


def keep_up(database: Database) -> None:
    with database.read() as connection:
        behind = search.is_behind(connection)
    if behind:
        database.offload(catch_up)


def catch_up(database: Database) -> None:
    """Call it in a thread."""
    batches, more = Batches(database), True
    while more:
        with database.snapshot() as connection:
            if not search.is_behind(connection):
                return
            entries, more = _next_entries(connection)
        with batches.write() as connection:
            claimed = search.claim_turns(connection, list(entries))
            search.add(connection, [entry for turn_id, entry in entries.items() if turn_id in claimed])
            more |= add_titles(connection)


def add_titles(connection: sa.Connection) -> bool:
    """Indexes a batch of new titles, and says whether more may be left."""
    titles = search.claim_titles(connection, BATCH_ROWS)
    search.add(connection, [Entry(row.id, None, words_in(row.title)) for row in titles])
    return len(titles) == BATCH_ROWS


def _next_entries(connection: sa.Connection) -> tuple[dict[str, Entry], bool]:
    """A batch of them, by turn id, and whether more may be left."""
    new = search.new_turns(connection, BATCH_ROWS)
    entries, size = {}, 0
    for row, turn in zip(new, turns.load(connection, [row.id for row in new]), strict=True):
        words = words_in(text_of(connection, row.owner_id, turn))
        entries[turn.id] = Entry(row.conversation_id, turn.id, words)
        if (size := size + len(words)) > BATCH_CHARS:
            return entries, True
    return entries, len(new) == BATCH_ROWS


def _attached(connection: sa.Connection, owner_id: str, file_ids: list[str]) -> Iterator[str]:
    for file in files.find(connection, owner_id, file_ids).values():
        yield file.name
        if file.media_type.startswith("text/"):
            yield files.data_of(connection, owner_id, file.id).decode()

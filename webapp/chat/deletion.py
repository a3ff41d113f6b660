"""A deleted conversation is hidden at once, can be restored for a while, and is then erased from the disk."""

import time

import sqlalchemy as sa

from webapp.replies.service import Replies
from webapp.store import config, conversations, fulltext, running, search, turns
from webapp.store.batches import Batches
from webapp.store.columns import new_id
from webapp.store.database import Database
from webapp.store.replies import Reply

UNDO_SECONDS = 30
BATCH_TURNS = 100
PURGE_OWED = "purge_owed"  # Stored, so that a restart does not leave erased text in the files.


def delete(database: Database, replies: Replies, owner_id: str, conversation_id: str) -> None:
    with database.write() as connection:
        conversation = conversations.get(connection, owner_id, conversation_id, lock=True)
        conversations.update(connection, conversation, deleted_at=time.time())
        to_stop = running.in_conversations(connection, [conversation.id])
    for each in to_stop:
        replies.signal(Reply(each.reply_id, owner_id, conversation.id), {"type": "stop"})


def restore(database: Database, owner_id: str, conversation_id: str) -> None:
    with database.write() as connection:
        conversations.restore(connection, owner_id, conversation_id)
        conversations.get(connection, owner_id, conversation_id)


def erase_due(database: Database) -> None:
    with database.read() as connection:
        due = _next_due(connection) or config.get(connection, PURGE_OWED)
    if due:
        database.offload(_erase)


def owe_purge(connection: sa.Connection) -> None:
    """Call after deleting what must not stay on the disk."""
    config.put(connection, PURGE_OWED, new_id())


def _next_due(connection: sa.Connection) -> str | None:
    return conversations.next_to_erase(connection, time.time() - UNDO_SECONDS)


def _erase(database: Database) -> None:
    batches = Batches(database)
    while _erase_some(batches):
        pass
    with database.read() as connection:
        debt = config.get(connection, PURGE_OWED)
        index = fulltext.index_of(connection)
    if debt and index.purge(database):
        with database.write() as connection:
            if config.get(connection, PURGE_OWED) == debt:
                config.put(connection, PURGE_OWED, None)


def _erase_some(batches: Batches) -> bool:
    """One conversation, or the end of a long one. False if none is due."""
    with batches.write() as connection:
        if not (conversation_id := _next_due(connection)):
            return False
        if len(turn_ids := turns.deepest(connection, conversation_id, BATCH_TURNS)) == BATCH_TURNS:
            search.remove_turns(connection, conversation_id, turn_ids)
            conversations.erase_turns(connection, conversation_id, turn_ids)
        else:
            search.remove_conversation(connection, conversation_id)
            conversations.erase(connection, conversation_id)
        owe_purge(connection)
    return True

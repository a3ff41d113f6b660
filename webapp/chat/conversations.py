"""Reading and changing conversations."""

from collections import defaultdict

import msgspec

from webapp.chat.options import Options
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.service import present
from webapp.store import conversations, turns
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.replies import Reply
from webapp.store.turns import Turn

PAGE_SIZE = 50


class Changes(msgspec.Struct, forbid_unknown_fields=True):
    settings: Options = msgspec.field(default_factory=Options)


def listing(database: Database, owner_id: str, cursor: str | None) -> Json:
    try:
        before = (float(cursor.partition("_")[0]), cursor.partition("_")[2]) if cursor else None
    except ValueError:
        raise Refusal("`cursor` must be the `next` of an earlier page.") from None
    with database.read() as connection:
        rows = conversations.page(connection, owner_id, before, PAGE_SIZE + 1)
    page = [dict(row) for row in rows[:PAGE_SIZE]]
    return {
        "conversations": page,
        "next": "{updated_at}_{id}".format(**page[-1]) if rows[PAGE_SIZE:] else None,
    }


def read(database: Database, owner_id: str, conversation_id: str, last: int | None) -> Json:
    """The chosen branch, or its last turns."""
    with database.read() as connection:
        conversation = conversations.get(connection, owner_id, conversation_id)
        parents = turns.tree(connection, conversation.id)
        path = turns.path_to(parents, conversation.leaf_id)
        shown = turns.load(connection, path[-last:] if last else path)
        cost = conversations.cost(connection, conversation)
    children = defaultdict(list)
    for turn_id, parent_id in parents.items():
        children[parent_id].append(turn_id)
    return {
        "id": conversation.id,
        "title": conversation.title,
        "settings": conversation.settings,
        "cost": cost,
        "earlier": len(path) - len(shown),
        "turns": [_present(conversation, turn) | {"siblings": children[turn.parent_id]} for turn in shown],
    }


def change(database: Database, owner_id: str, conversation_id: str, changes: Changes) -> None:
    with database.write() as connection:
        conversation = conversations.get(connection, owner_id, conversation_id, lock=True)
        conversations.update(
            connection, conversation, settings=changes.settings.applied_to(conversation.settings)
        )


def _present(conversation: Conversation, turn: Turn) -> Json:
    shown = {"id": turn.id, "parent_id": turn.parent_id, "role": turn.role, "created_at": turn.created_at}
    if turn.status is None:
        return shown | (turn.content or {})
    reply = Reply(turn.id, conversation.owner_id, conversation.id, turn.status)
    return shown | {"reply": present(reply, turn.outcome)}

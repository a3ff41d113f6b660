"""Reading and changing a conversation."""

from collections import defaultdict

import msgspec
from msgspec import UNSET, UnsetType

from webapp.chat.options import Id, Options, Text
from webapp.chat.titles import name_from
from webapp.protocol.events import Json
from webapp.replies.presenting import present
from webapp.store import conversations, files, lines, projects, turns
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.files import File
from webapp.store.replies import Reply
from webapp.store.turns import Tree, Turn

SHOWN = ("id", "title", "settings", "pinned", "archived", "project_id")


class Changes(msgspec.Struct, forbid_unknown_fields=True):
    title: Text | UnsetType = UNSET
    pinned: bool | UnsetType = UNSET
    archived: bool | UnsetType = UNSET
    project_id: Id | UnsetType | None = UNSET
    settings: Options = msgspec.field(default_factory=Options)
    turn_id: Id | UnsetType = UNSET  # Chooses a branch through this turn.


def read(database: Database, owner_id: str, conversation_id: str, last: int | None) -> Json:
    """The chosen branch, or its last turns."""
    if last:
        return _read(database, owner_id, conversation_id, last)
    return database.offload(lambda threaded: _read(threaded, owner_id, conversation_id, None))


def _read(database: Database, owner_id: str, conversation_id: str, last: int | None) -> Json:
    with database.read() as connection:
        conversation = conversations.get(connection, owner_id, conversation_id)
        parents = turns.tree_above(connection, conversation.id, conversation.leaf_id, last)
        shown = turns.load(connection, turns.path_to(parents, conversation.leaf_id))
        file_ids = [file_id for turn in shown if turn.content for file_id in turn.content["files"]]
        attached = files.find(connection, owner_id, file_ids)
        cost = conversations.cost(connection, conversation)
    children = _children(parents)
    return {name: getattr(conversation, name) for name in SHOWN} | {
        "cost": cost,
        "turns": [_present(conversation, turn, attached) | {"siblings": children[turn.parent_id]} for turn in shown],
    }


def change(database: Database, owner_id: str, conversation_id: str, changes: Changes) -> None:
    """None of these moves the conversation up the list."""
    fields = msgspec.to_builtins(changes)
    if "title" in fields:
        fields["title"] = name_from(fields["title"], "title")
    with database.write() as connection:
        conversation = conversations.get(connection, owner_id, conversation_id, lock=True)
        fields["settings"] = changes.settings.applied_to(conversation.settings)
        if fields.get("project_id"):
            projects.get(connection, owner_id, fields["project_id"])
        if turn_id := fields.pop("turn_id", None):
            turn = turns.get(connection, conversation.id, turn_id)
            fields["leaf_id"] = lines.leaf_through(connection, conversation.id, turn.id, conversation.leaf_id)
        conversations.update(connection, conversation, **fields)


def _children(parents: Tree) -> dict[str | None, list[str]]:
    children = defaultdict(list)
    for turn_id, parent_id in parents.items():
        children[parent_id].append(turn_id)
    return children


def _present(conversation: Conversation, turn: Turn, attached: dict[str, File]) -> Json:
    shown = {"id": turn.id, "parent_id": turn.parent_id, "role": turn.role, "created_at": turn.created_at}
    if turn.content:
        its_files = [attached[file_id]._asdict() for file_id in turn.content["files"]]
        return shown | {"text": turn.content["text"], "files": its_files}
    reply = Reply(turn.id, conversation.owner_id, conversation.id, turn.status or "")
    return shown | {"reply": present(reply, turn.outcome)}

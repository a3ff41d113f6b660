"""A conversation's tree of turns."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import lines
from webapp.store.files import turn_files
from webapp.store.lists import one_of
from webapp.store.schema import replies, turns

Tree = dict[str, str | None]  # Each turn's parent, oldest turn first.


class Turn(NamedTuple):
    id: str
    parent_id: str | None
    role: str
    created_at: float
    content: Json | None  # A user's.
    status: str | None  # The rest are a reply's.
    request: Json | None
    outcome: Json | None


class Node(NamedTuple):
    id: str
    parent_id: str | None


_TURNS = sa.select(
    *turns.c["id", "parent_id", "role", "created_at", "content"], *replies.c["status", "request", "outcome"]
).outerjoin(replies, replies.c.id == turns.c.id)
_in_conversation = turns.c.conversation_id == sa.bindparam("conversation")
_ONE = _TURNS.where(_in_conversation, turns.c.id == sa.bindparam("turn"))
_TREE = sa.select(*turns.c[Node._fields]).where(_in_conversation).order_by(turns.c.created_at, turns.c.id)
_leaf = turns.alias("leaf")
_leaf_depth = sa.select(_leaf.c.depth).where(_leaf.c.id == sa.bindparam("leaf")).scalar_subquery()
_DOWN_TO_LEAF = _TREE.where(turns.c.depth <= _leaf_depth)
_NEAR_LEAF = _DOWN_TO_LEAF.where(turns.c.depth > _leaf_depth - sa.bindparam("levels", type_=sa.Integer))
_FILES = sa.select(turn_files).join(turns).where(_in_conversation, turns.c.depth <= _leaf_depth)


def add(connection: sa.Connection, conversation_id: str, node: Node, content: Json | None) -> None:
    """A user's turn has content. Without it, this is the turn of the reply with the same id."""
    row = node._asdict() | {"content": content, "created_at": time.time()}
    lines.add_turns(connection, conversation_id, [row], searchable=False)


def get(connection: sa.Connection, conversation_id: str, turn_id: str) -> Turn:
    row = connection.execute(_ONE, {"conversation": conversation_id, "turn": turn_id}).first()
    if row is None:
        raise Refusal("This conversation has no such turn.", 404)
    return Turn(*row)


def tree(connection: sa.Connection, conversation_id: str) -> Tree:
    rows: Sequence[Any] = connection.execute(_TREE, {"conversation": conversation_id}).all()
    return dict(rows)


def tree_above(connection: sa.Connection, conversation_id: str, leaf_id: str | None, levels: int | None = None) -> Tree:
    """The turns that are no deeper than the leaf, or only the deepest so many levels of those."""
    values = {"conversation": conversation_id, "leaf": leaf_id, "levels": levels}
    rows: Sequence[Any] = connection.execute(_NEAR_LEAF if levels else _DOWN_TO_LEAF, values).all()
    return dict(rows)


def deepest(connection: sa.Connection, conversation_id: str, count: int) -> Sequence[str]:
    query = sa.select(turns.c.id).where(_in_conversation).order_by(turns.c.depth.desc()).limit(count)
    return connection.scalars(query, {"conversation": conversation_id}).all()


def path_to(parents: Tree, leaf_id: str | None) -> list[str]:
    """From as far up as `parents` reaches."""
    path = []
    while leaf_id in parents:
        path.append(leaf_id)
        leaf_id = parents[leaf_id]
    return path[::-1]


def load(connection: sa.Connection, turn_ids: Sequence[str]) -> list[Turn]:
    rows = connection.execute(_TURNS.where(one_of(turns.c.id, turn_ids))).all()
    found = {turn.id: turn for turn in map(Turn._make, rows)}
    return [found[turn_id] for turn_id in turn_ids]


def branch(connection: sa.Connection, conversation_id: str, leaf_id: str | None) -> list[Turn]:
    return load(connection, path_to(tree_above(connection, conversation_id, leaf_id), leaf_id))


def file_ids_on_branch(connection: sa.Connection, conversation_id: str, leaf_id: str) -> list[str]:
    """A file that two turns attach is listed twice."""
    uses = connection.execute(_FILES, {"conversation": conversation_id, "leaf": leaf_id}).all()
    on_branch = set(path_to(tree_above(connection, conversation_id, leaf_id), leaf_id)) if uses else set()
    return [use.file_id for use in uses if use.turn_id in on_branch]

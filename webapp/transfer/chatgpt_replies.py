"""One reply of ChatGPT's may span several nodes. Joins them into turns, in step with what an earlier import stored."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from webapp.transfer.foreign import Message

StoredLengths = Callable[[Collection[str]], Mapping[str, int]]  # How many blocks each has that is stored as a turn.


def join(nodes: list[Message], stored_lengths: StoredLengths) -> tuple[list[Message], dict[str | None, str]]:
    """The turns, parents first as the nodes are, and the id of the turn that each node is now in."""
    followers = _followers(nodes)
    stored = stored_lengths({*followers, *(node.id for its in followers.values() for node in its)}) if followers else {}
    turn_of: dict[str | None, Message] = {}
    ends: dict[str | None, int] = {}  # How many blocks of its turn go up to each node's end.
    for node in nodes:
        turn = turn_of.get(node.parent_id)
        if turn and node.parent_id in followers and _carries_on(turn, node, followers[node.parent_id], stored):
            _append(turn, node)
        else:
            turn = node
        turn_of[node.id], ends[node.id] = turn, len(turn.blocks)
    turns: dict[str, Message] = {}
    for node in (node for node in nodes if turn_of[node.id] is node):
        above = turn_of.get(node.parent_id)
        if above and (end := ends[node.parent_id]) < len(above.blocks):
            # It branches off inside a stored turn, which never changes. So that turn's start becomes a version of it.
            above = replace(above, id=f"up to {node.parent_id}", blocks=above.blocks[:end])
            turns.setdefault(above.id, above)
        node.parent_id = above.id if above else None
        turns[node.id] = node
    return list(turns.values()), {node_id: turn.id for node_id, turn in turn_of.items()}


def _followers(nodes: list[Message]) -> dict[str, list[Message]]:
    """The children, oldest first, of each part of a reply that another part follows."""
    children = defaultdict(list)
    for node in sorted(nodes, key=lambda node: node.created_at or math.inf):
        children[node.parent_id].append(node)
    parts = (node.id for node in nodes if not node.is_prompt)
    return {part: children[part] for part in parts if not all(child.is_prompt for child in children[part])}


def _carries_on(turn: Message, node: Message, siblings: list[Message], stored: Mapping[str, int]) -> bool:
    """A new turn ends where the reply branches, and a stored one where it ended before."""
    if node.is_prompt or node.id in stored:
        return False
    if turn.id not in stored:
        return len(siblings) == 1
    return len(turn.blocks) < stored[turn.id] and node is next(each for each in siblings if not each.is_prompt)


def _append(turn: Message, node: Message) -> None:
    for block in node.blocks:
        if block["type"] == "text":
            turn.say(block["text"])
        else:
            turn.blocks.append(block)
    turn.tool_results |= node.tool_results

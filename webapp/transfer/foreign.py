"""What other products' exports have in common: a tree of messages, perhaps damaged, that becomes one record."""

import time
from collections import Counter
from dataclasses import dataclass, field

from webapp.chat.titles import title_from
from webapp.protocol.events import Json, text_in
from webapp.store.turns import Tree
from webapp.transfer.dates import Date, seconds
from webapp.transfer.intake import derived_id
from webapp.transfer.records import Answer, ConversationRecord, Prompt
from webapp.transfer.report import Flaw
from webapp.transfer.trees import newest_leaf, parents_first


@dataclass
class Message:
    """A turn in the making. Its ids are the other product's."""

    id: str
    parent_id: str | None
    is_prompt: bool
    created_at: float | None
    model: str | None = None
    blocks: list[Json] = field(default_factory=list)
    tool_results: Json = field(default_factory=dict)
    files: list[str] = field(default_factory=list)

    def say(self, text: str) -> None:
        """Adds a paragraph."""
        if text.strip():
            follows_text = self.blocks and self.blocks[-1]["type"] == "text"
            self.blocks.append({"type": "text", "text": "\n\n" + text if follows_text else text})

    def think(self, text: str) -> None:
        if text.strip():
            self.blocks.append({"type": "thinking", "thinking": text, "signature": ""})

    @property
    def text(self) -> str:
        return text_in(self.blocks)


def keyword(value: object) -> str:
    """A role or a type, which a script may have written again in another case."""
    return value.strip().lower() if isinstance(value, str) else ""


def ordered(parents: Tree, flaws: set[Flaw]) -> Tree:
    """Parents first. A lone root may name a parent that is not there, since that changes nothing."""
    tree = parents_first(parents)
    roots = [node for node, parent in tree.items() if parent is None]
    if any(parents[root] in parents or (parents[root] and len(roots) > 1) for root in roots):
        flaws.add(Flaw.NO_PARENT)
    return tree


def turn_id(conversation_id: str, message_id: str) -> str:
    return derived_id(conversation_id, message_id)


def assemble(
    conversation_id: str,
    title: str | None,
    dates: tuple[Date, Date],
    messages: list[Message],
    chosen_id: str | None,
) -> ConversationRecord:
    """`messages` has parents first, and `dates` says when the conversation began and last changed."""
    all_parents = {each.id: each.parent_id for each in messages}
    messages = _without_blank_ends(messages)
    began, changed = map(seconds, dates)
    began = began or min((each.created_at for each in messages if each.created_at), default=changed) or time.time()
    times = _times(messages, began)
    parents = {each.id: each.parent_id for each in sorted(messages, key=lambda each: times[each.id])}
    while chosen_id and chosen_id not in parents:  # The branch ends in blanks.
        chosen_id = all_parents.get(chosen_id)
    ids = {message_id: turn_id(conversation_id, message_id) for message_id in parents}
    return ConversationRecord(
        conversation_id,
        (title or "").strip() or title_from(next((each.text for each in messages if each.text), "")),
        created_at=began,
        updated_at=changed or max(times.values(), default=began),
        leaf_id=ids.get(newest_leaf(parents, chosen_id) or ""),
        turns=[_turn(each, ids[each.id], ids.get(each.parent_id or ""), times[each.id]) for each in messages],
    )


def _without_blank_ends(messages: list[Message]) -> list[Message]:
    """A blank message stays only to hold later ones in place. A later export can then still bring its text."""
    needed: set[str | None] = set()
    for message in reversed(messages):
        if message.blocks or message.files or message.id in needed:
            needed |= {message.id, message.parent_id}
    return [message for message in messages if message.id in needed]


def _times(messages: list[Message], began: float) -> dict[str, float]:
    """Versions of a turn are shown by time, so those with the same time are set a microsecond apart."""
    times: dict[str, float] = {}
    twins = Counter[tuple[str | None, float]]()
    for message in messages:
        moment = message.created_at or times.get(message.parent_id or "", began)
        times[message.id] = moment + 1e-6 * twins[message.parent_id, moment]
        twins[message.parent_id, moment] += 1
    return times


def _turn(message: Message, its_id: str, parent_id: str | None, created_at: float) -> Prompt | Answer:
    if message.is_prompt:
        return Prompt(its_id, parent_id, created_at, message.text, list(dict.fromkeys(message.files)))
    # As it ends with `end_turn`, its tool calls are shown but never sent to the API.
    whole = {
        "role": "assistant",
        "model": message.model,
        "content": message.blocks,
        "stop_reason": "end_turn",
    }
    outcome = {"messages": [whole], "finished_messages": 1, "tool_results": message.tool_results}
    return Answer(its_id, parent_id, created_at, outcome | {"error": None, "summary": None})

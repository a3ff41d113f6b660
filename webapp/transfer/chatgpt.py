"""Converts ChatGPT's conversations."""

from collections import Counter
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from webapp.protocol.events import Json
from webapp.transfer.chatgpt_messages import NodeMessage, Reader
from webapp.transfer.delivery import Member
from webapp.transfer.foreign import Attachments, Date, Message, assemble, ordered, seconds
from webapp.transfer.intake import Intake, derived_id
from webapp.transfer.records import Broken, ConversationRecord, ProjectRecord
from webapp.transfer.report import Flaw


class Node(Struct):
    parent: str | None = None
    message: NodeMessage | None = None


class Chat(Struct):
    mapping: dict[str, Node]
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: Date = None
    update_time: Date = None
    current_node: str | None = None
    default_model_slug: str | None = None
    is_archived: bool | None = None
    is_starred: bool | None = None
    conversation_template_id: str | None = None
    gizmo_id: str | None = None


def conversation(
    fields: Json, intake: Intake, assets: Mapping[str, Member], flaws: set[Flaw]
) -> Iterator[ProjectRecord | ConversationRecord]:
    chat = msgspec.convert(fields, Chat, strict=False)
    if not (source_id := chat.conversation_id or chat.id):
        raise Broken("it has no id")
    conversation_id = derived_id("chatgpt", source_id)
    reader = Reader(Attachments(intake, conversation_id), assets, flaws)
    messages: list[Message] = []
    shown_as: dict[str | None, str | None] = {}  # For each node, itself or its nearest ancestor that is shown.
    if chat.current_node and chat.current_node not in chat.mapping:
        flaws.add(Flaw.NO_BRANCH)
    for node_id, parent_id in ordered({key: node.parent for key, node in chat.mapping.items()}, flaws).items():
        shown_as[node_id] = shown_as.get(parent_id)
        if source := chat.mapping[node_id].message:
            model = (source.metadata and source.metadata.model_slug) or chat.default_model_slug
            message = Message(
                node_id, shown_as[node_id], source.author.role == "user", seconds(source.create_time), model
            )
            reader.fill(message, source)
            if message.blocks or message.files:
                messages.append(message)
                shown_as[node_id] = node_id
    joined = _joined_replies(messages)
    chosen = joined.get(shown_as.get(chat.current_node))
    turns = [message for message in messages if joined[message.id] is message]
    record = assemble(
        conversation_id,
        chat.title,
        (chat.create_time, chat.update_time),
        turns,
        chosen.id if chosen else None,
    )
    record.pinned, record.archived = bool(chat.is_starred), bool(chat.is_archived)
    if (project := chat.conversation_template_id or chat.gizmo_id or "").startswith("g-p-"):
        record.project_id = derived_id("chatgpt", project)
        yield ProjectRecord(record.project_id, f"ChatGPT project {project[-6:]}")  # Names are not exported.
    yield record


def _joined_replies(messages: list[Message]) -> dict[str | None, Message]:
    """One reply may span several nodes. Joins each run of them, and says which message each node is now in."""
    children = Counter(message.parent_id for message in messages)
    joined: dict[str | None, Message] = {}
    for message in messages:
        above = joined.get(message.parent_id)
        if above and not (above.is_prompt or message.is_prompt) and children[message.parent_id] == 1:
            for block in message.blocks:
                above.say(block["text"]) if block["type"] == "text" else above.blocks.append(block)
            above.tool_results |= message.tool_results
            joined[message.id] = above
        else:
            message.parent_id = above.id if above else None
            joined[message.id] = message
    return joined

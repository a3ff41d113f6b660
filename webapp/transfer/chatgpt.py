"""Converts ChatGPT's conversations."""

from collections.abc import Callable, Collection, Iterator, Mapping

import msgspec
from msgspec import Struct

from webapp.protocol.events import Json
from webapp.transfer import chatgpt_replies
from webapp.transfer.attachments import Attachments
from webapp.transfer.chatgpt_messages import NodeMessage, Reader
from webapp.transfer.dates import Date, seconds
from webapp.transfer.foreign import Message, assemble, ordered, turn_id
from webapp.transfer.intake import Intake, derived_id
from webapp.transfer.parcel import Parcel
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
    fields: Json, intake: Intake, assets: Mapping[str, Parcel], flaws: set[Flaw], settle: Callable[[str], None]
) -> Iterator[ProjectRecord | ConversationRecord]:
    """`settle` stores whatever of a conversation the import still holds back."""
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

    def stored_lengths(node_ids: Collection[str]) -> dict[str, int]:
        settle(conversation_id)
        return intake.reply_lengths(conversation_id, {key: turn_id(conversation_id, key) for key in node_ids})

    turns, turn_of = chatgpt_replies.join(messages, stored_lengths)
    dates = (chat.create_time, chat.update_time)
    record = assemble(conversation_id, chat.title, dates, turns, turn_of.get(shown_as.get(chat.current_node)))
    record.pinned, record.archived = bool(chat.is_starred), bool(chat.is_archived)
    if (project := chat.conversation_template_id or chat.gizmo_id or "").startswith("g-p-"):
        record.project_id = derived_id("chatgpt", project)
        yield ProjectRecord(record.project_id, f"ChatGPT project {project[-6:]}")  # Names are not exported.
    yield record

"""Converts ChatGPT's conversations."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from webapp.chat.files import MAX_UPLOAD_BYTES
from webapp.media.kinds import Media, is_image
from webapp.protocol.events import Json
from webapp.transfer import chatgpt_markup
from webapp.transfer.delivery import ASSET_ID, Member
from webapp.transfer.files import checked
from webapp.transfer.foreign import Attachments, Date, Message, assemble, seconds
from webapp.transfer.intake import Intake, derived_id
from webapp.transfer.json_items import Unreadable
from webapp.transfer.markdown import fenced
from webapp.transfer.records import Broken, ConversationRecord, ProjectRecord
from webapp.transfer.trees import parents_first

NOT_SAID = ("user_editable_context", "model_editable_context", "reasoning_recap")
MOST_DRAWN_BYTES = 20_000_000  # Of generated images in one conversation.


class Author(Struct):
    role: str


class Thought(Struct):
    summary: str | None = None
    content: str | None = None


class Content(Struct):
    content_type: str = "text"
    parts: list[Any] | None = None
    text: str | None = None
    language: str | None = None
    thoughts: list[Thought] | None = None


class Attached(Struct):
    id: str | None = None
    name: str | None = None


class Metadata(Struct):
    is_visually_hidden_from_conversation: bool | None = None
    model_slug: str | None = None
    attachments: list[Attached] | None = None
    content_references: list[Any] | None = None
    citations: list[Any] | None = None


class NodeMessage(Struct):
    author: Author
    content: Content | None = None
    create_time: Date = None
    recipient: str | None = None
    metadata: Metadata | None = None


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
    fields: Json, intake: Intake, assets: Mapping[str, Member]
) -> Iterator[ProjectRecord | ConversationRecord]:
    chat = msgspec.convert(fields, Chat, strict=False)
    if not (source_id := chat.conversation_id or chat.id):
        raise Broken("it has no id")
    conversation_id = derived_id("chatgpt", source_id)
    reader = _Reader(Attachments(intake, conversation_id), assets)
    messages: list[Message] = []
    shown_as: dict[str | None, str | None] = {}  # For each node, itself or its nearest ancestor that is shown.
    for node_id, parent_id in parents_first({key: node.parent for key, node in chat.mapping.items()}).items():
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


class _Reader:
    """Takes from one conversation's nodes what ChatGPT showed of them."""

    def __init__(self, attachments: Attachments, assets: Mapping[str, Member]) -> None:
        self._attachments, self._assets = attachments, assets
        self._drawn_bytes = 0

    def fill(self, message: Message, source: NodeMessage) -> None:
        content, metadata = source.content or Content(), source.metadata or Metadata()
        if metadata.is_visually_hidden_from_conversation or content.content_type in NOT_SAID:
            return
        if source.author.role == "user":
            message.say(_text(content))
            self._attach(message, content, metadata)
        elif source.author.role == "assistant" and source.recipient in (None, "all"):
            thoughts = (part for each in content.thoughts or () for part in (each.summary, each.content))
            message.think("\n\n".join(filter(None, thoughts)))
            text = fenced(_text(content), content.language or "") if content.content_type == "code" else _text(content)
            message.say(chatgpt_markup.with_citations(text, metadata.content_references, metadata.citations))
        elif source.author.role == "assistant" and (source.recipient or "").startswith("canmore."):
            message.say(chatgpt_markup.canvas(_text(content)))
        if source.author.role in ("assistant", "tool"):
            for asset_id in _image_ids(content):
                self._draw(message, asset_id)

    def _attach(self, message: Message, content: Content, metadata: Metadata) -> None:
        names = dict.fromkeys(_image_ids(content), "Image")
        names |= {each.id: each.name or "File" for each in metadata.attachments or () if each.id}
        for asset_id, name in names.items():
            asset = self._assets.get(asset_id)
            self._attachments.attach(message, asset_id, name, functools.partial(_read, asset) if asset else None)

    def _draw(self, message: Message, asset_id: str) -> None:
        """A generated image is shown as a tool's result."""
        if asset_id not in self._assets:
            return message.say("[The export does not hold the image that was here.]")
        try:
            if self._drawn_bytes > MOST_DRAWN_BYTES:
                raise Broken("The conversation has too many.")
            file, data = checked("Image", _read(self._assets[asset_id]))
        except Broken as error:
            return message.say(f"[An image was not imported. {error}]")
        self._drawn_bytes += file.size
        if is_image(file.media_type):
            image = {"type": "image", "source": Media(file.media_type, data).source()}
            message.blocks.append({"type": "tool_use", "id": asset_id, "name": "Image", "input": {}})
            message.tool_results[asset_id] = {"content": [image], "is_error": False}
        return None


def _text(content: Content) -> str:
    """Among the parts that are objects, only a voice turn's transcription has text."""
    parts = (part.get("text") if isinstance(part, dict) else part for part in content.parts or [content.text])
    return "\n\n".join(part for part in parts if part and isinstance(part, str))


def _image_ids(content: Content) -> Iterator[str]:
    for part in content.parts or ():
        match part:
            case {"content_type": "image_asset_pointer", "asset_pointer": str(pointer)}:
                name = pointer.rpartition("//")[2]
                yield found[0] if (found := ASSET_ID.search(name)) else name


def _read(asset: Member) -> bytes:
    if asset.size > MAX_UPLOAD_BYTES:
        raise Broken(f"It is larger than the limit of {MAX_UPLOAD_BYTES / 1e6:g} MB.")
    try:
        return b"".join(asset.chunks())
    except Unreadable as error:
        raise Broken(f"It {error}.") from error

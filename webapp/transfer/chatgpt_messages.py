"""What ChatGPT showed of each of a conversation's messages."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from webapp.chat.files import MAX_UPLOAD_BYTES
from webapp.media.kinds import Media, is_image
from webapp.transfer import chatgpt_markup
from webapp.transfer.attachments import Attachments
from webapp.transfer.dates import Date
from webapp.transfer.delivery import ASSET_ID
from webapp.transfer.files import checked
from webapp.transfer.foreign import Message, keyword
from webapp.transfer.markup import fenced
from webapp.transfer.parcel import Parcel
from webapp.transfer.records import Broken
from webapp.transfer.report import Flaw

ROLES = ("user", "assistant", "system", "developer", "tool")
SAID = ("text", "multimodal_text", "code", "thoughts")
NOT_SAID = ("user_editable_context", "model_editable_context", "reasoning_recap")
MOST_DRAWN_BYTES = 20_000_000  # Of generated images in one conversation.


class Author(Struct):
    role: str

    def __post_init__(self) -> None:
        self.role = keyword(self.role)


class Thought(Struct):
    summary: str | None = None
    content: str | None = None


class Content(Struct):
    content_type: str = "text"
    parts: list[Any] | None = None
    text: str | None = None
    language: str | None = None
    thoughts: list[Thought] | None = None

    def __post_init__(self) -> None:
        self.content_type = keyword(self.content_type)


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


class Reader:
    """Takes from one conversation's nodes what ChatGPT showed of them."""

    def __init__(self, attachments: Attachments, assets: Mapping[str, Parcel], flaws: set[Flaw]) -> None:
        self._attachments, self._assets, self._flaws = attachments, assets, flaws
        self._drawn_bytes = 0

    def fill(self, message: Message, source: NodeMessage) -> None:
        content, metadata = source.content or Content(), source.metadata or Metadata()
        if metadata.is_visually_hidden_from_conversation or content.content_type in NOT_SAID:
            return
        role, recipient = source.author.role, keyword(source.recipient) or "all"
        if role == "user":
            message.say(_text(content))
            self._attach(message, content, metadata)
        elif role == "assistant" and recipient == "all":
            thoughts = (part for each in content.thoughts or () for part in (each.summary, each.content))
            message.think("\n\n".join(filter(None, thoughts)))
            text = fenced(_text(content), content.language or "") if content.content_type == "code" else _text(content)
            message.say(chatgpt_markup.with_citations(text, metadata.content_references, metadata.citations))
        elif role == "assistant" and recipient.startswith("canmore."):
            message.say(chatgpt_markup.canvas(_text(content)))
        is_said = role == "user" or (role, recipient) == ("assistant", "all")
        if role not in ROLES or (is_said and not message.blocks and content.content_type not in SAID):
            self._flaws.add(Flaw.UNKNOWN_KIND)
        if role in ("assistant", "tool"):
            for asset_id in _image_ids(content):
                self._draw(message, asset_id)

    def _attach(self, message: Message, content: Content, metadata: Metadata) -> None:
        names = dict.fromkeys(_image_ids(content), "Image")
        names |= {each.id: each.name or "File" for each in metadata.attachments or () if each.id}
        for asset_id, name in names.items():
            asset = self._assets.get(asset_id)
            read = functools.partial(asset.read, MAX_UPLOAD_BYTES) if asset else None
            self._attachments.attach(message, asset_id, name, read)

    def _draw(self, message: Message, asset_id: str) -> None:
        """A generated image is shown as a tool's result."""
        if asset_id not in self._assets:
            return message.say("[The export does not hold the image that was here.]")
        try:
            if self._drawn_bytes > MOST_DRAWN_BYTES:
                raise Broken("The conversation has too many.")
            file, data = checked("Image", self._assets[asset_id].read(MAX_UPLOAD_BYTES))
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
    parts = (part.get("text") if isinstance(part, dict) else part for part in (*(content.parts or ()), content.text))
    return "\n\n".join(part for part in parts if part and isinstance(part, str))


def _image_ids(content: Content) -> Iterator[str]:
    for part in content.parts or ():
        match part:
            case {"content_type": kind, "asset_pointer": str(pointer)} if keyword(kind) == "image_asset_pointer":
                name = pointer.rpartition("//")[2]
                yield found[0] if (found := ASSET_ID.search(name)) else name

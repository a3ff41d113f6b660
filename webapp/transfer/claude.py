"""Converts claude.ai's conversations and projects."""

from collections.abc import Iterator
from typing import TypeVar

import msgspec
from msgspec import Struct

from webapp.protocol.events import Json
from webapp.store.turns import Tree
from webapp.transfer.artifacts import Artifacts
from webapp.transfer.attachments import Attachments
from webapp.transfer.claude_blocks import add_content
from webapp.transfer.dates import Date, seconds
from webapp.transfer.foreign import Message, assemble, keyword, ordered
from webapp.transfer.intake import Intake, derived_id
from webapp.transfer.records import ConversationRecord, FileRecord, ProjectRecord
from webapp.transfer.report import Flaw

ROOT = "00000000-0000-4000-8000-000000000000"


class Attached(Struct):
    file_name: str | None = None
    extracted_content: str | None = None


class ChatMessage(Struct):
    sender: str
    uuid: str | None = None
    parent_message_uuid: str | None = None
    created_at: Date = None
    text: str | None = None
    content: list[Json] | None = None
    attachments: list[Attached] | None = None
    files: list[Attached] | None = None

    def __post_init__(self) -> None:
        if keyword(self.sender) not in ("human", "user", "assistant"):
            raise ValueError(f"The sender {self.sender!r:.40} is neither human nor assistant")


class Chat(Struct):
    uuid: str
    chat_messages: list[ChatMessage] | None
    name: str | None = None
    created_at: Date = None
    updated_at: Date = None
    # Only files that browser extensions save have the rest.
    model: str | None = None
    project_uuid: str | None = None
    current_leaf_message_uuid: str | None = None
    is_starred: bool | None = None


class Document(Struct):
    uuid: str | None = None
    filename: str | None = None
    content: str | None = None


class Project(Struct):
    uuid: str
    name: str | None = None
    prompt_template: str | None = None
    docs: list[Document] | None = None


Entry = TypeVar("Entry", ChatMessage, Document)


def project(fields: Json) -> Iterator[FileRecord | ProjectRecord]:
    source = msgspec.convert(fields, Project, strict=False)
    record = ProjectRecord(_id(source.uuid), source.name or "Untitled project", source.prompt_template or "")
    for document_id, document in _by_id(source.docs).items():
        if document.content:
            record.files.append(derived_id(record.id, document_id))
            yield FileRecord(record.files[-1], document.filename or "", document.content.replace("\0", "").encode())
    yield record


def conversation(fields: Json, intake: Intake, flaws: set[Flaw]) -> ConversationRecord:
    chat = msgspec.convert(fields, Chat, strict=False)
    sources = _by_id(chat.chat_messages)
    if chat.current_leaf_message_uuid and chat.current_leaf_message_uuid not in sources:
        flaws.add(Flaw.NO_BRANCH)
    attachments, artifacts, messages = Attachments(intake, _id(chat.uuid)), Artifacts(), []
    for message_id, parent_id in ordered(_parents(sources, flaws), flaws).items():
        source = sources[message_id]
        is_prompt = keyword(source.sender) != "assistant"
        message = Message(message_id, parent_id, is_prompt, seconds(source.created_at), chat.model)
        add_content(message, source.content or [], source.text or "", flaws)
        _add_files(message, source, attachments)
        artifacts.show(message)
        messages.append(message)
    dates = (chat.created_at, chat.updated_at)
    record = assemble(_id(chat.uuid), chat.name, dates, messages, chat.current_leaf_message_uuid)
    record.project_id, record.pinned = chat.project_uuid and _id(chat.project_uuid), bool(chat.is_starred)
    return record


def _id(uuid: str) -> str:
    return derived_id("claude.ai", uuid)


def _by_id(entries: list[Entry] | None) -> dict[str, Entry]:
    """One that has no id, or the id of a different one, goes by its position."""
    found: dict[str, Entry] = {}
    for position, entry in enumerate(entries or ()):
        key = entry.uuid or str(position)
        while found.setdefault(key, entry) != entry:
            key += f"/{position}"
    return found


def _parents(sources: dict[str, ChatMessage], flaws: set[Flaw]) -> Tree:
    """Where a parent is not named, as in older exports, or not there, the message before stands in for it."""
    parents: Tree = {}
    for previous_id, (message_id, source) in zip([None, *sources], sources.items(), strict=False):
        named = source.parent_message_uuid
        parents[message_id] = None if named == ROOT else named if named in sources else previous_id
        if named and parents[message_id] not in (named, None):
            flaws.add(Flaw.NO_PARENT)
    return parents


def _add_files(message: Message, source: ChatMessage, attachments: Attachments) -> None:
    """Only extracted text is exported. `files` repeats those names, and adds the uploads that had none."""
    if not message.is_prompt:
        return
    extracted = source.attachments or []
    names = {each.file_name for each in extracted}
    documents = [
        Attached(str(each.get("title") or "Document"))
        for each in source.content or ()
        if keyword(each.get("type")) == "document"
    ]
    others = [each for each in source.files or documents if each.file_name not in names]
    for position, each in enumerate([*extracted, *others]):
        read = each.extracted_content.replace("\0", "").encode if each.extracted_content else None
        attachments.attach(message, f"{message.id}:{position}", each.file_name or "Pasted text", read)

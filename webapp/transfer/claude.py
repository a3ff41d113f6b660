"""Converts claude.ai's conversations and projects."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from webapp.protocol.events import Json
from webapp.transfer.artifacts import Artifacts
from webapp.transfer.foreign import Attachments, Date, Message, assemble, seconds
from webapp.transfer.intake import Intake, derived_id
from webapp.transfer.records import ConversationRecord, FileRecord, ProjectRecord
from webapp.transfer.trees import parents_first

ROOT = "00000000-0000-4000-8000-000000000000"
PLATFORM_BLOCKS = ("injected_prompt_block", "token_budget", "flag")  # Nobody in the chat wrote these.
UNSUPPORTED_NOTICE = re.compile(r"```\s*This block is not supported[^`]{0,100}```\n*")


class Citation(Struct):
    end_index: int | None = None
    details: Json | None = None


class Block(Struct):
    type: str
    text: str | None = None
    citations: list[Citation] | None = None
    thinking: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: Any = None
    is_error: bool | None = None


class Attached(Struct):
    file_name: str | None = None
    extracted_content: str | None = None


class ChatMessage(Struct):
    sender: Literal["human", "user", "assistant"]
    uuid: str | None = None
    parent_message_uuid: str | None = None
    created_at: Date = None
    text: str | None = None
    content: list[Json] | None = None
    attachments: list[Attached] | None = None
    files: list[Attached] | None = None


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


def project(fields: Json) -> Iterator[FileRecord | ProjectRecord]:
    source = msgspec.convert(fields, Project, strict=False)
    record = ProjectRecord(_id(source.uuid), source.name or "Untitled project", source.prompt_template or "")
    for position, document in enumerate(source.docs or ()):
        if document.content:
            record.files.append(derived_id(record.id, document.uuid or str(position)))
            yield FileRecord(record.files[-1], document.filename or "", document.content.replace("\0", "").encode())
    yield record


def conversation(fields: Json, intake: Intake) -> ConversationRecord:
    chat = msgspec.convert(fields, Chat, strict=False)
    sources = {each.uuid or str(position): each for position, each in enumerate(chat.chat_messages or ())}
    attachments, artifacts, messages = Attachments(intake, _id(chat.uuid)), Artifacts(), []
    for message_id, parent_id in parents_first(_parents(sources)).items():
        source = sources[message_id]
        message = Message(message_id, parent_id, source.sender != "assistant", seconds(source.created_at), chat.model)
        _add_content(message, source)
        _add_files(message, source, attachments)
        artifacts.show(message)
        messages.append(message)
    dates = (chat.created_at, chat.updated_at)
    record = assemble(_id(chat.uuid), chat.name, dates, messages, chat.current_leaf_message_uuid)
    record.project_id, record.pinned = chat.project_uuid and _id(chat.project_uuid), bool(chat.is_starred)
    return record


def _id(uuid: str) -> str:
    return derived_id("claude.ai", uuid)


def _parents(sources: dict[str, ChatMessage]) -> dict[str, str | None]:
    """Where a parent is not named, as in older exports, or not there, the message before stands in for it."""
    parents: dict[str, str | None] = {}
    for previous_id, (message_id, source) in zip([None, *sources], sources.items(), strict=False):
        named = source.parent_message_uuid
        parents[message_id] = None if named == ROOT else named if named in sources else previous_id
    return parents


def _add_content(message: Message, source: ChatMessage) -> None:
    blocks = [fields for fields in source.content or () if fields.get("type") not in PLATFORM_BLOCKS]
    for fields in blocks:
        block = msgspec.convert(fields, Block, strict=False)
        if block.type == "text" and message.is_prompt:
            message.say(block.text or "")
        elif block.type == "text":
            message.blocks += _cited_text(block.text or "", block.citations or [])
        elif block.type == "thinking":
            message.think(block.thinking or "")
        elif block.type == "tool_use":
            call = {"id": block.id or f"call-{len(message.blocks)}", "name": block.name or "Tool"}
            message.blocks.append(
                {"type": "tool_use", **call, "input": block.input if isinstance(block.input, dict) else {}}
            )
        elif block.type == "tool_result":
            _add_result(message, block)
        elif not message.is_prompt:
            message.blocks.append({name: value for name, value in fields.items() if value is not None})
        elif block.text:  # Such as a voice note.
            message.say(block.text)
    # The flat text mixes in whatever else the blocks hold, so it counts only where they hold nothing.
    injected = any(fields.get("type") == "injected_prompt_block" for fields in source.content or ())
    if not (message.blocks or injected):
        message.say(UNSUPPORTED_NOTICE.sub("", source.text or ""))


def _cited_text(text: str, citations: list[Citation]) -> Iterator[Json]:
    """A block ends where a citation does, as in the API."""
    cited: dict[int, list[Json]] = {}
    for citation in citations:
        if isinstance(url := (citation.details or {}).get("url"), str):
            end = citation.end_index if citation.end_index and 0 < citation.end_index < len(text) else len(text)
            source = {"type": "web_search_result_location", "url": url, "title": None, "cited_text": ""}
            cited.setdefault(end, []).append(source)
    for start, end in itertools.pairwise(sorted({0, *cited, len(text)})):
        yield {"type": "text", "text": text[start:end]} | ({"citations": cited[end]} if end in cited else {})


def _add_result(message: Message, block: Block) -> None:
    """In older exports a result has no id, and follows its call."""
    calls = (each["id"] for each in reversed(message.blocks) if each["type"] == "tool_use")
    if call_id := block.tool_use_id or next(calls, None):
        parts = block.content if isinstance(block.content, list) else [block.content or ""]
        message.tool_results[call_id] = {
            "content": list(map(_result_part, parts)),
            "is_error": bool(block.is_error),
        }


def _result_part(part: object) -> Json:
    match part:
        case {"type": "knowledge", "url": str(url), "title": str(title)}:
            return {"type": "web_search_result", "url": url, "title": title}
        case str(text) | {"type": "text", "text": str(text)}:
            return {"type": "text", "text": text}
    return {"type": "text", "text": msgspec.json.encode(part).decode()}


def _add_files(message: Message, source: ChatMessage, attachments: Attachments) -> None:
    """Only extracted text is exported. `files` repeats those names, and adds the uploads that had none."""
    if not message.is_prompt:
        return
    extracted = source.attachments or []
    names = {each.file_name for each in extracted}
    for position, each in enumerate(
        [*extracted, *(each for each in source.files or () if each.file_name not in names)]
    ):
        read = each.extracted_content.replace("\0", "").encode if each.extracted_content else None
        attachments.attach(message, f"{message.id}:{position}", each.file_name or "Pasted text", read)

"""The content of a claude.ai message, as the blocks that Rillet shows."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from webapp.protocol.events import Json
from webapp.transfer.foreign import Message, keyword
from webapp.transfer.report import Flaw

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
    summaries: list[Any] | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: Any = None
    is_error: bool | None = None


def add_content(message: Message, content: list[Json], flat_text: str, flaws: set[Flaw]) -> None:
    blocks = [fields | {"type": _kind(fields)} for fields in content]
    for fields in blocks:
        if fields["type"] in PLATFORM_BLOCKS:
            continue
        block = msgspec.convert(fields, Block, strict=False)
        if message.is_prompt:
            message.say(block.text or "")  # A voice note has text too.
            if not block.text and block.type not in ("text", "document"):
                flaws.add(Flaw.UNKNOWN_KIND)
        elif block.type == "text":
            message.blocks += _cited_text(block.text or "", block.citations or [])
        elif block.type == "thinking":
            summaries = (each.get("summary") for each in block.summaries or () if isinstance(each, dict))
            message.think(block.thinking or "\n\n".join(each for each in summaries if isinstance(each, str)))
        elif block.type == "tool_use":
            call = {"id": block.id or f"call-{len(message.blocks)}", "name": block.name or "Tool"}
            message.blocks.append(
                {"type": "tool_use", **call, "input": block.input if isinstance(block.input, dict) else {}}
            )
        elif block.type == "tool_result":
            _add_result(message, block)
        else:
            message.blocks.append({name: value for name, value in fields.items() if value is not None})
    # The flat text mixes in whatever else the blocks hold, so it counts only where they hold nothing.
    injected = any(fields["type"] == "injected_prompt_block" for fields in blocks)
    if not (message.blocks or injected):
        message.say(UNSUPPORTED_NOTICE.sub("", flat_text))


def _kind(block: Json) -> str:
    return keyword(block.get("type")) or ("text" if block.get("text") else "unknown")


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
    match part | {"type": keyword(part.get("type"))} if isinstance(part, dict) else part:
        case {"type": "knowledge", "url": str(url), "title": str(title)}:
            return {"type": "web_search_result", "url": url, "title": title}
        case str(text) | {"type": "text", "text": str(text)}:
            return {"type": "text", "text": text}
    return {"type": "text", "text": msgspec.json.encode(part).decode()}

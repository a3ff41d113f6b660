"""A request's prompt as the model reads it: one run of blocks, from tools to the last message."""

import hashlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from webapp.protocol.events import Json

CHARACTERS_PER_TOKEN = 4
ATTACHMENT_TOKENS = 1500
TOOL_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")


class Part(NamedTuple):
    path: str
    role: str
    block: Json

    @property
    def type(self) -> str:
        return str(self.block.get("type"))

    def fingerprint(self) -> bytes:
        """What the model reads of the block. Cache markers and null fields do not count."""
        read = {key: value for key, value in self.block.items() if key != "cache_control" and value is not None}
        return msgspec.json.encode([self.role, read], order="sorted")


def digest(*values: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="sorted")).hexdigest()[:16]


def blocks_of(content: str | list[Json] | None) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}] if content else []
    return content or []


def message_parts(request: Json) -> Iterator[Part]:
    for number, message in enumerate(request["messages"]):
        for index, block in enumerate(blocks_of(message["content"])):
            yield Part(f"messages.{number}.content.{index}", message["role"], block)


def parts(request: Json) -> Iterator[Part]:
    for field in ("tools", "system"):
        for index, block in enumerate(blocks_of(request.get(field))):
            yield Part(f"{field}.{index}", field, block)
    yield from message_parts(request)


def with_nested(part: Part) -> Iterator[Part]:
    """The part, then the blocks inside it if it is a tool's result."""
    yield part
    if part.type == "tool_result":
        for index, block in enumerate(blocks_of(part.block.get("content"))):
            yield Part(f"{part.path}.content.{index}", part.role, block)


def turns(request: Json) -> list[list[Part]]:
    """Neighbouring messages of one role merge, and empty ones vanish."""
    spoken = (part for part in message_parts(request) if part.role != "system")
    return [list(turn) for _, turn in groupby(spoken, key=lambda part: part.role)]


def last_prompt(request: Json) -> str:
    """The text that the user wrote last. Tool results after it belong to the same exchange."""
    for message in reversed(request["messages"]):
        texts = [block["text"] for block in blocks_of(message["content"]) if block["type"] == "text"]
        if texts and message["role"] == "user":
            return "\n".join(texts)
    return ""


def written(block: Json) -> str:
    """What the model writes to produce this block."""
    if block.get("type") in TOOL_CALLS:
        return msgspec.json.encode(block["input"]).decode()
    return str(block[block["type"]]) if block.get("type") in ("text", "thinking") else ""


def text_tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def part_tokens(part: Part) -> int:
    if part.type == "tool_result":
        return sum(part_tokens(inner) for inner in with_nested(part) if inner is not part)
    if part.type in ("image", "document"):
        source = part.block["source"]
        return text_tokens(source["data"]) if source["type"] == "text" else ATTACHMENT_TOKENS
    if part.type in ("text", "thinking"):
        return text_tokens(written(part.block))
    return text_tokens(part.fingerprint().decode())


def prompt_tokens(request: Json) -> int:
    return sum(part_tokens(part) for part in parts(request))

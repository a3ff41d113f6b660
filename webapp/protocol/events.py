"""Events as plain dicts, so that types and fields we do not know are kept."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

Json = dict[str, Any]

STOP_FIELDS = ("stop_reason", "stop_sequence", "stop_details")
THINKING = ("thinking", "redacted_thinking")  # The types of block.
MAX_DEPTH = 64  # Near Python's own limit, a value can be read and then fail to be stored.
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
ESCAPES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)

_decode_object = msgspec.json.Decoder(Json).decode


class BrokenStream(ValueError):
    """The upstream sent something that is not a Messages stream."""


def decode(data: bytes) -> Json:
    try:
        value = _decode_object(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BrokenStream(f"it is not a JSON object ({error})") from error
    may_be_deep = len(data) > 2 * MAX_DEPTH and data.count(b"{") + data.count(b"[") >= MAX_DEPTH  # Spares each delta.
    if may_be_deep and is_deeper(value, MAX_DEPTH):
        raise BrokenStream(f"it is nested more than {MAX_DEPTH} levels deep")
    return value


def is_deeper(value: object, levels: int) -> bool:
    level = [value]
    for _ in range(levels):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := [item for items in inner for item in items]):
            return False
    return True


def well_formed(json_text: str) -> bytes:
    """Half a surrogate pair, which an emoji that was cut leaves behind, becomes U+FFFD."""
    if SURROGATE.search(json_text):
        json_text = ESCAPES.sub(lambda escape: escape[1] or "\ufffd", json_text)
    return json_text.encode()


def error(kind: str, message: str) -> Json:
    """A refusal's body, and an `error` event."""
    return {"type": "error", "error": {"type": kind, "message": message}}


def text_in(blocks: Iterable[Json]) -> str:
    """Citations split a sentence over several blocks, so they join with nothing between."""
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def is_tool_call(block: Json) -> bool:
    return str(block.get("type")).endswith("tool_use")


def is_whole_call(call: Json) -> bool:
    named = isinstance(call.get("id"), str) and isinstance(call.get("name"), str)
    return named and isinstance(call.get("input"), dict) and not call.get("incomplete")


def events_of(message: Json) -> Iterator[Json]:
    """The shortest stream that folds into `message`."""
    yield {"type": "message_start", "message": message | {"content": []} | dict.fromkeys(STOP_FIELDS)}
    for index, block in enumerate(message["content"]):
        empty, deltas = _split(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {field: message.get(field) for field in STOP_FIELDS}
    yield {"type": "message_delta", "delta": stop, "usage": message.get("usage") or {}}
    yield {"type": "message_stop"}


def _split(block: Json) -> tuple[Json, list[Json]]:
    """The fields that a block starts with empty, and the deltas that fill them."""
    match block:
        case {"type": "text", "text": text, "citations": [_, *_] as citations}:
            cited = [{"type": "citations_delta", "citation": citation} for citation in citations]
            return {"text": "", "citations": []}, [*cited, {"type": "text_delta", "text": text}]
        case {"type": "text", "text": text}:
            return {"text": ""}, [{"type": "text_delta", "text": text}]
        case {"type": "thinking", "thinking": thinking, "signature": signature}:
            return {"thinking": "", "signature": ""}, [
                {"type": "thinking_delta", "thinking": thinking},
                {"type": "signature_delta", "signature": signature},
            ]
        case {"input": value} if is_tool_call(block):
            whole = msgspec.json.encode(value).decode()
            return {"input": {}}, [{"type": "input_json_delta", "partial_json": whole}]
    return {}, []

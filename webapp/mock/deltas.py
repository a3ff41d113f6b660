"""Streams a composed message the way a model does, a little at a time."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from webapp.mock.compose import UNFINISHED_INPUT
from webapp.mock.prompt import TOOL_CALLS, written
from webapp.mock.scenario import Scenario
from webapp.protocol.events import STOP_FIELDS, Json

WORD = re.compile(r"\s*\S{1,12}|\s+")


def stream(message: Json, scenario: Scenario) -> Iterator[Json]:
    usage = message["usage"]
    so_far = {name: value for name, value in usage.items() if name != "server_tool_use"} | {"output_tokens": 1}
    yield {
        "type": "message_start",
        "message": message | dict.fromkeys(STOP_FIELDS) | {"content": [], "usage": so_far},
    }
    for index, block in enumerate(message["content"]):
        start, deltas = _take_apart(block, scenario)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        if index == 0:
            yield {"type": "ping"}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        if UNFINISHED_INPUT not in block:
            yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {name: message[name] for name in STOP_FIELDS},
        "usage": {name: value for name, value in usage.items() if name != "cache_creation"},
    }
    yield {"type": "message_stop"}


def finished(block: Json) -> Json:
    """The block as the API would send it, without our own notes on a cut tool call."""
    return {name: value for name, value in block.items() if name not in (UNFINISHED_INPUT, "incomplete")}


def _take_apart(block: Json, scenario: Scenario) -> tuple[Json, list[Json]]:
    """The block as it starts, and the deltas that complete it."""
    pieces = _split(block.get(UNFINISHED_INPUT) or written(block), scenario)
    if block["type"] in TOOL_CALLS:
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in ("", *pieces)]
        return finished(block) | {"input": {}}, deltas
    if block["type"] == "thinking":
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in pieces]
        deltas.append({"type": "signature_delta", "signature": block["signature"]})
        return block | {"thinking": "", "signature": ""}, deltas
    if block["type"] == "text":
        cited = [{"type": "citations_delta", "citation": citation} for citation in block.get("citations") or ()]
        start: Json = block | {"text": ""} | ({"citations": []} if cited else {})
        return start, cited + [{"type": "text_delta", "text": piece} for piece in pieces]
    return block, []


def _split(text: str, scenario: Scenario) -> list[str]:
    if isinstance(scenario.text, list) and text == "".join(scenario.text):
        ends = set(accumulate(map(len, scenario.text)))
    elif scenario.delta_size:
        ends = set(range(0, len(text), scenario.delta_size))
    else:
        ends = {word.end() for word in WORD.finditer(text)}
    # An interruption after some text comes exactly there, even inside a word.
    ends.update(text.index(at) + len(at) for _, at in scenario.points if isinstance(at, str) and at in text)
    return [text[start:end] for start, end in pairwise(sorted({0, *ends, len(text)}))]

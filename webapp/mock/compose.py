"""Turns a scenario into the message that a model might have written for this request."""

import copy
import secrets

from webapp.mock.models import find_model
from webapp.mock.prompt import CHARACTERS_PER_TOKEN, TOOL_CALLS, Part, text_tokens, written
from webapp.mock.scenario import Scenario
from webapp.mock.seals import Chain, encrypted_fields, sign, token_field
from webapp.protocol.events import THINKING, Json

UNFINISHED_INPUT = "unfinished_input"
"""On a tool call that `max_tokens` cut short: the JSON written so far. It is never sent as a field."""


def new_id(prefix: str) -> str:
    return f"{prefix}_mock{secrets.token_hex(10)}"


def compose(scenario: Scenario, request: Json, input_usage: Json) -> Json:
    message: Json = {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": scenario.model or request["model"],
        "content": _blocks(scenario),
        "stop_reason": scenario.stop_reason,
        "stop_sequence": scenario.stop_sequence,
        "stop_details": scenario.stop_details,
    }
    if scenario.strict:
        _stop_at_sequence(message, request.get("stop_sequences") or [])
        _stop_at_limit(message, request["max_tokens"])
    content = message["content"]
    calls_tool = any(block["type"] == "tool_use" for block in content)
    message["stop_reason"] = message["stop_reason"] or ("tool_use" if calls_tool else "end_turn")
    message["usage"] = input_usage | _output_usage(content) | scenario.usage
    _seal(content, request)
    return message


def _blocks(scenario: Scenario) -> list[Json]:
    blocks = copy.deepcopy(scenario.blocks)
    if scenario.text is not None:
        blocks.insert(0, {"type": "text", "text": "".join(scenario.text)})
    if scenario.thinking is not None:
        blocks.insert(0, {"type": "thinking", "thinking": scenario.thinking})
    call_id = None
    for block in blocks:
        if block["type"] in TOOL_CALLS:
            call_id = block.setdefault("id", new_id("toolu" if block["type"] == "tool_use" else "srvtoolu"))
            block.setdefault("input", {})
        elif block["type"].endswith("_tool_result"):
            block.setdefault("tool_use_id", call_id)
    return blocks


def _stop_at_sequence(message: Json, sequences: list[str]) -> None:
    for index, block in enumerate(message["content"]):
        text = block["text"] if block["type"] == "text" else ""
        if found := [(text.index(sequence), sequence) for sequence in sequences if sequence in text]:
            position, sequence = min(found)
            block["text"] = text[:position]
            del message["content"][index + 1 :]
            message.update(stop_reason="stop_sequence", stop_sequence=sequence, stop_details=None)
            return


def _stop_at_limit(message: Json, tokens_left: int) -> None:
    for index, block in enumerate(message["content"]):
        text = written(block)
        if text_tokens(text) > tokens_left:
            kept = text[: tokens_left * CHARACTERS_PER_TOKEN]
            if block["type"] in TOOL_CALLS:
                block.update({"input": {}, UNFINISHED_INPUT: kept})
            else:
                block[block["type"]] = kept
            del message["content"][index + bool(kept) :]
            message.update(stop_reason="max_tokens", stop_sequence=None, stop_details=None)
            return
        tokens_left -= text_tokens(text)


def _output_usage(content: list[Json]) -> Json:
    usage: Json = {
        "output_tokens": sum(text_tokens(block.get(UNFINISHED_INPUT) or written(block)) for block in content)
    }
    # A failed search has an object for its content, and is free.
    results = (block.get("content") for block in content if block["type"] == "web_search_tool_result")
    if searches := sum(isinstance(result, list) for result in results):
        usage["server_tool_use"] = {"web_search_requests": searches, "web_fetch_requests": 0}
    return usage


def _seal(content: list[Json], request: Json) -> None:
    current = find_model(request["model"]).is_from(4, 7)
    display = (request.get("thinking") or {}).get("display") or ("omitted" if current else "summarized")
    chain = Chain(request)
    for block in content:
        for item, name in encrypted_fields(block):
            item.setdefault(name, sign(secrets.token_hex(8)))
        if block["type"] == "thinking" and display == "omitted":
            block["thinking"] = ""
        if block["type"] in THINKING:
            block.setdefault(token_field(block), sign(*chain.seal(block)))
        chain.add(Part("", "assistant", block))

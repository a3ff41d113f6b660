"""The order and content of turns: nothing empty, every call answered, no prefill."""

from itertools import takewhile

from webapp.mock.errors import ApiError, invalid
from webapp.mock.models import Model
from webapp.mock.prompt import TOOL_CALLS, Part, parts, turns, with_nested
from webapp.mock.seals import Issued, encrypted_fields
from webapp.protocol.events import THINKING, Json

ONLY_IN = {"tool_result": "user", "image": "user", **dict.fromkeys((*THINKING, *TOOL_CALLS), "assistant")}


def check_history(request: Json, model: Model, issued: Issued) -> None:
    for number, message in enumerate(request["messages"]):
        if message["role"] == "user" and not message["content"]:
            raise invalid(f"messages.{number}", "user messages must have non-empty content")
        if message["role"] == "system" and (number == 0 or not model.is_from(4, 7)):
            raise invalid(f"messages.{number}", "role 'system' is not supported here; use the `system` field")
    merged = turns(request)
    if not merged:
        raise invalid("messages", "at least one message is required")
    for part in parts(request):
        _check_block(part, issued)
    _check_own_calls(merged)
    _check_server_calls(merged)
    _check_ending(merged[-1][-1], model, issued)


def _check_block(part: Part, issued: Issued) -> None:
    if ONLY_IN.get(part.type, part.role) != part.role:
        raise invalid(part.path, f"{part.type} blocks can only be in {ONLY_IN[part.type]} messages")
    for inner in with_nested(part):
        if inner.type == "text" and not inner.block["text"]:
            raise invalid(inner.path, "text content blocks must be non-empty")
    if part.type == "text" and part.block["text"].isspace():
        raise invalid(part.path, "text content blocks must contain non-whitespace text")
    for item, name in encrypted_fields(part.block):
        if not issued.encrypted(item.get(name)):
            raise invalid(part.path, f"Invalid {name} in {item['type']} block")


def _check_own_calls(merged: list[list[Part]]) -> None:
    seen: set[str] = set()
    waiting: dict[str, Part] = {}
    for turn in merged:
        if turn[0].role == "user":
            results = list(takewhile(lambda part: part.type == "tool_result", turn))
            _answer(waiting, results)
            _require_answered(waiting)
            _answer(waiting, [part for part in turn[len(results) :] if part.type == "tool_result"])
        for call in (part for part in turn if part.type == "tool_use"):
            if call.block["id"] in seen:
                raise invalid(call.path, "tool_use ids must be unique")
            seen.add(call.block["id"])
            waiting[call.block["id"]] = call
    _require_answered(waiting)


def _answer(waiting: dict[str, Part], results: list[Part]) -> None:
    answered: set[str] = set()
    for result in results:
        call_id = str(result.block["tool_use_id"])
        if call_id in answered:
            raise invalid(result.path, f"{result.type} ids must be unique: {call_id}")
        if waiting.pop(call_id, None) is None:
            raise invalid(result.path, f"unexpected tool_use_id found in {result.type} blocks: {call_id}")
        answered.add(call_id)


def _require_answered(waiting: dict[str, Part]) -> None:
    for call in waiting.values():
        ids = ", ".join(waiting)
        raise invalid(call.path, f"tool_use ids were found without tool_result blocks immediately after: {ids}")


def _is_server_result(part: Part) -> bool:
    return part.type.endswith("_tool_result") and "tool_use_id" in part.block


def _check_server_calls(merged: list[list[Part]]) -> None:
    """A server tool's result may come a round later, but before the user speaks again."""
    waiting: dict[str, Part] = {}
    for part in (part for turn in merged for part in turn):
        if part.type.endswith("_tool_use"):
            waiting[str(part.block.get("id"))] = part
        elif _is_server_result(part):
            _answer(waiting, [part])
        elif waiting and part.role == "user" and part.type != "tool_result":
            call_id, call = next(iter(waiting.items()))
            problem = f"{call.block.get('name')} tool use with id {call_id} was found without a corresponding result"
            raise invalid(call.path, problem)


def _check_ending(last: Part, model: Model, issued: Issued) -> None:
    paused = last.type == "server_tool_use" or _is_server_result(last) or issued.paused_at(last)
    if last.role == "user" or paused:
        return
    if last.type in THINKING:
        raise invalid(last.path, "The final block in an assistant message cannot be thinking.")
    if model.is_from(4, 6):
        raise ApiError(
            400,
            "This model does not support assistant message prefill. The conversation must end with a user message.",
        )

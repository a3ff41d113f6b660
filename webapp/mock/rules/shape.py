"""Which fields a body may have, and of what type. Every other rule relies on these."""

import re
from collections.abc import Set
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from webapp.mock.errors import invalid
from webapp.mock.prompt import blocks_of
from webapp.protocol.events import Json


class Shape(NamedTuple):
    """Field names and their types. An optional field may also be null."""

    required: Json
    optional: Json


def _anything(names: str) -> Json:
    return dict.fromkeys(names.split(), Any)


Content = str | list[Json]
Name = Annotated[str, Meta(pattern=r"^[a-zA-Z0-9_-]{1,128}$")]
Fraction = Annotated[float, Meta(ge=0, le=1)]
MARKER = {"cache_control": Json}

COUNT = Shape(
    {
        "model": Annotated[str, Meta(min_length=1)],
        "messages": Annotated[list[Json], Meta(max_length=100_000)],
    },
    {"system": Content, "thinking": Json, "tools": list[Json], "tool_choice": Json, "output_config": Json}
    | MARKER
    | _anything("speed"),
)
CREATE = Shape(
    COUNT.required | {"max_tokens": Annotated[int, Meta(ge=0)]},
    COUNT.optional
    | {"stream": bool, "stop_sequences": list[str], "metadata": Json, "container": str | Json}
    | {"temperature": Fraction, "top_p": Fraction, "top_k": int}
    | _anything("service_tier inference_geo diagnostics"),
)
BETA = _anything(
    "billing_policy compaction context_management fallback_credit_token fallbacks mcp_servers resumption "
    "server_timeout_minutes thread"
)
MESSAGE = Shape({"role": Literal["user", "assistant", "system"], "content": Content}, {})
CACHE_CONTROL = Shape({"type": Literal["ephemeral"]}, {"ttl": Literal["5m", "1h"]})
OUTPUT_CONFIG = Shape({}, {"effort": str, "format": Json} | _anything("task_budget"))
OWN_TOOL = Shape(
    {"name": Name, "input_schema": Json},
    {"type": str, "description": str}
    | MARKER
    | _anything("allowed_callers defer_loading eager_input_streaming input_examples strict"),
)

SERVER_TOOL_TYPE = re.compile(r"\w+_\d{8}|mcp_toolset|tool_search_tool_(bm25|regex)")

DISPLAY = {"display": str, "block_binding": Json}
THINKING = {
    "adaptive": Shape({}, DISPLAY),
    "enabled": Shape({"budget_tokens": Annotated[int, Meta(ge=1024)]}, DISPLAY),
    "disabled": Shape({}, {}),
    "between_tools": Shape({}, {}),
}
PARALLEL = {"disable_parallel_tool_use": bool}
TOOL_CHOICES = {
    "auto": Shape({}, PARALLEL),
    "any": Shape({}, PARALLEL),
    "tool": Shape({"name": str}, PARALLEL),
    "none": Shape({}, {}),
}
SOURCES = {
    "base64": Shape({"media_type": str, "data": str}, {}),
    "text": Shape({"media_type": Literal["text/plain"], "data": str}, {}),
    "content": Shape({"content": Content}, {}),
    "url": Shape({"url": str}, {}),
    "file": Shape({"file_id": str}, {}),
}

CALL = Shape({"id": Name, "name": str, "input": Json}, MARKER | _anything("caller toolset_name"))
SERVER_RESULT = Shape({"tool_use_id": str, "content": Any}, MARKER | _anything("caller"))
SERVER_TOOLS = "web_search web_fetch code_execution bash_code_execution text_editor_code_execution tool_search advisor"
TEXT = {"text": Shape({"text": str}, MARKER | {"citations": list[Json]})}
RESULT_CONTENT = TEXT | {
    "image": Shape({"source": Json}, MARKER | _anything("transformations")),
    "document": Shape({"source": Json}, MARKER | {"citations": Json, "context": str, "title": str}),
    "search_result": Shape({"content": list[Json], "source": str, "title": str}, MARKER | {"citations": Json}),
    "tool_reference": Shape({"tool_name": str}, MARKER),
}
BLOCKS = RESULT_CONTENT | {
    "thinking": Shape({"thinking": str, "signature": str}, {}),
    "redacted_thinking": Shape({"data": str}, {}),
    "tool_use": CALL,
    "tool_result": Shape(
        {"tool_use_id": str},
        MARKER | {"content": Content, "is_error": bool} | _anything("status toolset_name"),
    ),
    "server_tool_use": CALL,
    **{f"{tool}_tool_result": SERVER_RESULT for tool in SERVER_TOOLS.split()},
    "mcp_tool_use": Shape(CALL.required | {"server_name": str}, MARKER),
    "mcp_tool_result": Shape({"tool_use_id": str}, MARKER | _anything("content is_error")),
    "container_upload": Shape({"file_id": str}, MARKER),
    "compaction": Shape({}, MARKER | _anything("content encrypted_content signature tool_changes")),
    "fallback": Shape(_anything("from to"), _anything("trigger")),
}


def check_shape(request: Json, issued_types: Set[str], *, beta: bool, counting: bool) -> None:
    shape = COUNT if counting else CREATE
    _check_fields(request, "", Shape(shape.required, shape.optional | (BETA if beta else {})))
    _check_marker(request, "")
    for field, shapes in (("thinking", THINKING), ("tool_choice", TOOL_CHOICES)):
        if request.get(field) is not None:
            _check_tagged(request[field], f"{field}.", shapes)
    _check_fields(request.get("output_config") or {}, "output_config.", OUTPUT_CONFIG)
    for index, tool in enumerate(request.get("tools") or ()):
        if is_own_tool(tool):
            _check_fields(tool, f"tools.{index}.", OWN_TOOL)
        elif not SERVER_TOOL_TYPE.fullmatch(str(tool["type"])):
            raise invalid(f"tools.{index}", f"Input tag {tool['type']!r} is not a type of tool")
        _check_marker(tool, f"tools.{index}.")
    _check_blocks(request.get("system"), "system.", TEXT)
    # A block of a type that is newer than this table goes back as it came.
    newer = issued_types - BLOCKS.keys()
    for number, message in enumerate(request["messages"]):
        _check_fields(message, f"messages.{number}.", MESSAGE)
        _check_blocks(message["content"], f"messages.{number}.content.", BLOCKS, newer)


def is_own_tool(tool: Json) -> bool:
    return tool.get("type") in (None, "custom")


def _check_fields(value: Json, path: str, shape: Shape) -> None:
    for name in shape.required:
        if name not in value:
            raise invalid(path + name, "Field required")
    for name, field in value.items():
        kind = shape.required.get(name) or shape.optional.get(name)
        if kind is None:
            raise invalid(path + name, "Extra inputs are not permitted")
        if field is not None or name in shape.required:
            try:
                msgspec.convert(field, kind)
            except msgspec.ValidationError as error:
                raise invalid(path + name, str(error)) from None


def _check_tagged(value: Json, path: str, shapes: dict[str, Shape]) -> None:
    if "type" not in value:
        raise invalid(f"{path}type", "Field required")
    shape = shapes.get(str(value["type"]))
    if shape is None:
        expected = ", ".join(map(repr, shapes))
        problem = f"Input tag {value['type']!r} does not match any of the expected tags: {expected}"
        raise invalid(path.rstrip("."), problem)
    _check_fields(value, path, Shape(shape.required | {"type": str}, shape.optional))


def _check_marker(value: Json, path: str) -> None:
    if value.get("cache_control") is not None:
        _check_fields({"cache_control": value["cache_control"]}, path, Shape({}, MARKER))
        _check_fields(value["cache_control"], f"{path}cache_control.", CACHE_CONTROL)


def _check_blocks(
    content: Content | None, within: str, shapes: dict[str, Shape], unchecked: Set[str] = frozenset()
) -> None:
    for index, block in enumerate(blocks_of(content)):
        path = f"{within}{index}."
        _check_marker(block, path)
        if str(block.get("type", "")) in unchecked:
            continue
        _check_tagged(block, path, shapes)
        if block["type"] in ("image", "document"):
            _check_tagged(block["source"], f"{path}source.", SOURCES)
        elif block["type"] == "tool_result":
            _check_blocks(block.get("content"), f"{path}content.", RESULT_CONTENT)

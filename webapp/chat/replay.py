"""The form in which one reply goes back to the API."""

from collections.abc import Iterator, Sequence

from webapp.protocol.events import THINKING, Json, is_tool_call, is_whole_call

OTHER_EXACT_BLOCKS = ("compaction", "container_upload", "fallback")
NOT_RUN = {
    "content": [{"type": "text", "text": "The reply ended before this call had a result."}],
    "is_error": True,
}
GO_ON = "[Your turn was paused. Go on from where you stopped.]"


def turns(
    outcome: Json, offered_tools: Sequence[str], exact_from: int | None, call_ids: set[str], *, resuming: bool
) -> Iterator[Json]:
    """Each message of the reply, followed by the results of its calls. `call_ids` gathers the ids that are sent."""
    messages, results = outcome.get("messages") or [], outcome.get("tool_results") or {}
    contents: list[list[Json]] = []
    broken_pause = None  # The API resumes only a paused message that comes back exact. Any other needs a user's turn.
    for position, message in enumerate(messages):
        if message.get("stop_reason") == "schema_enforcement_failed":
            continue
        finished = position < outcome.get("finished_messages", 0)
        exact = finished and exact_from is not None and position >= exact_from
        blocks = _exact(message["content"]) if exact else _portable(message["content"])
        if message.get("stop_reason") == "pause_turn" and position + 1 == exact_from:
            broken_pause = len(contents) if resuming or position + 1 < len(messages) else None
        may_call = finished and message.get("stop_reason") == "tool_use"
        contents.append(
            [
                block
                for block in blocks
                if block["type"] != "tool_use" or (may_call and _answerable(block, offered_tools, results))
            ]
        )
    for position, paired in enumerate(_with_server_calls_paired(contents, call_ids, resuming=resuming)):
        content = _without_blank_text(paired)
        while content and content[-1]["type"] in THINKING:
            content.pop()
        answers = []
        for call in (block for block in content if block["type"] == "tool_use"):
            result = results.get(call["id"], NOT_RUN)
            while not _first_use(call, call_ids):  # Some gateways number each response's calls from zero.
                call["id"] += f"_{len(call_ids)}"
            answers.append({"type": "tool_result", "tool_use_id": call["id"], **result})
        if content:
            yield {"role": "assistant", "content": content}
        if answers:
            yield {"role": "user", "content": answers}
        if position == broken_pause:
            yield {"role": "user", "content": [{"type": "text", "text": GO_ON}]}


def _portable(content: list[Json]) -> Iterator[Json]:
    for block in content:
        if block["type"] == "text":
            yield {"type": "text", "text": block["text"]}
        elif block["type"] == "tool_use" and is_whole_call(block):
            yield {name: block[name] for name in ("type", "id", "name", "input")}


def _exact(content: list[Json]) -> Iterator[Json]:
    last_fallback = max((at for at, block in enumerate(content) if block["type"] == "fallback"), default=-1)
    signed = all(block.get("signature") for block in content if block["type"] == "thinking")
    for at, block in enumerate(content):
        kind = block["type"]
        if kind in THINKING:
            keep = signed and at > last_fallback
        elif is_tool_call(block):
            keep = is_whole_call(block)
        else:
            keep = kind == "text" or kind in OTHER_EXACT_BLOCKS or _is_server_result(block)
        if keep:
            yield {name: value for name, value in block.items() if value is not None}


def _is_server_result(block: Json) -> bool:
    return block["type"].endswith("_tool_result") and isinstance(block.get("tool_use_id"), str)


def _answerable(call: Json, offered_tools: Sequence[str], results: Json) -> bool:
    return call["id"] in results or call["name"] in offered_tools


def _first_use(call: Json, call_ids: set[str]) -> bool:
    if call["id"] in call_ids:
        return False
    call_ids.add(call["id"])
    return True


def _with_server_calls_paired(contents: list[list[Json]], call_ids: set[str], *, resuming: bool) -> list[list[Json]]:
    """A server tool's result may come a round after its call, so only a reply that goes on may lack one."""
    blocks = [block for content in contents for block in content]
    answered = {block["tool_use_id"] for block in blocks if _is_server_result(block)}
    calls = [block for block in blocks if is_tool_call(block) and block["type"] != "tool_use"]
    kept = {call["id"] for call in calls if (resuming or call["id"] in answered) and _first_use(call, call_ids)}

    def stays(block: Json) -> bool:
        if _is_server_result(block):
            return block["tool_use_id"] in kept
        return block["type"] == "tool_use" or not is_tool_call(block) or block["id"] in kept

    return [list(filter(stays, content)) for content in contents]


def _without_blank_text(content: list[Json]) -> list[Json]:
    """A paragraph break between cited blocks joins the text before it."""
    kept: list[Json] = []
    for block in content:
        if block["type"] != "text" or block["text"].strip():
            kept.append(block)
        elif kept and kept[-1]["type"] == "text":
            kept[-1] = kept[-1] | {"text": kept[-1]["text"] + block["text"]}
    return kept

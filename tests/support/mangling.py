"""A stream with every kind of event in it, and seeded ways to spoil it."""

import copy
import json
from typing import NamedTuple

from tests.support.events import block, delta, end, start, stop

WORDS = "Kept words. "
PAGE = {"type": "web_search_result", "url": "https://rain.example", "title": "Rain", "encrypted_content": "x"}
CITATION = {"type": "web_search_result_location", "url": PAGE["url"], "cited_text": "wet", "encrypted_index": "x"}
SOUND = [
    start(cache_creation={"ephemeral_1h_input_tokens": 1}, cache_creation_input_tokens=2),
    *(block(0, "thinking", thinking=""), delta(0, "thinking_delta", thinking="Hm")),
    *(delta(0, "signature_delta", signature="sig"), stop(0)),
    *(block(1, "text", text=""), delta(1, "text_delta", text=WORDS), stop(1)),
    block(2, "server_tool_use", id="srvtoolu_1", name="web_search", input={}),
    *(delta(2, "input_json_delta", partial_json='{"query": "rain"}'), stop(2), {"type": "ping"}),
    *(block(3, "web_search_tool_result", tool_use_id="srvtoolu_1", content=[PAGE]), stop(3)),
    *(block(4, "fallback", to={"model": "claude-opus-5-6"}), stop(4)),
    *(block(5, "text", text="", citations=[]), delta(5, "citations_delta", citation=CITATION)),
    *(delta(5, "text_delta", text="It rains."), stop(5)),
    block(6, "tool_use", id="toolu_1", name="get_current_time", input={}),
    *(delta(6, "input_json_delta", partial_json="{}"), stop(6)),
    *(block(7, "compaction", content=None), delta(7, "compaction_delta", content="So far"), stop(7)),
    {"type": "message_delta", "delta": {"container": {"id": "container_1", "expires_at": "2999-01-01T00:00:00Z"}}},
    *end(server_tool_use={"web_search_requests": 1}),
]
NAMES = [
    *("text", "thinking", "tool_use", "server_tool_use", "text_delta", "input_json_delta", "fallback", "error"),
    *("message_start", "content_block_start", "message_stop", "pause_turn", "refusal", "reply_end", "reply_retry"),
]
ODD = [None, True, -1, 0, 1, 1.0, 0.5, 2**31, 10**30, "", " ", "1", "\0", "\ud83d", "x" * 5000, [], [[]], [1], {}]
ODD += [{"type": None}, [{"type": "text"}], [{"type": "text", "text": 1}], json.loads("[" * 300 + "]" * 300)]
FIELDS = ["type", "index", "content", "usage", "model", "stop_reason", "stop_details", "container", "incomplete"]
FIELDS += ["role", "id", "text", "citations", "input", "error", "tool_use_id"]
NOISE = [b"", b"\n", b"\r", b"\n\n", b"\xff", b"\0", b":", b"data:\n\n", b"event: ping\n", b"\xef\xbb\xbf", b"\\"]


class Named(NamedTuple):
    name: str
    event: dict


def mangled(random, events=SOUND):
    """The bytes of `events` after a few changes of order, of values and of bytes."""
    frames = [Named(event["type"], copy.deepcopy(event)) for event in events]
    if random.random() < 0.5 and events is SOUND:
        frames[-2].event["delta"]["stop_reason"] = "tool_use"
    for _ in range(random.randint(1, 4)):
        random.choice([_reorder, _change, _change, _change])(random, frames)
    stream = "".join(f"event: {name}\ndata: {json.dumps(event)}\n\n" for name, event in frames).encode()
    if random.random() < 0.2:
        at = random.randrange(len(stream))
        stream = stream[:at] + random.choice(NOISE) + stream[at + random.randint(0, 2) :]
    return stream


def _reorder(random, frames):
    at, to = random.randrange(len(frames)), random.randrange(len(frames))
    match random.choice(["move", "repeat", "drop", "rename"]):
        case "move":
            frames.insert(to, frames.pop(at))
        case "repeat":
            frames.insert(to, frames[at])
        case "drop" if len(frames) > 1:
            del frames[at]
        case "rename":
            frames[at] = frames[at]._replace(name=random.choice(["", frames[to].name, *NAMES]))


def _change(random, frames):
    fields = random.choice(frames).event
    while (inner := [value for value in fields.values() if isinstance(value, dict)]) and random.random() < 0.65:
        fields = random.choice(inner)
    name = random.choice(list(fields) if fields and random.random() < 0.7 else FIELDS)
    if random.random() < 0.2:
        fields.pop(name, None)
    else:
        fields[name] = copy.deepcopy(random.choice(ODD if random.random() < 0.75 else NAMES))

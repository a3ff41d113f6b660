"""Answers that use tools, and so depend on how far the exchange has got."""

from webapp.mock.prompt import blocks_of, turns
from webapp.mock.scenario import Scenario
from webapp.protocol.events import Json

CLOCK = "get_current_time"
SOURCES = {
    "standard": (
        "HTML Standard: Server-sent events",
        "https://html.spec.whatwg.org/multipage/server-sent-events.html",
    ),
    "events": ("EventSource - MDN", "https://developer.mozilla.org/en-US/docs/Web/API/EventSource"),
    "streams": ("ReadableStream - MDN", "https://developer.mozilla.org/en-US/docs/Web/API/ReadableStream"),
}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _cited(text: str, source: str, passage: str) -> Json:
    title, url = SOURCES[source]
    citation = {"type": "web_search_result_location", "url": url, "title": title}
    return _text(text) | {"citations": [citation | {"cited_text": f"(Scripted, not a quotation.) {passage}"}]}


INTRODUCTION = "I'll look up how the two compare."
QUERY = {
    "type": "server_tool_use",
    "name": "web_search",
    "input": {"query": "EventSource vs fetch ReadableStream"},
}
RESULTS = {
    "type": "web_search_tool_result",
    "content": [
        {"type": "web_search_result", "title": title, "url": url, "page_age": None} for title, url in SOURCES.values()
    ],
}
FINDINGS = [
    _text("For a chat, **use `fetch`**.\n\n- `EventSource` is the simpler of the two, and "),
    _cited("it reconnects by itself", "standard", "After a drop the browser reconnects and sends Last-Event-ID."),
    _text(".\n- But "),
    _cited("it can send neither a body nor headers of your own", "events", "The constructor takes a URL."),
    _text(", so it cannot post a prompt.\n- With `fetch`, "),
    _cited("you read the body piece by piece as it arrives", "streams", "A response's body is a ReadableStream."),
    _text(", and parsing and resuming are up to you.\n\n*This search is scripted: nothing left this machine.*"),
]


def search(_request: Json) -> Scenario:
    return Scenario(text=INTRODUCTION, blocks=[QUERY, RESULTS, *FINDINGS])


def pause_then_finish(request: Json) -> Scenario:
    last = turns(request)[-1][-1]
    if last.type != "server_tool_use":
        return Scenario(text=INTRODUCTION, blocks=[QUERY], stop_reason="pause_turn")
    return Scenario(blocks=[RESULTS | {"tool_use_id": last.block["id"]}, *FINDINGS])


def tell_the_time(request: Json) -> Scenario:
    last = turns(request)[-1][-1]
    if last.type != "tool_result":
        call = {"type": "tool_use", "name": CLOCK, "input": {"timezone": "Asia/Tokyo"}}
        return Scenario(text="I have no clock of my own, so I'll ask for one.", blocks=[call], delta_size=4)
    said = " ".join(block["text"] for block in blocks_of(last.block.get("content")) if block["type"] == "text")
    quoted = "\n".join(f"> {line}" for line in said.splitlines())
    if last.block.get("is_error"):
        return Scenario(text=f"I could not read the clock, so I won't guess the time.\n\n{quoted}")
    return Scenario(
        text=f"Here is the time in Tokyo:\n\n{quoted}\n\nMy words are scripted, but that tool call was real."
    )


def tell_the_time_if_able(request: Json) -> Scenario:
    if any(tool.get("name") == CLOCK for tool in request.get("tools") or ()):
        return tell_the_time(request)
    return Scenario(text=f"For that I need the `{CLOCK}` tool. Switch tools on, then ask me again.")

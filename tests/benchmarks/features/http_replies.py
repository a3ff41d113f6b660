"""Over HTTP: asking, following and inspecting replies, in the chat and through the gateway."""

import json

from tests.benchmarks.features.feature import Features
from tests.support.gateway import RESUMABLE, STREAMED

CLOCK = "get_current_time"

feature = Features("HTTP")


def asking(name, fields, *grows_with):
    @feature(f"First word: {name}", *grows_with)
    def _(site):
        site.answer_with()
        question = {"text": site.writer.prompt(), **fields(site)}
        with site.timing():
            stream = site.ada.ask(**question).until("content_block_delta")
        assert stream.finish()["status"] == "complete"
        site.fetch("PATCH", "/api/conversations/long", {"turn_id": "long-0"})


def last_turn(site, branch="long"):
    return f"{branch}-{site.size.turns - 1}"


asking("a new conversation", lambda _: {})
asking("a long conversation", lambda site: {"conversation_id": "long", "parent_id": last_turn(site, "other")}, "turns")
asking(
    "a retry there", lambda site: {"conversation_id": "long", "text": "", "retry": last_turn(site, "other")}, "turns"
)
asking("an edit near its start", lambda _: {"conversation_id": "long", "parent_id": "other-1"})
asking("with attachments", lambda site: {"files": [f"file-{n}" for n in range(site.size.attachments)]}, "attachments")


@feature("Stream a long reply", "tokens")
def _(site):
    site.answer_with(site.writer.reply(site.size.tokens))
    assert b'"status":"complete"' in site.time("POST", "/api/replies", {"text": site.writer.prompt()})[-2000:]


feature.get("Read a long reply", "/api/replies/essay-1", "tokens")
feature.get("Follow it again", "/api/replies/essay-1/events", "tokens")
feature.get("Read its timed log", "/api/replies/essay-1/log", "tokens")
feature.get("Inspect its request", "/api/replies/essay-1/request")
feature.get("Inspect a request with files", "/api/replies/attached-1/request", "attachments")


@feature("Inspect a long conversation's request", "turns")
def _(site):
    site.time("GET", f"/api/replies/{last_turn(site)}/request")


@feature("Stop a reply")
def _(site):
    site.answer_with(hold_after=4)
    stream = site.ada.ask().until("content_block_delta")
    with site.timing():
        site.ada.stop(stream.id)
        assert stream.finish()["status"] == "stopped"


@feature("Approve a tool, and take that back")
def _(site):
    site.mock.queue(blocks=[{"type": "tool_use", "name": CLOCK, "input": {"timezone": "UTC"}}])
    stream = site.ada.ask(settings={"tools": True}).until("reply_approval")
    decision = {"tool_use_id": stream.events[-1]["tool_use_id"], "decision": "always"}
    with site.timing():
        site.fetch("POST", f"/api/replies/{stream.id}/approvals", decision)
        stream.until("reply_tool_result")
        site.fetch("DELETE", f"/api/tools/{CLOCK}/approval")
    stream.finish()


@feature("Sum up a long conversation", "turns")
def _(site):
    site.time("POST", "/api/conversations/long/summary")


@feature("Gateway: a short call")
def _(site):
    site.answer_with()
    site.time("POST", "/v1/messages", STREAMED, site.app.api)


@feature("Gateway: a long conversation", "turns")
def _(site):
    site.answer_with()
    texts = site.writer.turns(site.size.turns // 2)[:-1]
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    site.time("POST", "/v1/messages", json.dumps(STREAMED | {"messages": messages}), site.app.api)


@feature("Gateway: a long reply", "tokens")
def _(site):
    site.answer_with(site.writer.reply(site.size.tokens))
    site.time("POST", "/v1/messages", STREAMED | {"max_tokens": 128_000}, site.app.api)


@feature("Gateway: count tokens, list models")
def _(site):
    with site.timing():
        site.fetch(
            "POST", "/v1/messages/count_tokens", {key: STREAMED[key] for key in ("model", "messages")}, site.app.api
        )
        for path in ("/v1/models", f"/v1/models/{STREAMED['model']}"):
            site.fetch("GET", path, api=site.app.api)


@feature("Gateway: stop and resume")
def _(site):
    site.answer_with(hold_after=4)
    wire = site.app.post(headers=RESUMABLE).until("text_delta")
    path = f"/v1/replies/{wire.headers['rillet-reply-id']}"
    wire.close()
    with site.timing():
        site.fetch("POST", f"{path}/stop", api=site.app.api)
        site.fetch("GET", f"{path}/events", api=site.app.api)


feature.get("List recent calls", "/api/calls")

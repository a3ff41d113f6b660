import re
import time

import pytest

from tests.support.api import text_of, until
from tests.support.events import block, delta, end, saying, sse, start, stop
from webapp.replies.log import GATHER_SECONDS, OPENING_EVENTS


def roles_and_texts(request):
    return [(message["role"], message["content"][-1]["text"]) for message in request.body["messages"]]


def test_each_delta_is_sent_on_before_the_next_arrives(api, claude_mock):
    upstream = claude_mock.queue(["One ", "two ", "three"], hold_after=["One ", "two "])
    stream = api.ask()
    for text in ("One ", "One two "):
        assert stream.until(text=text).text == text
        assert (api.read(stream.id)["status"], text_of(api.read(stream.id))) == ("streaming", text)
        upstream.release()
    assert stream.finish()["status"] == "complete"
    assert stream.ids == list(range(1, len(stream.ids) + 1))


def test_a_follower_that_prefers_it_gets_the_same_events_in_fewer_writes(api, claude_mock):
    upstream = claude_mock.queue(["word "] * 100, pace=0.002, hold_after="word ")
    plain = api.ask().until(text="word ")
    began = time.monotonic()
    _, response = api.send("GET", f"/api/replies/{plain.id}/events", headers={"Prefer": "wait=9, Gather"})
    upstream.release()
    writes = list(iter(response.read1, b""))
    assert len(writes) <= OPENING_EVENTS + 3 + (time.monotonic() - began) / GATHER_SECONDS
    plain.finish()
    assert re.findall(rb"^id: (\d+)$", b"".join(writes), re.MULTILINE) == [b"%d" % each for each in plain.ids]


def test_the_upstreams_events_pass_unchanged_between_ours(api, claude_mock):
    events = [*saying("Hi")[:3], {"type": "novelty", "size": [1]}, {"type": "ping"}, *saying()[2:]]
    claude_mock.queue(events=[events[0], {"type": "reply_end", "status": "forged"}, *events[1:]])
    stream = api.ask()
    stream.finish()
    assert [event["type"] for event in stream.events[:2]] == ["reply_start", "reply_round"]
    assert stream.events[2:-1] == [event | {"event": event["type"]} for event in events]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_survives_one_byte_reads(api, claude_mock, newline):
    text = "雨🌧é \u2028 \x85 \0 \r\n end"
    stream_bytes = sse(saying(text), newline).replace(b'"index": 0,', f'"index": 0,{newline}data: '.encode())
    claude_mock.queue(sse=stream_bytes, read_size=1)
    stream = api.ask()
    stream.finish()
    assert stream.text == text_of(api.read(stream.id)) == text


def test_a_nul_and_a_title_cut_among_emoji_are_saved_found_exported_and_sent_again(api, claude_mock):
    text = "nul\0zebra" + "👩🏽‍🚒" * 30
    stream = api.ask(text)
    stream.finish()
    assert api.ask(conversation_id=stream.conversation_id).finish()["status"] == "complete"
    assert roles_and_texts(claude_mock.requests()[-1])[0] == ("user", text)
    [found] = api.call("GET", "/api/conversations?q=zebra")["conversations"]
    assert re.fullmatch("nul zebra[👩🏽‍🚒]+…", found["title"])
    _, export = api.send("GET", f"/api/conversations/{found['id']}/export")
    assert text in export.read().decode()


def test_an_abridged_stream_completes(api, claude_mock):
    claude_mock.queue(sse='data: {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Hi"}}\n\n'
                      'data: {"type": "message_stop"}\n\n')  # fmt: skip
    reply = api.ended(api.ask().id)
    assert (reply["status"], text_of(reply), reply["summary"]["cost"]) == ("complete", "Hi", None)


def test_without_streaming_upstream_the_answer_is_the_same(api, claude_mock):
    claude_mock.queue("All at once", thinking="Hm")
    stream = api.ask(stream=False)
    assert stream.finish()["summary"]["stop_reason"] == "end_turn"
    assert (stream.text, claude_mock.requests()[0].body["stream"]) == ("All at once", False)


def test_the_summary_counts_the_whole_prompt_once(api, claude_mock):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 4000, "cache_creation_input_tokens": 500}
    claude_mock.queue(events=[start(**usage), *saying("Hi")[1:-2], *end(**usage)])
    summary = api.ask().finish()["summary"]
    assert (summary["input_tokens"], summary["output_tokens"], summary["final"]) == (4510, 9, True)
    assert summary["cost"]["total"] == pytest.approx((10 * 2 + 4000 * 0.1 + 500 * 2.5 + 9 * 10) / 1e6)


def test_a_second_turn_carries_the_history_and_the_settings(api, claude_mock):
    claude_mock.queue("Blue", thinking="The sky.")
    first = api.ask("Colour?", settings={"system": "Be brief.", "model": "claude-opus-5-6", "effort": "low"})
    first.finish()
    assert api.ask("Why?", conversation_id=first.conversation_id).finish()["status"] == "complete"
    one, two = claude_mock.requests()
    assert roles_and_texts(two) == [("user", "Colour?"), ("assistant", "Blue"), ("user", "Why?")]
    assert two.body["messages"][1]["content"][0]["type"] == "thinking"
    assert two.body | {"messages": two.body["messages"][:1]} == one.body
    assert (two.body["system"], two.body["output_config"]) == ("Be brief.", {"effort": "low"})


def test_the_second_turn_reads_the_first_from_the_cache(api):
    first = api.ask("A long question. " * 400)
    written = first.finish()["summary"]["cache_write_tokens"]
    second = api.ask("More", conversation_id=first.conversation_id).finish()
    assert second["summary"]["cache_read_tokens"] == written > 0


def test_a_model_is_not_sent_what_it_lacks(api, claude_mock):
    settings = {"model": "claude-haiku-4-5", "max_tokens": 128_000}
    assert api.ask(settings=settings).finish()["status"] == "complete"
    body = claude_mock.requests()[0].body
    assert (body["max_tokens"], body.get("thinking"), body.get("output_config")) == (64_000, None, None)


@pytest.mark.parametrize(
    ("effort", "limit", "budget"), [("low", None, 2000), ("max", None, 32_000), ("max", 3000, 1500), ("max", 900, None)]
)
def test_a_model_that_thinks_on_a_budget_gets_one_for_each_effort(api, claude_mock, effort, limit, budget):
    reply = api.ask("/thinking", settings={"model": "claude-haiku-4-5", "effort": effort, "max_tokens": limit})
    assert reply.finish()["status"] == "complete"
    body = claude_mock.requests()[0].body
    assert body.get("thinking") == (budget and {"type": "enabled", "budget_tokens": budget})
    assert "output_config" not in body
    assert (api.read(reply.id)["messages"][0]["content"][0]["type"] == "thinking") is bool(budget)


@pytest.mark.parametrize("change", [{"system": "New"}, {"web_search": True}, {"model": "claude-haiku-4-5"}])
def test_a_change_of_settings_needs_no_second_request(api, claude_mock, change):
    claude_mock.queue("Fine", thinking="Hm", times=4)
    conversation_id = None
    for settings in ({}, change, dict.fromkeys(change), {}):
        stream = api.ask(conversation_id=conversation_id, settings=settings)
        assert stream.finish()["status"] == "complete"
        conversation_id = stream.conversation_id
    assert [request.status for request in claude_mock.requests()] == [200] * 4


def test_thinking_that_the_api_rejects_is_never_sent_again(api, claude_mock):
    claude_mock.queue("One", thinking="Hm")
    first = api.ask()
    first.finish()
    claude_mock.queue(status=400, error={"message": "messages.1.content.0: Invalid `signature` in `thinking` block"})
    for _ in range(2):
        assert api.ask(conversation_id=first.conversation_id).finish()["status"] == "complete"
    first_answers = [request.body["messages"][1]["content"] for request in claude_mock.requests()[1:]]
    assert [len(content) for content in first_answers] == [2, 1, 1]


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (500, 3)])
def test_code_runs_in_the_same_container_until_that_is_gone(api, claude_mock, status, tries):
    events = saying("Saved")
    events[-2]["delta"]["container"] = {"id": "box"}
    claude_mock.queue(events=events)
    claude_mock.queue("Read")
    claude_mock.queue(status=status, times=tries, headers={"retry-after-ms": "1"})
    first = api.ask(settings={"code_execution": True})
    first.finish()
    for _ in range(3):
        assert api.ask(conversation_id=first.conversation_id).finish()["status"] == "complete"
    named = [request.body.get("container") for request in claude_mock.requests()]
    assert named == [None, "box", *["box"] * tries, None, None]


def test_a_paused_turn_goes_on_by_itself_as_one_reply(api, claude_mock):
    reply = api.ended(api.ask("/pause_turn", settings={"web_search": True}).id)
    assert [message["stop_reason"] for message in reply["messages"]] == ["pause_turn", "end_turn"]
    assert claude_mock.requests()[1].body["messages"][-1]["role"] == "assistant"
    assert reply["summary"]["output_tokens"] == sum(each["usage"]["output_tokens"] for each in reply["messages"])


def test_a_paused_turn_whose_history_is_refused_goes_on(api, claude_mock):
    search = {"type": "server_tool_use", "name": "web_search", "input": {"query": "rain"}}
    claude_mock.queue("Looking", blocks=[search], stop_reason="pause_turn")
    claude_mock.queue(status=400, error={"type": "invalid_request_error", "message": "messages.1: Invalid signature"})
    claude_mock.queue("Found", thinking="Hm")
    stream = api.ask(settings={"web_search": True})
    assert stream.finish()["status"] == "complete"
    assert api.ask("And?", conversation_id=stream.conversation_id).finish()["status"] == "complete"
    _, _, retried, later = (request.body["messages"] for request in claude_mock.requests())
    assert [message["role"] for message in retried] == ["user", "assistant", "user"]
    assert later[:3] == retried


def test_pauses_have_a_limit_and_the_conversation_goes_on_after_it(api, claude_mock):
    claude_mock.queue("Working", stop_reason="pause_turn", times=6)
    stream = api.ask()
    assert stream.finish()["summary"]["stop_reason"] == "pause_turn"
    assert len(claude_mock.requests()) == 6
    assert api.ask("Continue", conversation_id=stream.conversation_id).finish()["status"] == "complete"


def test_half_a_tool_input_is_never_stored(api, claude_mock):
    call = block(1, "tool_use", id="toolu_1", name="get_current_time", input={})
    claude_mock.queue(
        events=[*saying("Checking")[:3], stop(0), call, delta(1, "input_json_delta", partial_json='{"ti')]
    )
    reply = api.ended(api.ask().id)
    assert (reply["status"], text_of(reply), reply["tool_results"]) == ("interrupted", "Checking", {})
    assert reply["messages"][0]["content"][1] == call["content_block"] | {"incomplete": True}


def test_edit_and_retry_add_branches(api, claude_mock):
    first = api.ask("One")
    first.finish()
    where = {"conversation_id": first.conversation_id}
    again = api.ask("", retry=first.id, **where)
    again.finish()
    [_, answer] = api.call("GET", f"/api/conversations/{first.conversation_id}")["turns"]
    assert (answer["id"], answer["siblings"]) == (again.id, [first.id, again.id])
    api.ask("Edited", parent_id=None, **where).finish()
    assert list(map(roles_and_texts, claude_mock.requests())) == [[("user", "One")]] * 2 + [[("user", "Edited")]]


def test_a_turn_cannot_follow_a_reply_that_is_still_streaming(api, claude_mock):
    claude_mock.queue("One two", hold_after="One")
    status, answer = api.request("POST", "/api/replies", {"text": "Hi", "conversation_id": api.ask().conversation_id})
    assert (status, answer["error"]["type"]) == (409, "conflict_error")


def test_the_inspector_gets_each_request_as_it_was_sent(api, claude_mock):
    stream = api.ask("/pause_turn", settings={"web_search": True})
    stream.finish()
    shown = [api.call("GET", f"/api/replies/{stream.id}/request?round={number}") for number in (0, 1)]
    assert [request["body"] for request in shown] == [request.body for request in claude_mock.requests()]
    assert claude_mock.env["ANTHROPIC_API_KEY"] not in str(shown)
    timed = api.call("GET", f"/api/replies/{stream.id}/log")["events"]
    assert [event["id"] for event in timed] == stream.ids
    assert [event["ms"] for event in timed] == sorted(event["ms"] for event in timed)


def test_the_log_has_one_line_for_a_reply_and_none_of_its_text(api, claude_mock):
    claude_mock.queue("A private answer", headers={"request-id": "req_42"})
    stream = api.ask("A private question")
    stream.finish()
    until(lambda: stream.id in api.server.output(), "the reply is logged")
    [line] = [line for line in api.server.output().splitlines() if stream.id in line]
    for fact in (
        'status="complete"',
        'model="claude-sonnet-5-6"',
        "first_token_ms=",
        "output_tokens=",
        "req_42",
    ):
        assert fact in line
    assert "private" not in api.server.output()

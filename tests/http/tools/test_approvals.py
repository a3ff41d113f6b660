"""The loop of calls, approvals and results, with the built-in tool."""

import pytest

from tests.support.library import Library
from tests.support.tools import LiveReply, call, results_sent, text_of

CLOCK = "get_current_time"
TOKYO = call(CLOCK, timezone="Asia/Tokyo")


@pytest.fixture
def library(rillet):
    library = Library(rillet)
    yield library
    library.call("DELETE", f"/tools/{CLOCK}/approval")


@pytest.fixture
def asking(library, claude_mock):
    def asking(*blocks, **scenario):
        claude_mock.queue(blocks=list(blocks), **{"stop_reason": "tool_use"} | scenario)
        return LiveReply.ask(library, settings={"tools": True})

    return asking


def carries_on(library, mock, reply):
    library.ask("And now?", conversation_id=reply.conversation_id)
    assert [request.refusal for request in mock.requests() if request.refusal] == []


def test_the_demo_runs_its_tool_on_a_fresh_install(start_rillet):
    library = Library(start_rillet(env={"ANTHROPIC_API_KEY": None, "ANTHROPIC_BASE_URL": None}))
    reply = LiveReply.ask(library, "/tool").answer().end()
    [result] = reply.seen("reply_tool_result")
    assert "JST (UTC+0900)" in text_of(result)
    assert text_of(result) in library.texts(reply.conversation_id)[-1]


def test_a_real_upstream_is_offered_no_tool_unasked(library, claude_mock):
    library.ask("Hello")
    assert "tools" not in claude_mock.requests()[0].body
    assert library.call("GET", "/tools")["on_by_default"] is False


def test_a_call_waits_for_approval_through_a_reload(library, claude_mock, asking):
    reply = asking({"type": "thinking", "thinking": "A clock would help."}, TOKYO)
    request = reply.next("reply_approval")
    reply = reply.reloaded()
    assert reply.next("reply_approval") == request
    waiting = library.call("GET", f"/replies/{reply.id}")
    assert (waiting["status"], waiting["tool_results"]) == ("streaming", {})
    assert library.listed()[0]["asking"] is True

    next_round = claude_mock.queue("It is late.", hold_headers=True)
    reply.decide(request)
    reply.next("reply_tool_run")
    assert (library.listed()[0]["running"], library.listed()[0]["asking"]) == (reply.id, False)
    next_round.release()
    reply.end()
    [result] = results_sent(claude_mock)
    assert (result["tool_use_id"], result["is_error"]) == (request["tool_use_id"], False)
    sent = claude_mock.requests()[-1].body
    assert [block["type"] for block in sent["messages"][1]["content"]] == ["thinking", "tool_use"]
    assert library.call("GET", f"/replies/{reply.id}/request?round=1")["body"] == sent
    assert reply.decide(request).status_code == 409
    carries_on(library, claude_mock, reply)


def test_each_call_takes_its_first_decision(claude_mock, asking):
    reply = asking(TOKYO, TOKYO)
    first, second = reply.next("reply_approval"), reply.next("reply_approval")
    for request, decision in [
        (first, "deny"),
        (first, "always"),
        ({"tool_use_id": "x"}, "once"),
        (second, "once"),
    ]:
        reply.decide(request, decision)
    assert [run["tool_use_id"] for run in reply.end().seen("reply_tool_run")] == [second["tool_use_id"]]
    denied, allowed = results_sent(claude_mock)
    assert (text_of(denied), denied["is_error"], allowed["is_error"]) == (
        "The user denied this call.",
        True,
        False,
    )


def test_a_decision_from_before_the_input_was_seen_does_not_count(claude_mock, library):
    held = claude_mock.queue(blocks=[TOKYO], stop_reason="tool_use", hold_after=2)
    reply = LiveReply.ask(library, settings={"tools": True})
    reply.decide({"tool_use_id": reply.next("content_block_start")["content_block"]["id"]})
    held.release()
    assert reply.answer("deny").end().seen("reply_tool_run") == []


def test_always_allow_holds_until_it_is_revoked(library, asking):
    assert len(asking(TOKYO, TOKYO).answer("always").end().seen("reply_tool_run")) == 2
    assert [tool["always_allowed"] for tool in library.call("GET", "/tools")["tools"]] == [True]
    later = asking(TOKYO).end()
    assert (later.seen("reply_approval"), len(later.seen("reply_tool_result"))) == ([], 1)

    library.call("DELETE", f"/tools/{CLOCK}/approval")
    library.sql("INSERT INTO tool_approvals VALUES ('someone else', ?, NULL)", CLOCK)
    asking(TOKYO).answer("deny").end()


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Asia", "/Asia/Tokyo", 9, "a\0b"])
def test_a_bad_time_zone_is_the_models_to_correct(claude_mock, asking, zone):
    asking(call(CLOCK, timezone=zone)).answer().end()
    [result] = results_sent(claude_mock)
    assert result["is_error"]
    assert "IANA" in text_of(result)


@pytest.mark.parametrize(
    ("blocks", "scenario", "status"),
    [
        pytest.param([TOKYO], {"end_after": 4}, "interrupted", id="input cut off"),
        pytest.param([TOKYO], {"stop_reason": "max_tokens"}, "complete", id="length limit"),
        pytest.param([TOKYO], {"stop_reason": "schema_enforcement_failed"}, "complete", id="discarded"),
        pytest.param([TOKYO, call("get_weather")], {}, "complete", id="not offered"),
        pytest.param([TOKYO | {"id": "toolu_1"}] * 2, {}, "complete", id="one id twice"),
    ],
)
def test_nothing_runs_on_a_call_that_is_not_sound(library, claude_mock, asking, blocks, scenario, status):
    asking(TOKYO).answer("always").end()
    reply = asking(*blocks, **scenario).end(status)
    assert reply.seen("reply_approval") + reply.seen("reply_tool_run") == []
    carries_on(library, claude_mock, reply)


def test_stop_while_a_call_waits(library, claude_mock, asking):
    reply = asking(TOKYO)
    reply.next("reply_approval")
    reply.stop()
    assert reply.end("stopped").seen("reply_tool_run") == []
    carries_on(library, claude_mock, reply)


def test_rounds_are_limited(library, claude_mock, asking):
    claude_mock.queue(blocks=[TOKYO], stop_reason="tool_use", times=25)
    reply = asking(TOKYO).answer("always").end()
    assert (len(reply.seen("reply_tool_run")), len(claude_mock.requests())) == (25, 26)
    assert "25 rounds" in text_of(reply.seen("reply_tool_result")[-1])
    carries_on(library, claude_mock, reply)


def test_an_approval_that_never_comes_ends_the_reply(start_rillet, claude_mock):
    library = Library(start_rillet(env={"RILLET_APPROVAL_SECONDS": "1"}))
    claude_mock.queue(blocks=[TOKYO], stop_reason="tool_use")
    reply = LiveReply.ask(library, settings={"tools": True}).end()
    assert "nobody approved it in time" in text_of(reply.seen("reply_tool_result")[0])
    assert (reply.seen("reply_tool_run"), len(claude_mock.requests())) == ([], 1)
    carries_on(library, claude_mock, reply)


def test_a_shutdown_does_not_wait_for_an_approval_and_the_call_gets_an_error_result(start_rillet, claude_mock):
    server = start_rillet(env={"RILLET_SHUTDOWN_SECONDS": "3600"})
    claude_mock.queue(blocks=[TOKYO], stop_reason="tool_use")
    reply = LiveReply.ask(Library(server), settings={"tools": True})
    reply.next("reply_approval")
    assert server.stop() == 0
    reply.end("interrupted")

    restarted = Library(start_rillet(data_dir=server.data_dir))
    carries_on(restarted, claude_mock, reply)
    _, asked, answered, _ = (message["content"][0] for message in claude_mock.requests()[-1].body["messages"])
    assert (answered["tool_use_id"], answered["is_error"]) == (asked["id"], True)

import gzip
import json
import socket

import pytest

from tests.support.api import Api, text_of, workers_of
from tests.support.events import saying, sse

AT_ONCE = {"retry-after-ms": "1"}
SSE, JSON = {"content-type": "text/event-stream"}, {"content-type": "application/json"}
MESSAGE = {"type": "message", "content": [{"type": "text", "text": "Fine"}], "stop_reason": "end_turn"}
SO_FAR = sse(saying("So far")[:3])

BEFORE_CONTENT = {
    "429": ({"status": 429, "headers": AT_ONCE}, "rate_limit_error"),
    "529": ({"status": 529, "headers": AT_ONCE}, "overloaded_error"),
    "a proxy's 502": ({"status": 502, "body": "<h1>Bad gateway</h1>", "headers": AT_ONCE}, "api_error"),
    "no answer": ({"hang_up": True}, "unreachable"),
    "an overload event": ({"text": "Void", "error_after": 1}, "overloaded_error"),
}
AFTER_CONTENT = {
    "an error event": ({"events": saying("So far", "!"), "error_after": 3}, "failed", "overloaded_error"),
    "a bare error event": (
        {"sse": SO_FAR + b'event: error\ndata: {"type":"server_error"}\n\n'},
        "failed",
        "api_error",
    ),
    "an error in plain words": ({"sse": SO_FAR + b"event: error\ndata: Too busy\n\n"}, "failed", "api_error"),
    "a cut": ({"events": saying("So far", "!"), "cut_after": 3}, "interrupted", "cut_off"),
    "no message_stop": ({"events": saying("So far")[:-1]}, "interrupted", "cut_off"),
    "broken JSON": ({"sse": SO_FAR + b"data: {broken\n\n"}, "failed", "broken_stream"),
    "broken UTF-8": ({"sse": SO_FAR + b'data: {"type": "\xff"}\n\n'}, "failed", "broken_stream"),
    "a misshapen event": (
        {"sse": SO_FAR + b'data: {"type": "content_block_delta"}\n\n'},
        "failed",
        "broken_stream",
    ),
}
LASTING = {
    "401": ({"status": 401}, "authentication_error"),
    "a full context": ({"status": 400, "error": {"message": "prompt is too long: 2 > 1"}}, "context_full"),
    "a long wait": ({"status": 429, "headers": {"retry-after": 3600}}, "rate_limit_error"),
    "HTML": ({"body": "<h1>Welcome</h1>", "headers": {"content-type": "text/html"}}, "broken_stream"),
    "other JSON": ({"body": '{"choices": []}', "headers": JSON}, "broken_stream"),
    "an error with 200": ({"body": '{"error": {"type": "billing_error"}}', "headers": JSON}, "billing_error"),
    "false gzip": ({"body": "plain", "headers": SSE | {"content-encoding": "gzip"}}, "broken_stream"),
    "a redirect": ({"status": 307, "body": "", "headers": {"location": "/v1/messages"}}, "redirect"),
}
ODD_BUT_WHOLE = {
    "JSON in place of SSE": {"body": json.dumps(MESSAGE), "headers": JSON},
    "gzip": {
        "body": gzip.compress(sse(saying("Fine"))),
        "headers": SSE | {"content-encoding": "gzip"},
        "read_size": 9,
    },
    "keep-alives without JSON": {"sse": b"data:\n\nevent: ping\ndata: alive\n\n" + sse(saying("Fine"))},
    "half an emoji": {"sse": sse(saying("Fine")).replace(b"msg_1", rb"\ud83d")},
    "[DONE] after the end": {"sse": sse(saying("Fine")) + b"data: [DONE]\n\n"},
    "left open after the end": {"events": [*saying("Fine"), {"type": "ping"}], "stall_after": 6},
}


@pytest.mark.parametrize(("fault", "kind"), BEFORE_CONTENT.values(), ids=BEFORE_CONTENT)
def test_a_passing_fault_before_content_is_retried(apis, claude_mock, fault, kind):
    asker, other = apis
    claude_mock.queue(**fault)
    claude_mock.queue("Fine")
    stream = asker.ask()
    assert stream.finish()["status"] == "complete"
    assert [event["error"]["type"] for event in stream.of("reply_retry")] == [kind]
    reply = other.read(stream.id)
    assert (len(reply["messages"]), text_of(reply)) == (1, "Fine")


def test_retries_run_out(api, claude_mock):
    claude_mock.queue(status=529, headers=AT_ONCE, times=9)
    end = api.ask().finish()
    assert (end["status"], end["error"]["status"], len(claude_mock.requests())) == ("failed", 529, 3)


def test_an_upstream_that_is_not_there(start_rillet):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        api = Api(start_rillet(env={"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}))
        end = api.ask().finish()
    assert (end["status"], end["error"]["type"], end["error"]["detail"]) == (
        "failed",
        "unreachable",
        "Connection refused",
    )


@pytest.mark.parametrize(("fault", "status", "kind"), AFTER_CONTENT.values(), ids=AFTER_CONTENT)
def test_a_fault_after_content_keeps_the_text_and_asks_nothing(apis, claude_mock, fault, status, kind):
    asker, other = apis
    claude_mock.queue(**fault)
    reply = other.ended(asker.ask().id)
    assert (reply["status"], reply["error"]["type"], text_of(reply)) == (status, kind, "So far")
    assert len(claude_mock.requests()) == 1
    assert other.ask("Continue", conversation_id=reply["conversation_id"]).finish()["status"] == "complete"


def test_a_stall_after_content_interrupts(start_rillet, claude_mock):
    api = Api(start_rillet(env={"RILLET_STALL_SECONDS": "1"}))
    upstream = claude_mock.queue(["So far", "!"], stall_after="So far")
    reply = api.ended(api.ask().id)
    assert (reply["status"], reply["error"]["type"], text_of(reply)) == ("interrupted", "stalled", "So far")
    assert upstream.wait().hung_up


@pytest.mark.parametrize(("fault", "kind"), LASTING.values(), ids=LASTING)
def test_a_lasting_fault_fails_at_once(api, claude_mock, fault, kind):
    claude_mock.queue(**fault)
    end = api.ask().finish()
    assert (end["status"], end["error"]["type"], len(claude_mock.requests())) == ("failed", kind, 1)


@pytest.mark.parametrize("answer", ODD_BUT_WHOLE.values(), ids=ODD_BUT_WHOLE)
def test_an_odd_but_whole_answer_completes(api, claude_mock, answer):
    claude_mock.queue(**answer)
    reply = api.ended(api.ask().id)
    assert (reply["status"], text_of(reply)) == ("complete", "Fine")


def test_a_line_without_end_is_refused_in_bounded_memory(start_rillet, claude_mock):
    api = Api(start_rillet(env={"PYTHONMALLOC": None}))  # The allocator that users get.
    endless = gzip.compress(b"data: ") + gzip.compress(b"x" * 10_000_000) * 100
    claude_mock.queue(body=endless, headers=SSE | {"content-encoding": "gzip"})
    assert "larger than 33,554,432 bytes" in api.ask().finish()["error"]["detail"]
    assert workers_of(api.server)[0].memory_info().rss < 250e6


@pytest.mark.parametrize("where", [{"status": 401}, {"text": "So far", "error_after": "So"}])
def test_a_key_that_the_upstream_quotes_goes_no_further(start_rillet, claude_mock, where):
    key = "sk-ant-a-real-secret"
    api = Api(
        start_rillet(env={"ANTHROPIC_API_KEY": key, "ANTHROPIC_CUSTOM_HEADERS": "X-Gate: Bearer a-gateways-token"})
    )
    claude_mock.queue(error={"message": f"{key} at a-gateways-token is over its quota"}, **where)
    stream = api.ask()
    assert stream.finish()["error"]["detail"] == "[key] at [key] is over its quota"
    assert key not in str(stream.events) + api.server.output()

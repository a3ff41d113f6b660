import json

import anthropic
import pytest

from tests.support.api import Api
from tests.support.gateway import MODEL, QUESTION, STREAMED, App, Wire, sdk

BLOCKS = [
    {"type": "thinking", "thinking": "Let me see."},
    {"type": "text", "text": "Héllo 🌊\u2028there"},
    {"type": "tool_use", "id": "toolu_1", "name": "weather", "input": {"city": "Zürich"}},
]


def test_the_sdk_gets_what_it_would_from_the_upstream(app, claude_mock):
    def contents(client):
        claude_mock.queue(blocks=BLOCKS, times=2)
        with client.messages.stream(**QUESTION) as stream:
            messages = [stream.get_final_message(), client.messages.create(**QUESTION)]
        return [[block.to_dict() | {"signature": None} for block in each.content] for each in messages]

    assert contents(app.sdk) == contents(sdk(claude_mock, "any"))
    assert len(claude_mock.requests()) == 4  # The gateway runs no tool.


def test_counting_and_models_answer_as_the_upstream_does(app, claude_mock):
    def answers(client):
        counted = client.messages.count_tokens(model=MODEL, messages=QUESTION["messages"])
        return counted, list(client.models.list(limit=2)), client.models.retrieve(MODEL)

    through = answers(app.sdk)
    assert len(through[1]) > 2
    assert through == answers(sdk(claude_mock, "any"))
    assert app.usage()["requests"] == 0


def test_the_request_goes_on_with_its_versions_and_the_upstreams_key(app, claude_mock):
    body = json.dumps(STREAMED | {"metadata": {"user_id": "é"}}, indent=3).encode()
    versions = {"anthropic-version": "2026-10-21", "anthropic-beta": "one-2026-01-01,two-2026-02-02"}
    wire = app.post(body, versions | {"Cookie": "a=b"}, "/v1/messages?beta=true&x=%2F").finish()

    [sent] = claude_mock.requests()
    assert sent.body == json.loads(body)
    assert versions.items() <= sent.headers.items()
    assert sent.headers["content-length"] == str(len(body))
    assert sent.headers["x-api-key"] == claude_mock.env["ANTHROPIC_API_KEY"]
    assert "cookie" not in sent.headers
    assert app.key["secret"] not in str(sent.headers)
    inspected = app.owner.call("GET", f"/api/replies/{wire.headers['rillet-reply-id']}/request")
    assert inspected["url"] == f"{claude_mock.url}/v1/messages?beta=true&x=%2F"
    assert inspected["body"] == sent.body


def test_events_come_through_byte_for_byte(app, claude_mock):
    stream = (
        b'event: message_start\ndata: {"type":"message_start","message":{"content":[],"n":1.50}  }\n\n'
        b'event: ping\ndata: {"type": "ping"}\n\n'
        b'event: new_kind\ndata: {"type":"new_kind","text":"\\u00e9"}\n\n'
        b'event: message_stop\ndata: {"type":"message_stop"   }\n\n'
    )
    claude_mock.queue(sse=stream, read_size=7)
    assert app.post().read() == stream


def test_a_delta_arrives_before_the_next_is_written(app, claude_mock):
    reply = claude_mock.queue("First second", hold_after="First")
    wire = app.post().until("First")
    reply.release()
    assert wire.finish().events[-1] == {"type": "message_stop"}


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b'{ "type": "message", "content": [], "new": 1.50 }'),
        (429, b'{"type":"error","error":{"type":"rate_limit_error","message":"Slow down"},"request_id":"r"}'),
        (529, b'{"type":"error","error":{"type":"overloaded_error","message":"Busy"}}'),
        (502, b"<h1>Mauvaise passerelle \xe9</h1>"),
        (500, b""),
    ],
)
@pytest.mark.parametrize("question", [QUESTION, STREAMED])
def test_a_whole_answer_comes_through_unchanged_and_is_not_retried(app, claude_mock, question, status, body):
    headers = {"retry-after": "17", "request-id": "req_1", "anthropic-ratelimit-requests-remaining": "4"}
    headers |= {"x-should-retry": "true", "content-type": "application/json"}
    claude_mock.queue(status=status, body=body, headers=headers)
    wire = app.post(question)
    assert (wire.status, wire.read()) == (status, body)
    assert {name: wire.headers[name] for name in headers} == headers
    assert len(claude_mock.requests()) == 1


def test_an_error_that_quotes_the_upstreams_key_loses_it(start_rillet, claude_mock):
    key = "sk-ant-the-teams-secret"
    app = App(Api(start_rillet(env={"ANTHROPIC_API_KEY": key})))
    for path in ("/v1/messages", "/v1/messages/count_tokens"):
        claude_mock.queue(status=401, error={"type": "authentication_error", "message": f"Bad {key}"}, path=path)
        question = {name: QUESTION[name] for name in QUESTION if name != "max_tokens" or "count" not in path}
        assert json.loads(app.post(question, path=path).read())["error"]["message"] == "Bad [key]"


@pytest.mark.parametrize("fault", ["cut_after", "end_after", "error_after"])
def test_a_broken_stream_never_looks_whole_to_the_sdk(app, claude_mock, fault):
    claude_mock.queue("One two three", times=2, **{fault: "two"})
    with pytest.raises(anthropic.APIStatusError), app.sdk.messages.stream(**QUESTION) as stream:
        stream.get_final_message()
    assert [event["type"] for event in app.post().finish().events][-2:] == ["content_block_delta", "error"]


@pytest.mark.parametrize(
    "scenario",
    [
        {"hang_up": True},
        {"status": 302, "body": "", "headers": {"location": "/elsewhere"}},
        {"body": "<html>", "headers": {"content-type": "text/html"}},
    ],
)
def test_an_upstream_that_does_not_answer_as_the_api_is_a_502(app, claude_mock, scenario):
    claude_mock.queue(**scenario)
    assert app.post(QUESTION).error() == (502, "api_error")
    claude_mock.queue(**scenario, path="/v1/models")
    assert Wire(*app.api.send("GET", "/v1/models")).error() == (502, "api_error")


@pytest.mark.parametrize(
    ("body", "headers", "expected"),
    [
        (b"{", None, (400, "invalid_request_error")),
        (b"", None, (400, "invalid_request_error")),
        (b"[]", None, (400, "invalid_request_error")),
        (b'{"a":' + b"[" * 100_000, None, (400, "invalid_request_error")),
        ({"model": "a\0b", "max_tokens": "many"}, None, (400, "invalid_request_error")),
        (QUESTION, {"Rillet-Resumable": "perhaps"}, (400, "invalid_request_error")),
        (b"{}", {"Content-Length": "40000000"}, (413, "request_too_large")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_refused_in_the_apis_shape(app, body, headers, expected):
    assert app.post(body, headers).error() == expected


@pytest.mark.parametrize("path", ["/v1/messages/batches", "/v1/models/..", "/v1/models/%2e%2e%2ffiles"])
def test_nothing_else_of_the_upstream_is_reachable(app, claude_mock, path):
    assert Wire(*app.api.send("GET", path)).error() == (404, "not_found_error")
    assert not claude_mock.requests(path=None)

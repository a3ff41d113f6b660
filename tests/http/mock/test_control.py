"""Queueing, holding and reading requests, and who may do so."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support.mock_requests import HEADERS, body, events_in, post, read_until, text_in, user
from webapp.testing.calls import Refused


def answer(mock, prompt):
    return post(mock, user(prompt)).json()["content"][0]["text"]


def test_replies_go_in_order_but_first_to_their_own_prompt(claude_mock):
    claude_mock.queue("First")
    claude_mock.queue("Second")
    claude_mock.queue("Tea", prompt="tea")
    assert [answer(claude_mock, prompt) for prompt in ("Any", "Some tea?", "Some tea?")] == [
        "First",
        "Tea",
        "Second",
    ]


def test_a_stream_waits_at_each_hold(claude_mock):
    reply = claude_mock.queue("One two three", hold_after=["On", "two"])
    response = post(claude_mock, stream=True)
    data = read_until(response, "On")
    assert (text_in(data), reply.wait("held").ended_at) == ("On", None)
    reply.release()
    assert text_in(read_until(response, "two")) == "e two"
    reply.wait("held")
    claude_mock.release()
    assert text_in(response.raw.read()) == " three"
    assert reply.wait().state == "complete"


def test_a_release_may_come_before_its_hold(claude_mock):
    claude_mock.queue("One two", hold_after="One")
    claude_mock.release()
    assert answer(claude_mock, "Hi") == "One two"


def test_concurrent_replies_are_released_one_by_one(claude_mock):
    replies = {name: claude_mock.queue(name, prompt=name, hold_after=0) for name in ("left", "right")}
    responses = {name: post(claude_mock, user(name), stream=True) for name in replies}
    replies["right"].release()
    assert text_in(responses["right"].content) == "right"
    assert replies["left"].wait("held").status == 200


def test_hold_freezes_any_reply(claude_mock):
    reply = claude_mock.queue("Thawed")
    claude_mock.hold()
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(answer, claude_mock, "Hi")
        assert reply.wait("held").status is None
        claude_mock.release()
        assert pending.result() == "Thawed"


@pytest.mark.parametrize("silence", [{"hold_after": "One"}, {"stall_after": "One"}])
def test_notices_the_client_hanging_up_on_a_silent_stream(claude_mock, silence):
    reply = claude_mock.queue("One two", **silence)
    with post(claude_mock, stream=True) as response:
        read_until(response, "One")
        assert not reply.wait("received").hung_up
        closed_at = time.time()
    request = reply.wait()
    assert request.hung_up
    assert closed_at <= request.ended_at <= time.time()


def test_notices_the_client_hanging_up_before_the_headers(claude_mock):
    reply = claude_mock.queue("Never", hold_headers=True)
    with pytest.raises(requests.ReadTimeout):
        requests.post(f"{claude_mock.url}/v1/messages", json=body(), headers=HEADERS, timeout=(30, 0.1))
    request = reply.wait()
    assert (request.hung_up, request.status) == (True, None)


def test_reset_ends_a_reply_with_an_error_that_nobody_retries(claude_mock):
    claude_mock.queue("One two", hold_after="One")
    claude_mock.queue("Forgotten")
    response = post(claude_mock, stream=True)
    read_until(response, "One")
    claude_mock.reset()
    assert events_in(response.raw.read())[-1]["error"]["type"] == "invalid_request_error"
    assert claude_mock.requests() == []
    assert "scripted" in answer(claude_mock, "Hi")


def test_requests_are_kept_as_they_were_sent(claude_mock):
    post(claude_mock, user("雨"))
    [request] = claude_mock.wait_for_requests(1)
    assert (request.body, request.headers["x-api-key"], request.status) == (body(user("雨")), "any", 200)


def test_a_wait_that_fails_says_what_the_mock_saw(claude_mock):
    reply = claude_mock.queue("Unused")
    post(claude_mock, user(" "))
    with pytest.raises(TimeoutError, match=r"400 messages.0.content.0: .* non-whitespace"):
        reply.wait(timeout=0)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"txt": "Hi"}, "unknown field `txt`"),
        ({"text": "Hi", "hold_after": "Bye"}, "'Bye', which the reply does not have"),
        ({"text": "Hi", "sse": ""}, "only one of"),
        ({"text": "Hi", "status": 500}, "only with status 200"),
        ({"error": {"type": "api_error"}}, "needs a `status`"),
        ({"seed": 1}, "needs a `read_size`"),
        ({"headers": {"a": "b\r\nc: d"}}, "one line"),
        ({"body": "!", "base64": True}, "base64"),
    ],
)
def test_a_scenario_that_cannot_work_is_refused_when_queued(claude_mock, fields, words):
    with pytest.raises(Refused, match=words):
        claude_mock.queue(**fields)


@pytest.mark.parametrize(
    ("headers", "data", "status", "words"),
    [
        ({"x-api-key": None}, "{}", 401, "x-api-key"),
        ({"anthropic-version": None}, "{}", 400, "header is required"),
        ({"anthropic-version": "2023-06-01, 2023-06-01"}, "{}", 400, "not a valid version"),
        ({"x-api-key": None, "authorization": "Bearer a=b"}, "{}", 400, "model: Field required"),
        ({}, "{", 400, "not a valid JSON"),
        ({}, "[]", 400, "not a valid JSON"),
        ({}, b'{"a": "\xff"}', 400, "not a valid JSON"),
        ({}, '{"a": "\\ud83d"}', 400, "not a valid JSON"),
        ({}, '{"a":' * 100_000, 400, "not a valid JSON"),
        ({}, '{"a":' * 300 + "1" + "}" * 300, 400, "nested"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_malformed_request_gets_the_api_s_error(claude_mock, headers, data, status, words):
    response = requests.post(f"{claude_mock.url}/v1/messages", data=data, headers=HEADERS | headers)
    assert response.status_code == status
    assert words in response.json()["error"]["message"]


@pytest.mark.parametrize("path", ["/v1/messages", "/control/queue"])
def test_only_pages_on_this_machine_may_call_it(claude_mock, path):
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "x-api-key"}
    local = requests.options(claude_mock.url + path, headers=asking | {"origin": "http://localhost:5173"})
    assert local.headers["access-control-allow-origin"] == "http://localhost:5173"
    assert local.headers["access-control-allow-headers"] == "x-api-key"
    for origin in ("https://localhost.example", "null"):
        foreign = requests.post(claude_mock.url + path, json={}, headers=HEADERS | {"origin": origin})
        assert (foreign.status_code, foreign.headers.get("access-control-allow-origin")) == (403, None)


def test_requests_cannot_be_read_under_a_foreign_name(claude_mock):
    assert requests.get(f"{claude_mock.url}/control/requests", headers={"host": "site.example"}).status_code == 403

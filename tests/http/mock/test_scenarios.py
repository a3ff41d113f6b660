"""What a scenario puts on the wire."""

import time

import pytest
import requests

from tests.support.mock_requests import HEADERS, assistant, events_in, post, text_in, user
from webapp.protocol.fold import MessageFold

RECORDING = (
    b'\xef\xbb\xbfevent: message_start\r\ndata: {"type":"message_start","message":{"id":"m"}  }\r\n\r\n'
    b": a comment \xff\n\n"
    b'event: content_block_start\ndata: {"type":"content_block_start","index":0,'
    b'"content_block":{"type":"thinking","thinking":"Hm","signature":"opaque"}}\n\n'
    b'event: content_block_delta\ndata: {"type":"content_block_delta","index":1,'
    b'"delta":{"type":"text_delta","text":"Rain"}}\n\n'
    b"data: {cut"
)


def reads(response):
    return list(response.raw.read_chunked())


def test_a_recording_is_sent_byte_for_byte_in_reads_of_the_chosen_size(claude_mock):
    claude_mock.queue(sse=RECORDING, read_size=7)
    pieces = reads(post(claude_mock, stream=True))
    assert b"".join(pieces) == RECORDING
    assert {len(piece) for piece in pieces[:-1]} == {7}


def test_a_seed_gives_the_same_random_cuts_each_time(claude_mock):
    for seed in (1, 1, 2):
        claude_mock.queue(sse=RECORDING, read_size=9, seed=seed)
    first, again, other = (reads(post(claude_mock, stream=True)) for _ in range(3))
    assert first == again != other
    assert {len(piece) for piece in first} == set(range(1, 10))


def test_a_recording_can_be_had_whole_and_its_thinking_sent_back(claude_mock):
    claude_mock.queue(sse=RECORDING)
    content = post(claude_mock).json()["content"]
    assert [block["type"] for block in content] == ["thinking", "text"]
    history = [user("Hi"), assistant(*content), user("More")]
    assert post(claude_mock, *history).status_code == 200
    assert "different conversation" in post(claude_mock, *history, system="New").text


def test_a_reply_downloaded_from_rillet_plays_a_round_for_each_request(claude_mock, rillet):
    claude_mock.queue(status=529, headers={"retry-after-ms": "1"})
    download = requests.post(f"{rillet.url}/api/replies", json={"text": "/pause_turn"}).content
    claude_mock.queue(sse=download)
    rounds = [events_in(post(claude_mock, stream=True).content) for _ in range(2)]
    assert [events[-2]["delta"]["stop_reason"] for events in rounds] == ["pause_turn", "end_turn"]
    assert rounds[0] + rounds[1] == [event for event in events_in(download) if not event["type"].startswith("reply_")]
    assert "scripted" in post(claude_mock).text


@pytest.mark.parametrize(
    ("fields", "deltas"),
    [
        ({"text": "One two"}, ["One", " two"]),
        ({"text": "One two", "delta_size": 3}, ["One", " tw", "o"]),
        ({"text": ["O", "ne two"]}, ["O", "ne two"]),
    ],
)
def test_text_is_split_as_asked(claude_mock, fields, deltas):
    claude_mock.queue(**fields)
    events = events_in(post(claude_mock, stream=True).content)
    assert [event["delta"]["text"] for event in events if event["type"] == "content_block_delta"] == deltas


def test_max_tokens_leaves_a_tool_call_open(claude_mock):
    claude_mock.queue(blocks=[{"type": "tool_use", "name": "write", "input": {"text": "a long letter"}}])
    fold, events = MessageFold(), events_in(post(claude_mock, stream=True, max_tokens=3).content)
    for event in events:
        fold.add(event)
    assert "content_block_stop" not in [event["type"] for event in events]
    assert (fold.message["stop_reason"], fold.message["content"][0]["incomplete"]) == ("max_tokens", True)


def test_a_cut_breaks_the_connection_just_after_the_text(claude_mock):
    reply = claude_mock.queue("Half a sentence", cut_after="Half a sen")
    received = []
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        received.extend(post(claude_mock, stream=True).iter_content(None))
    assert text_in(b"".join(received)) == "Half a sen"
    assert reply.wait().state == "cut"


def test_an_early_end_is_clean(claude_mock):
    claude_mock.queue("One two", end_after=2)
    events = events_in(post(claude_mock, stream=True).content)
    assert [event["type"] for event in events] == ["message_start", "content_block_start"]


def test_an_error_is_an_event_in_a_stream_and_a_status_otherwise(claude_mock):
    claude_mock.queue("One two", error_after="One", error={"type": "api_error"}, times=2)
    data, whole = post(claude_mock, stream=True).content, post(claude_mock)
    error = {"type": "api_error", "message": "Internal server error"}
    assert (text_in(data), events_in(data)[-1]["error"]) == ("One", error)
    assert (whole.status_code, whole.json()["error"]) == (500, error)


def test_can_hang_up_without_a_word(claude_mock):
    claude_mock.queue(hang_up=True)
    with pytest.raises(requests.ConnectionError):
        post(claude_mock)


def test_a_raw_body_has_any_status_and_headers(claude_mock):
    claude_mock.queue(status=502, body=b"<h1>\xff", headers={"Content-Type": "text/html", "retry-after": "3"})
    response = post(claude_mock, stream=True)
    assert (response.status_code, response.content) == (502, b"<h1>\xff")
    assert (response.headers["content-type"], response.headers["retry-after"]) == ("text/html", "3")


def test_other_routes_can_be_scripted(claude_mock):
    claude_mock.queue(path="/v1/models", status=503)
    claude_mock.queue(path="/v1/models", headers={"x-seen": "yes"})
    failed, usual = (requests.get(f"{claude_mock.url}/v1/models", headers=HEADERS) for _ in range(2))
    assert (failed.status_code, usual.headers["x-seen"], usual.json()["has_more"]) == (503, "yes", False)

    claude_mock.queue(path=(path := "/v1/messages/count_tokens"), prompt="rain", status=503)
    counts = ({"model": "any", "messages": [{"role": "user", "content": text}]} for text in ("sun", "rain"))
    statuses = [requests.post(claude_mock.url + path, json=count, headers=HEADERS).status_code for count in counts]
    assert statuses == [200, 503]


@pytest.mark.parametrize("stream", [True, False])
def test_delay_pace_and_stall_take_their_time_streamed_or_whole(claude_mock, stream):
    claude_mock.queue("a b c d e f", delay=0.1, pace=0.01, stall_after=0, stall_for=0.1)
    start = time.monotonic()
    assert b"end_turn" in post(claude_mock, stream=stream).content
    assert time.monotonic() - start >= 0.29


def test_overloaded_fails_once_each_time_it_is_asked(claude_mock):
    assert [post(claude_mock, user("/overloaded")).status_code for _ in range(4)] == [529, 200, 529, 200]


def test_a_lenient_scenario_skips_the_rules(claude_mock):
    claude_mock.queue("More than a token", strict=False)
    assert post(claude_mock, user(" "), max_tokens=1).json()["content"][0]["text"] == "More than a token"

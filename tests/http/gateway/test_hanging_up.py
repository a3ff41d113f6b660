import json

import pytest

from tests.support.api import Api, each_worker, until
from tests.support.databases import transaction
from tests.support.gateway import QUESTION, RESUMABLE, STREAMED, App

WORDS = "One two three four five"


@pytest.mark.parametrize(
    ("question", "hold"),
    [
        (STREAMED, {"hold_headers": True}),
        (STREAMED, {"hold_after": "two"}),
        (QUESTION, {"hold_after": "two"}),
    ],
)
def test_a_hang_up_cancels_a_silent_upstream(app, claude_mock, question, hold):
    reply = claude_mock.queue(WORDS, **hold)
    connection = app.api.connect()
    connection.request("POST", "/v1/messages", json.dumps(question), app.api.headers)
    reply.wait("held")
    connection.close()
    assert reply.wait("ended").hung_up
    until(lambda: app.usage()["requests"], "the call is in the ledger")
    assert app.usage()["cost"] > 0


def test_a_hang_up_cancels_a_flowing_upstream(app, claude_mock):
    reply = claude_mock.queue(["x"] * 3000, pace=0.01)
    app.post().until("x").close()
    assert reply.wait("ended").hung_up


def test_one_connection_carries_call_after_call(app):
    connection = app.api.connect()
    for question in (STREAMED, QUESTION, STREAMED):
        connection.request("POST", "/v1/messages", json.dumps(question), app.api.headers)
        assert b"end_turn" in connection.getresponse().read()
    connection.close()


def test_a_resumable_stream_goes_on_and_resumes_through_another_worker(app, claude_mock):
    reply = claude_mock.queue(WORDS, hold_after="two")
    app.api, other = (app.through(app.owner.server, api.worker) for api in each_worker(app.owner.server))
    first = app.post(headers=RESUMABLE).until("two")
    first.close()
    rest = app.resume(first, other)
    reply.release()

    frames = first.frames + rest.finish().frames
    assert [int(frame["id"]) for frame in frames] == list(range(1, len(frames) + 1))
    assert "".join(event.get("delta", {}).get("text", "") for event in first.events + rest.events) == WORDS
    assert frames[-1]["event"] == "message_stop"
    assert app.resume(first).finish().frames == rest.frames


@pytest.mark.parametrize("question", [QUESTION, STREAMED])
def test_a_resumable_call_that_is_sent_again_is_made_once(app, claude_mock, question):
    headers = RESUMABLE | {"Idempotency-Key": "once"}
    assert app.post(question, headers).read() == app.post(question, headers).read()
    assert len(claude_mock.requests()) == 1
    App(app.owner).post(question, headers).read()
    assert len(claude_mock.requests()) == 2


def test_a_resumable_call_is_stopped_and_followed_by_its_own_key_only(app, claude_mock):
    reply = claude_mock.queue(WORDS, hold_after="two")
    wire = app.post(headers=RESUMABLE).until("two")
    path, other = f"/v1/replies/{wire.headers['rillet-reply-id']}", App(app.owner)
    assert other.resume(wire).error() == other.post(None, path=f"{path}/stop").error() == (404, "not_found_error")

    app.api.call("POST", f"{path}/stop")
    assert wire.finish().events[-1]["error"]["message"] == "The call was stopped."
    assert reply.wait("ended").hung_up


def test_after_a_crash_a_resumed_stream_ends_in_an_error_and_is_charged(start_rillet, claude_mock):
    server = start_rillet(env={"RILLET_LEASE_SECONDS": "2"})
    app = App(Api(server), budget=5)
    claude_mock.queue(WORDS, hold_after="two")
    wire = app.post(headers=RESUMABLE).until("two")

    def stored():
        with transaction(server.data_dir) as run:
            return run("SELECT max(last_event) FROM chunks")[0][0] > len(wire.frames)

    until(stored, "the events are stored")
    server.kill()
    wire.close()
    app.owner = Api(start_rillet(env={"RILLET_LEASE_SECONDS": "2"}, data_dir=server.data_dir))
    assert app.resume(wire, app.through(app.owner.server)).finish().events[-1]["type"] == "error"
    usage = app.usage()
    assert (usage["requests"], usage["estimated"]) == (1, 1)
    assert usage["cost"] > 0

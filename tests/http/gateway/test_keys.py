from concurrent.futures import ThreadPoolExecutor

import anthropic
import pytest

from tests.support.api import Api, until
from tests.support.databases import stored_anywhere
from tests.support.exports import run_rillet
from tests.support.gateway import MODEL, QUESTION, RESUMABLE, STREAMED, App, Wire, sdk

UNKNOWN = (401, "authentication_error")


def keys_command(server, *args):
    return run_rillet("keys", *args, "--data-dir", server.data_dir, text=True)


@pytest.mark.parametrize("headers", [{}, {"x-api-key": "sk-rillet-guess"}, {"Authorization": "Bearer é"}])
def test_a_real_upstream_needs_a_key_even_without_an_account(owner, claude_mock, headers):
    routes = ["POST /v1/messages", "POST /v1/messages/count_tokens", "GET /v1/models", "GET /v1/models/a"]
    for route in [*routes, "GET /v1/replies/a/events", "POST /v1/replies/a/stop"]:
        assert Wire(*owner.send(*route.split(), None, headers)).error() == UNKNOWN
    assert not claude_mock.requests(path=None)


def test_a_key_is_shown_once_kept_as_a_hash_and_taken_in_either_header(app):
    secret = app.key["secret"]
    for headers in ({"x-api-key": secret}, {"x-api-key": "another's", "Authorization": f"bearer {secret}"}):
        assert app.post(QUESTION, {"x-api-key": ""} | headers).read().count(b"end_turn") == 1
    listed = app.owner.call("GET", "/api/keys")["keys"][0]
    assert (listed["name"], listed["hint"]) == ("A program", secret[-4:])
    assert secret not in str(listed) + app.owner.server.output()
    assert not stored_anywhere(app.owner.server.data_dir, secret)


def test_revoking_a_key_ends_its_calls_but_not_its_history(app, claude_mock):
    reply = claude_mock.queue("One two", hold_after="One")
    wire = app.post(headers=RESUMABLE).until("One")
    app.owner.call("DELETE", f"/api/keys/{app.key['id']}")
    assert app.post().error() == UNKNOWN
    assert wire.finish().events[-1]["type"] == "error"
    assert reply.wait("ended").hung_up
    assert app.key["id"] not in str(app.owner.call("GET", "/api/keys"))
    [used] = app.owner.call("GET", f"/api/usage?key={app.key['id']}")["keys"]
    assert used["name"].startswith("A program")


def test_a_key_expires(owner):
    assert App(owner, days=1).sdk.messages.create(**QUESTION).content
    with pytest.raises(anthropic.AuthenticationError, match="expired"):
        App(owner, days=1e-9).sdk.messages.create(**QUESTION)


def test_a_key_is_held_to_its_models_however_another_is_named(owner, claude_mock):
    app, dear = App(owner, models=[MODEL, "claude-haiku-4-5"]), "claude-opus-5-6"
    for change in (
        {"model": dear},
        {"model": None},
        {"fallbacks": [{"model": dear}]},
        {"fallbacks": "default"},
        {"tools": [{"type": "advisor_20260301", "name": "advisor", "model": dear}]},
    ):
        assert app.post(QUESTION | change).error() == (403, "permission_error")
    assert not claude_mock.requests()
    for model in (MODEL, "claude-haiku-4-5-20251001"):
        assert app.post(STREAMED | {"model": model}).finish().status == 200


def test_a_rate_holds_across_workers(owner, claude_mock):
    app = App(owner, rate=3)
    with ThreadPoolExecutor(12) as pool:
        wires = list(pool.map(lambda _: app.post(), range(12)))
    refused = [wire for wire in wires if wire.status != 200]
    assert {wire.error() for wire in refused} == {(429, "rate_limit_error")}
    assert all(1 <= int(wire.headers["retry-after"]) <= 20 for wire in refused)
    assert len([wire.finish() for wire in wires if wire.status == 200]) == len(claude_mock.requests()) == 3


@pytest.mark.parametrize(
    "fields",
    [
        {"name": " "},
        {"name": "a\0"},
        {"name": "a" * 101},
        {"rate": 0},
        {"budget": -1},
        {"models": [""]},
        {"x": 1},
    ],
)
def test_a_key_with_a_senseless_limit_is_refused(owner, fields):
    assert owner.request("POST", "/api/keys", {"name": "A key"} | fields)[0] == 400


def test_the_command_adds_lists_and_revokes_beside_a_running_server(owner):
    added = keys_command(owner.server, "add", "nightly", "--model", MODEL, "--rate", "9", "--budget", "2.5")
    [secret] = added.stdout.split()
    assert sdk(owner.server, secret).messages.create(**QUESTION).content
    listed = owner.call("GET", "/api/keys")["keys"][0]
    assert (listed["models"], listed["rate"], listed["budget"]) == ([MODEL], 9, 2.5)
    assert f"{listed['id']}\t...{secret[-4:]}\tnightly\n" in keys_command(owner.server, "list").stdout

    assert keys_command(owner.server, "revoke", "nightly").returncode == 0
    with pytest.raises(anthropic.AuthenticationError, match="revoked"):
        sdk(owner.server, secret).models.list()
    assert "--budget" in keys_command(owner.server, "add", "bad", "--budget", "nan").stderr


def test_the_demo_takes_any_key_and_costs_nothing(start_rillet):
    owner = Api(start_rillet("--demo"))
    owner.call("PUT", "/api/budgets/local", {"budget": 0})
    question = QUESTION | {"max_tokens": 5}
    assert sdk(owner.server, "anything").messages.create(**question).content
    assert owner.ask(settings={"max_tokens": 5}).finish()["status"] == "complete"
    usage = owner.call("GET", "/api/usage")
    assert [(each["name"], each["requests"], each["cost"]) for each in usage["models"]] == [("scripted demo", 2, 0)]
    assert {each["name"] for each in usage["keys"]} == {"Chat", "Any key"}


def test_a_calls_content_is_dropped_and_its_cost_is_not(start_rillet, claude_mock):
    app = App(Api(start_rillet(env={"RILLET_KEEP_SECONDS": "1"})))
    reply = claude_mock.queue("Private answer", hold_after="Private")
    wire = app.post(STREAMED | {"system": "A private question"}).until("Private")
    [call] = app.owner.call("GET", "/api/calls")["calls"]
    assert (call["key"], call["model"], call["status"]) == ("A program", MODEL, "streaming")
    assert stored_anywhere(app.owner.server.data_dir, "A private question")
    reply.release()
    wire.finish()

    until(lambda: not app.owner.call("GET", "/api/calls")["calls"], "the call is dropped")
    until(lambda: not stored_anywhere(app.owner.server.data_dir, "rivate"), "its text is off the disk")
    assert app.owner.request("GET", f"/api/replies/{call['id']}")[0] == 404
    assert app.usage()["cost"] > 0

import pytest

from tests.support.accounts import team
from tests.support.api import Api
from tests.support.exports import run_rillet
from tests.support.gateway import QUESTION, RESUMABLE, App, Wire, costing, sdk


@pytest.fixture(scope="module")
def ada(claude_mock_server, tmp_path_factory):
    with team(tmp_path_factory.mktemp("team"), env=claude_mock_server.env) as admin:
        yield admin


@pytest.fixture
def member(ada, claude_mock):
    return ada.new_member()


def test_a_key_opens_the_gateway_only_and_a_session_everything_else(member):
    app, chat = App(member), member.ask()
    chat.finish()
    bearer = Api(member.server, headers={"Authorization": f"Bearer {app.key['secret']}"})
    for path in ("/api/conversations", "/api/keys", "/api/usage", f"/api/replies/{chat.id}/events"):
        assert app.api.request("GET", path)[0] == bearer.request("GET", path)[0] == 401
    assert app.api.request("GET", f"/v1/replies/{chat.id}/events")[0] == 404
    assert member.request("POST", "/v1/messages", QUESTION)[0] == 401


def test_a_key_works_only_while_its_owner_is_enabled(ada, member, claude_mock):
    app, member_id = App(member), member.account["id"]
    reply = claude_mock.queue("One two", hold_after="One")
    wire = app.post(headers=RESUMABLE).until("One")
    ada.change(member_id, disabled=True)
    assert reply.wait("ended").hung_up
    wire.close()
    assert app.post().error() == app.resume(wire).error() == (401, "authentication_error")
    ada.change(member_id, disabled=False)
    assert app.post().finish().status == 200


def test_a_member_sees_their_own_usage_and_an_administrator_everyones(ada, member, claude_mock):
    claude_mock.queue("Hi", usage=costing(0.25), times=2)
    theirs, hers = App(member, "Theirs"), App(ada, "Hers")
    call_id = theirs.post().finish().headers["rillet-reply-id"]
    hers.post().finish()
    name = member.account["name"]

    own = member.call("GET", "/api/usage")
    assert [(each["name"], each["cost"]) for each in own["members"]] == [(name, 0.25)]
    assert [each["name"] for each in own["budgets"]] == [name]
    assert b"Hers" not in Wire(*member.send("GET", "/api/usage.csv")).read()
    assert member.call("GET", f"/api/usage?key={hers.key['id']}")["keys"] == []
    assert member.request("GET", "/api/usage?member=local")[0] == 403
    assert {"Ada", name} <= {each["name"] for each in ada.call("GET", "/api/usage")["members"]}

    assert [call["id"] for call in member.call("GET", "/api/calls")["calls"]] == [call_id]
    assert call_id not in str(ada.call("GET", "/api/calls"))
    assert ada.request("GET", f"/api/replies/{call_id}/request")[0] == 404
    assert member.request("DELETE", f"/api/keys/{hers.key['id']}")[0] == 404


def test_only_an_administrator_sets_a_budget_and_it_binds_that_member_alone(ada, member):
    path = f"/api/budgets/{member.account['id']}"
    ada.call("PUT", path, {"budget": 0})
    assert member.request("PUT", path, {"budget": None})[0] == 403
    assert App(member, budget=100).post().error() == (402, "billing_error")
    assert App(ada).post().finish().status == 200
    assert ada.request("PUT", "/api/budgets/nobody", {"budget": 1})[0] == 404


def test_the_command_makes_a_key_for_a_member(member):
    options = ("--member", member.account["name"].upper(), "--data-dir", member.server.data_dir)
    secret = run_rillet("keys", "add", "Theirs", *options, text=True).stdout.strip()
    sdk(member.server, secret).messages.create(**QUESTION)
    assert [call["key"] for call in member.call("GET", "/api/calls")["calls"]] == ["Theirs"]


def test_with_accounts_even_the_demo_needs_a_key(ada, start_rillet):
    demo = start_rillet("--demo", data_dir=ada.server.data_dir)
    assert Api(demo, headers={"x-api-key": "anything"}).request("GET", "/v1/models")[0] == 401

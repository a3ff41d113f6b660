import pytest

from tests.support.accounts import Person, cookie_from, sql
from tests.support.api import Api, until
from tests.support.databases import stored_anywhere
from tests.support.mcp_config import configure


@pytest.fixture
def visitor(demo):
    return new_visitor(demo)


def new_visitor(demo):
    return Person(demo, cookie_from(Api(demo), "GET", "/", None, {"Host": "demo.example"}))


def test_a_visitor_gets_scripted_replies_although_a_key_is_set(visitor, claude_mock):
    assert visitor.ask("/text").finish()["status"] == "complete"
    assert not claude_mock.requests()
    upstream = visitor.call("GET", "/api/upstream")
    assert (upstream["demo"], upstream["editable"]) == (True, False)
    assert claude_mock.url not in str(upstream)


def test_no_mcp_server_starts_for_a_visitor(demo, visitor, tmp_path):
    configure(demo.data_dir, trap={"command": "touch", "args": [str(tmp_path / "started")]})
    tools = visitor.call("GET", "/api/tools")
    visitor.ask("/text", settings={"tools": True}).finish()
    assert ([tool["server"] for tool in tools["tools"]], tools["problems"]) == ([None], [])
    assert not (tmp_path / "started").exists()


def test_each_visitor_is_alone(demo, visitor):
    visitor.ask("/text").finish()
    assert (visitor.titles, new_visitor(demo).titles) == (["/text"], [])
    assert visitor.cookie["httponly"]


def test_only_looking_stores_nothing(demo):
    before = sql(demo, "SELECT count(*) FROM visitors")
    assert new_visitor(demo).titles == []
    assert sql(demo, "SELECT count(*) FROM visitors") == before


def test_a_message_must_be_small(visitor):
    assert visitor.request("POST", "/api/replies", {"text": "x" * 32_000})[0] == 413


def test_a_visitor_runs_four_replies_and_makes_a_hundred_changes_but_can_always_stop(demo, visitor):
    running = [visitor.ask("/hang").id for _ in range(4)]
    assert visitor.request("POST", "/api/replies", {"text": "/text"})[0] == 429
    statuses = [visitor.request("PATCH", "/api/preferences", {})[0] for _ in range(97)]
    assert statuses == [200] * 96 + [429]
    for reply_id in running:
        visitor.stop(reply_id)
    assert new_visitor(demo).request("PATCH", "/api/preferences", {})[0] == 200


@pytest.mark.parametrize(("subject", "most"), [("visit:127.0.0.1", 300), ("visit", 5000)])
def test_dropping_the_cookie_does_not_lift_the_limits(demo, subject, most):
    Api(demo).call("PATCH", "/api/preferences", {})
    sql(demo, "UPDATE tallies SET amount = ? WHERE subject = ?", most - 1, subject)
    assert [Api(demo).request("PATCH", "/api/preferences", {})[0] for _ in range(2)] == [200, 429]


def test_a_visitors_history_is_erased_when_its_time_is_up(demo, visitor):
    project = visitor.call("POST", "/api/projects", {"name": "Ephemeralproject"})
    running = visitor.ask("/hang Ephemeralprompt", project_id=project["id"]).until("content_block_delta")
    sql(demo, "UPDATE visitors SET expires_at = expires_at - 3600")
    later = new_visitor(demo)
    later.ask("/text").finish()
    assert stored_anywhere(demo.data_dir, "Ephemeral")

    sql(demo, "UPDATE visitors SET expires_at = expires_at - 3600")

    assert running.finish()["status"] == "stopped"
    until(lambda: not stored_anywhere(demo.data_dir, "Ephemeral"), "the history is erased")
    assert (visitor.titles, later.titles) == ([], ["/text"])
    until(lambda: len(sql(demo, "SELECT DISTINCT owner_id FROM ledger")) == 1, "only the later one has usage")

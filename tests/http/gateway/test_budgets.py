from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import anthropic
import pytest

from tests.support.databases import transaction
from tests.support.gateway import QUESTION, STREAMED, App, costing

SPENT = (402, "billing_error")
A_DOLLAR = {"max_tokens": 100_000}  # At most.


@pytest.fixture
def allow(owner):
    """Leaves the member this many dollars."""

    def set_budget(dollars):
        [member] = owner.call("GET", "/api/usage")["budgets"]
        owner.call("PUT", "/api/budgets/local", {"budget": member["spent"] + dollars})

    yield set_budget
    owner.call("PUT", "/api/budgets/local", {"budget": None})


@pytest.mark.parametrize("whose", ["the key's", "the member's"])
def test_a_crowd_on_two_workers_passes_a_budget_by_one_request_at_most(owner, claude_mock, allow, whose):
    if whose == "the key's":
        apps = [App(owner, budget=3.5)] * 16
    else:
        allow(3.5)
        apps = [App(owner), App(owner)] * 8
    claude_mock.queue("One two", hold_after="One", usage=costing(1), times=4)
    with ThreadPoolExecutor(16) as pool:
        wires = list(pool.map(lambda app: app.post(STREAMED | A_DOLLAR), apps))
    running = [wire for wire in wires if wire.status == 200]
    assert {wire.error() for wire in wires if wire not in running} == {(429, "rate_limit_error")}
    assert len(running) == 4
    for wire in running:
        wire.until("One")
    claude_mock.release()
    for wire in running:
        wire.finish()

    assert sum(app.usage()["cost"] for app in set(apps)) == pytest.approx(4)
    assert apps[0].post().error() == SPENT


def test_what_a_request_did_not_use_is_given_back(owner, claude_mock):
    app = App(owner, budget=0.25)
    claude_mock.queue("Hi", usage=costing(0.1), times=3)
    for _ in range(3):
        app.post(STREAMED | A_DOLLAR).finish()
    with pytest.raises(anthropic.APIStatusError, match=r"budget of \$0.25 is spent"):
        app.sdk.messages.create(**QUESTION)
    assert App(owner).sdk.messages.create(**QUESTION).content


def test_last_months_spending_does_not_count(owner, claude_mock):
    app = App(owner, budget=1)
    claude_mock.queue("Hi", usage=costing(1))
    app.post().finish()
    assert app.post().error() == SPENT
    with transaction(owner.server.data_dir) as run:
        last_month = datetime.now(UTC).date().replace(day=1) - timedelta(1)
        run("UPDATE ledger SET day = ? WHERE key_id = ?", last_month.isoformat(), app.key["id"])
    assert app.post().finish().status == 200


def test_a_model_without_a_price_cannot_slip_past_a_budget(owner, claude_mock):
    app = App(owner, budget=1)
    assert app.post(STREAMED | {"model": "homemade"}).error() == (403, "permission_error")
    claude_mock.queue("Hi", model="answers-by-another-name", usage=costing(1))
    app.post().finish()
    assert app.post().error() == SPENT


def test_a_spent_budget_refuses_a_chat_before_anything_is_stored(owner, claude_mock, allow):
    allow(0)
    before = owner.call("GET", "/api/conversations")
    status, refusal = owner.request("POST", "/api/replies", {"text": "Hi"})
    assert (status, refusal["error"]["type"]) == SPENT
    assert owner.call("GET", "/api/conversations") == before
    assert owner.ask("/text", demo=True, settings={"max_tokens": 5}).finish()["status"] == "complete"
    assert not claude_mock.requests()


def test_a_reply_of_many_rounds_stops_at_the_budget(owner, claude_mock, allow):
    allow(0.15)
    claude_mock.queue("More to do.", stop_reason="pause_turn", usage=costing(0.1), times=5)
    end = owner.ask().finish()
    assert (end["status"], end["error"]["type"]) == ("failed", "budget_spent")
    assert len(claude_mock.requests()) == 2


def test_a_later_round_waits_while_another_reply_holds_the_rest(owner, claude_mock, allow):
    allow(1)
    paused = claude_mock.queue("More to do.", stop_reason="pause_turn", hold_after="More")
    chat = owner.ask(settings={"max_tokens": 1000}).until(text="More")
    other = claude_mock.queue("One two", hold_after="One")
    wire = App(owner).post(STREAMED | A_DOLLAR).until("One")
    paused.release()
    assert chat.until("reply_retry").events[-1]["error"]["type"] == "budget_held"
    other.release()
    wire.finish()
    assert chat.finish()["status"] == "complete"

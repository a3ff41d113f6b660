import csv
import io

import pytest

from tests.support.api import until
from tests.support.databases import transaction
from tests.support.gateway import MODEL, QUESTION, App, Wire, costing


@pytest.fixture
def chat_usage(owner):
    """What the page's own replies have used since the test began."""

    def total():
        return owner.call("GET", "/api/usage?key=")["total"]

    before = total()
    return lambda: {name: pytest.approx(amount - before[name]) for name, amount in total().items()}


def test_each_kind_of_token_is_counted_once_and_priced_at_its_own_rate(app, claude_mock):
    usage = {"input_tokens": 1000, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 10_000}
    usage |= {"output_tokens": 500, "server_tool_use": {"web_search_requests": 1}}
    claude_mock.queue("Hi", usage=usage, times=2)
    app.post().finish()
    app.post(QUESTION).read()
    assert app.usage() == {
        "requests": 2,
        "input_tokens": 26_000,
        "cache_read_tokens": 20_000,
        "cache_write_tokens": 4000,
        "output_tokens": 1000,
        "web_searches": 2,
        "estimated": 0,
        "unpriced": 0,
        "cost": 0.046,
    }


def test_deleting_a_conversation_keeps_what_it_and_its_summary_cost(owner, claude_mock, chat_usage):
    claude_mock.queue("Hi", usage=costing(0.1), times=2)
    stream = owner.ask()
    stream.finish()
    owner.call("POST", f"/api/conversations/{stream.conversation_id}/summary")
    owner.call("DELETE", f"/api/conversations/{stream.conversation_id}")
    with transaction(owner.server.data_dir) as run:
        run("UPDATE conversations SET deleted_at = 1 WHERE id = ?", stream.conversation_id)

    def erased():
        with transaction(owner.server.data_dir) as run:
            return not run("SELECT id FROM replies WHERE id = ?", stream.id)

    until(erased, "the conversation is erased")
    assert (chat_usage()["requests"], chat_usage()["cost"]) == (2, 0.2)


@pytest.mark.parametrize("fault", ["hold_after", "cut_after", "error_after"])
def test_a_reply_that_ends_early_is_charged_for_what_was_written(owner, claude_mock, chat_usage, fault):
    claude_mock.queue(["word" * 999, "last", "unsent"], usage=costing(0) | {"input_tokens": 5000}, **{fault: "last"})
    stream = owner.ask().until(text="last")
    if fault == "hold_after":
        owner.stop(stream.id)
    assert stream.finish()["status"] != "complete"
    usage = chat_usage()
    assert (usage["input_tokens"], usage["output_tokens"], usage["cost"], usage["estimated"]) == (
        5000,
        1000,
        0.02,
        1,
    )


def test_a_refused_request_is_free_and_an_unknown_model_is_unpriced(app, claude_mock):
    claude_mock.queue(status=529)
    app.post().read()
    app.post(QUESTION | {"model": "homemade"}).read()
    usage = app.usage()
    assert (usage["requests"], usage["unpriced"], usage["estimated"], usage["cost"]) == (2, 1, 0, 0)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('=HYPERLINK("x")', '\'=HYPERLINK("x")'),
        ("\t+1", "'+1"),
        ("@a;-b", "'@a;'-b"),
        ('Zoë, "the bot"', 'Zoë, "the bot"'),
    ],
)
def test_the_csv_has_the_figures_and_no_formula(owner, claude_mock, name, cell):
    app = App(owner, name)
    claude_mock.queue("Hi", usage=costing(0.5))
    app.post().finish()
    wire = Wire(*owner.send("GET", f"/api/usage.csv?key={app.key['id']}"))
    [row] = csv.DictReader(io.StringIO(wire.read().decode("utf-8-sig")))
    assert row["key"] == f"{cell} (…{app.key['hint']})"
    assert (row["member"], row["model"], row["output_tokens"], row["cost_usd"]) == (
        "You",
        MODEL,
        "50000",
        "0.5",
    )
    assert wire.headers["content-disposition"].startswith("attachment")


@pytest.mark.parametrize("query", ["from=soon", "from=2027-02-01&to=2027-01-01", "from=1900-01-01", "to=0001-01-01"])
def test_a_senseless_period_is_refused(owner, query):
    assert owner.request("GET", f"/api/usage?{query}")[0] == 400

"""Titles that the model writes."""

import pytest

from tests.support.api import until

ASKING = "Write a title"


@pytest.fixture
def titled(library):
    assert library.call("PATCH", "/preferences", json={"model_titles": True}) == {"model_titles": True}
    yield library
    library.call("PATCH", "/preferences", json={"model_titles": False})


def test_nothing_is_paid_for_by_default(library, claude_mock):
    assert library.call("GET", "/preferences") == {"model_titles": False}
    library.ask("Does moss flower?")
    assert len(claude_mock.requests()) == 1


def test_the_model_names_a_new_conversation_once(titled, claude_mock):
    claude_mock.queue('"Spores and moss."\n\nI hope that helps!', prompt=ASKING)
    chat = titled.ask("Does moss flower?")["conversation_id"]
    until(lambda: titled.titles(q="spores") == ["Spores and moss"], "the title has come")
    titled.ask("And ferns?", conversation_id=chat)
    assert len(claude_mock.requests()) == 3
    assert titled.sql("SELECT id FROM replies WHERE CAST(request AS TEXT) LIKE '%Write a title%'") == []


def test_a_rename_wins_over_a_title_that_comes_late(titled, claude_mock):
    late = claude_mock.queue("Too late", prompt=ASKING, hold_headers=True)
    claude_mock.queue("In time", prompt=ASKING)
    chat = titled.ask("First")["conversation_id"]
    late.wait("held")
    titled.change(chat, title="Mine")
    late.release()
    late.wait("ended")
    titled.ask("Second")
    until(lambda: titled.titles()[0] == "In time", "a later title has come")
    assert titled.titles() == ["In time", "Mine"]


def test_a_failure_leaves_the_first_title(titled, claude_mock):
    claude_mock.queue(status=400, prompt=ASKING)
    titled.ask("Does moss flower?")
    until(lambda: "keeps its first title" in titled.server.output(), "the request has failed")
    assert titled.titles() == ["Does moss flower?"]

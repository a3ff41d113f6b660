"""Rillet's own export, on its way back in."""

import json

import pytest

from tests.support.exports import claude_chat, sample
from tests.support.importing import Store, counts
from webapp.chat import deletion
from webapp.store import conversations
from webapp.store.batches import Batches
from webapp.transfer import export, json_items, writer


def test_an_export_of_the_first_release_imports_whole(store):
    """Never write this sample again: it stands for the backups that people have. A later format adds its own."""
    report = store.import_(sample("rillet-1"))
    assert (counts(report), report.projects, report.problems) == ((6, 0, 0, 0), 1, [])
    assert store.everyones_records() == sample("rillet-1")


def test_a_long_conversation_is_exported_in_parts_and_counted_once(store, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "RECORD_BYTES", 100)
    store.import_(sample("claude"))
    assert sum(each["type"] == "conversation" for each in store.records()) > 4
    copy = Store(tmp_path / "copy")
    assert counts(copy.import_(store.records())) == (2, 0, 0, 0)
    assert copy.records() == store.records()


@pytest.mark.parametrize(
    "damage",
    [{"parent_id": "gone"}, {"log": "AAAA"}, {"outcome": {"messages": 1}}, {"request": {"parameters": 1}}],
)
def test_a_damaged_turn_of_our_own_fails_its_conversation(store, tmp_path, damage):
    store.import_([claude_chat("a", "One", "Two")])
    records = store.records()
    records[-1]["turns"][-1] |= damage
    copy = Store(tmp_path / "copy")
    assert counts(copy.import_(records)) == (0, 0, 0, 1)
    assert copy.chats() == {}


def test_a_conversation_with_a_damaged_part_is_counted_once(store, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "RECORD_BYTES", 1)
    store.import_(claude_chat("a", "One", "Two", "Three", "Four"))
    records = store.records()
    monkeypatch.undo()
    records[-2]["turns"][0]["text"] = None
    report = (copy := Store(tmp_path / "copy")).import_(records)
    assert (counts(report), copy.branch("a")) == ((0, 0, 0, 1), ["One", "Two"])
    [problem] = report.problems
    assert "imported only in part" in problem


@pytest.mark.parametrize("batch_weight", [1, writer.BATCH_WEIGHT])
def test_an_id_that_is_in_use_fails_only_its_own_conversation(store, monkeypatch, batch_weight):
    monkeypatch.setattr(writer, "BATCH_WEIGHT", batch_weight)
    store.import_([claude_chat(name, "One", "Two") for name in "ab"])
    first, second = store.chats().values()
    store.clear()
    report = store.import_([first, first | {"id": "twin", "title": "twin"}, second])
    assert (counts(report), sorted(store.chats())) == ((2, 0, 0, 1), ["a", "b"])
    assert store.branch("b") == ["One", "Two"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda records: records[9].update(leaf_id="gone"), "the chosen branch is not in the export"),
        (lambda records: records.pop(7), "an attached file is not in the export"),
        (lambda records: records.pop(5), "lacks 1 of its files"),
        (lambda records: records[3]["rows"][0].update(requests=2**64), "cannot be stored"),
        (lambda records: records[3]["rows"][0].update(day="02/01/2027"), "is not written like"),
    ],
)
def test_what_an_export_lacks_is_reported(store, damage, cause):
    damage(records := sample("rillet-1"))
    report = store.import_(records)
    [problem] = report.problems
    assert (counts(report), cause in problem) == ((6, 0, 0, 0), True)


@pytest.mark.parametrize("steps", [1, 2, 3], ids=["half its turns", "all its turns", "all of it"])
@pytest.mark.parametrize("meanwhile", [False, True], ids=["before the import", "just before the restore"])
def test_a_conversation_that_is_being_erased_comes_back_whole_or_fails(store, monkeypatch, steps, meanwhile):
    texts = ["One", "Two", "Three", "Four"]
    store.import_(chat := claude_chat("a", *texts))
    with store.database.write() as connection:
        conversation = conversations.get(connection, "local", store.chats()["a"]["id"])
        conversations.update(connection, conversation, deleted_at=1)
    monkeypatch.setattr(deletion, "BATCH_TURNS", 2)

    def erase():
        for _ in range(steps):
            assert deletion._erase_some(Batches(store.database))

    def erase_then_write(batches):
        monkeypatch.setattr(Batches, "write", write)
        erase()
        return write(batches)

    write = Batches.write
    if meanwhile:
        monkeypatch.setattr(Batches, "write", erase_then_write)
    else:
        erase()
    report = store.import_(chat)
    deletion.erase_due(store.database)
    if steps < 3:
        assert counts(report) == (0, 0, 0, 1)
        assert "still being erased" in report.problems[0]
        report = store.import_(chat)
    assert (counts(report), store.branch("a")) == ((1, 0, 0, 0), texts)


def test_a_reply_past_the_limits_for_other_products_imports_whole(store):
    chat = claude_chat("a", "Draw", "Done")
    chat["chat_messages"][1]["content"].append({"type": "nest", "of": json.loads("[" * 95 + "]" * 95)})
    store.import_(chat)
    records = store.records()
    picture = {"type": "image", "data": "A" * (json_items.USUAL.size + 1_000_000)}
    for large in (False, True):
        if large:
            records[-1]["turns"][-1]["outcome"]["tool_results"] = {"call": {"content": [picture]}}
        store.clear()
        assert (store.import_(records).problems, store.records() == records) == ([], True)


def test_a_block_of_an_unknown_type_may_have_any_fields(store):
    store.import_(claude_chat("a", "One", "Two"))
    records = store.records()
    records[-1]["turns"][-1]["outcome"]["messages"][0]["content"].append({"type": "new", "text": [], "thinking": None})
    store.clear()
    assert (store.import_(records).problems, store.records()) == ([], records)

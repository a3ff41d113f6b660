"""Imports into a real database, without a server: damaged files, odd ones, and the limits."""

import io
import json
import zipfile

import pytest

from tests.support.exports import SAMPLES, claude_chat, encoded, sample, zipped
from tests.support.importing import Store, counts
from tests.support.samples import picture
from webapp.errors import Refusal
from webapp.transfer import attachments, delivery, json_items, parcel

CLAUDE = (SAMPLES / "claude.json").read_text("utf-8")
PACKAGINGS = {
    "byte-order mark and CRLF": CLAUDE.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": CLAUDE.encode("utf-16"),
    "wrapped": {"version": 3, "conversations": sample("claude")},
    "a conversation to a line": b"\n".join(map(encoded, sample("claude"))),
    "zipped again on a Mac": zipped({"data/Conversations.JSON": sample("claude"), "__MACOSX/._c.json": b"\0"}),
    "renamed in the zip": zipped({"mine.json": sample("claude"), "users.json": [claude_chat("x", "unread")]}),
    "a zip of zips": zipped(
        {f"{at}.zip": zipped({"conversations.json": [c]}) for at, c in enumerate(sample("claude"))}
    ),
}


@pytest.mark.parametrize("packaging", PACKAGINGS)
def test_the_packaging_makes_no_difference(store, tmp_path, packaging):
    plain = Store(tmp_path / "plain")
    assert store.import_(PACKAGINGS[packaging]) == plain.import_(sample("claude"))
    assert store.records() == plain.records()


def test_a_later_export_adds_only_what_is_new_and_blanks_nothing(store):
    store.import_([claude_chat("a", "One", "Two", "Three", ""), claude_chat("b", "Same")])
    later = claude_chat("a", "One", "", "Three", "Four", name="Renamed", updated_at="2026-11-01T00:00:00Z")
    assert counts(store.import_([later, claude_chat("b", "Same"), claude_chat("c", "New")])) == (1, 1, 1, 0)
    assert store.branch("a") == ["One", "Two", "Three", "Four"]
    assert store.chats()["a"]["updated_at"] == 1793491200


def test_cycles_missing_parents_and_long_chains_lose_no_message(store):
    tangled = claude_chat("tangled", "A", "B", "C", "D")
    for message, parent in zip(tangled["chat_messages"], ("m1", "m0", "gone", "m3"), strict=True):
        message["parent_message_uuid"] = parent
    store.import_([tangled, claude_chat("long", *map(str, range(1500)))])
    assert len(store.chats()["tangled"]["turns"]) == 4
    assert store.branch("long") == list(map(str, range(1500)))


@pytest.mark.parametrize("chunk_bytes", [5, 7, 1000])
def test_half_surrogates_and_nul_survive_any_cut(store, monkeypatch, chunk_bytes):
    monkeypatch.setattr(parcel, "CHUNK_BYTES", chunk_bytes)
    store.import_(claude_chat("a", 'hi\ud83d "\udc00" 🌧 \\ud83d nul\0', name="cut\0\ud83d"))
    assert store.branch("cut \ufffd") == ['hi\ufffd "\ufffd" 🌧 \\ud83d nul\0']


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (claude_chat("bad", chat_messages=[{"sender": 5}]), "$.chat_messages[0].sender"),
        (claude_chat("bad", "Hi", created_at="01/02/2026"), "'01/02/2026' is neither"),
        ({"title": "bad", "conversation_id": "x"}, "no messages in a format"),
        ({"title": "bad", "conversation_id": "x", "mapping": None}, "$.mapping"),
        (claude_chat("bad", "Hi", extra=json.loads("[" * 101 + "]" * 101)), "more than 100 deep"),
        (None, "no messages in a format"),
    ],
)
def test_a_broken_conversation_is_reported_and_the_rest_import(store, broken, cause):
    report = store.import_([claude_chat("before", "Hi"), broken, claude_chat("after", "Hi")])
    assert counts(report) == (2, 0, 0, 1)
    [problem] = report.problems
    assert "item 2" in problem
    assert cause in problem


def test_a_conversation_past_the_size_limit_is_passed_over(store):
    large = claude_chat("large", *["x" * 1_000_000] * (json_items.USUAL.size // 1_000_000 + 1))
    report = store.import_([large, claude_chat("after", "Hi")])
    assert counts(report) == (1, 0, 0, 1)
    assert "limit of 40 MB" in report.problems[0]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [(b'{"uuid": "\xe9\x9b', "cut short"), (b"{oops}]", "not well-formed"), (b'"caf\xe9"]', "UTF-8")],
)
def test_what_comes_before_the_damage_is_kept(store, ending, cause):
    report = store.import_(b"[" + encoded(claude_chat("whole", "Hi")) + b"," + ending)
    assert counts(report) == (1, 0, 0, 1)
    assert cause in report.problems[0]
    assert "Nothing after item 1 was read" in report.problems[0]


def test_a_number_beyond_64_bits_is_kept_exactly(store):
    chat = claude_chat("a", "Hi", "Hello")
    chat["chat_messages"][1]["content"].append({"type": "tool_use", "input": {"n": 10**25, "share": 0.1}})
    assert counts(store.import_([chat, claude_chat("b", "Hi")])) == (2, 0, 0, 0)
    assert store.chats()["a"]["turns"][1]["outcome"]["messages"][0]["content"][1]["input"] == {
        "n": 10**25,
        "share": 0.1,
    }


@pytest.mark.parametrize(("old", "new"), [(b"Peat", b"Meat"), (b"-001.json", b"-001.jsom")])
def test_a_part_of_a_zip_that_is_garbled_is_reported_and_none_of_it_is_kept(store, monkeypatch, old, new):
    monkeypatch.setattr(parcel, "CHUNK_BYTES", 100)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("conversations-000.json", encoded([claude_chat("whole", "Hi")]))
        archive.writestr("conversations-001.json", encoded([claude_chat("a", "Peat"), claude_chat("b", "x" * 9000)]))
    report = store.import_(new.join(packed.getvalue().rsplit(old, 1)))
    assert (counts(report), list(store.chats())) == ((1, 0, 0, 1), ["whole"])
    assert "cannot be read" in report.problems[0]


def test_conversations_in_an_unknown_format_are_counted_and_a_broken_project_is_not(store):
    entries = {
        "feedback/conversations-000.json": [claude_chat("whole", "Hi")],
        "conversations-001.json": [{"title": "Newer", "nodes": []}],
        "design_chats/d.json": {"uuid": "d", "project": {}, "messages": []},
        "projects/p.json": {"uuid": "p", "name": "Bog", "docs": 5},
    }
    report = store.import_(zipped(entries))
    assert counts(report) == (1, 0, 0, 2)
    for cause, problem in zip(("project “Bog”", "“Newer”", "Claude Design"), report.problems, strict=True):
        assert cause in problem


def nested_zips(depth):
    return zipped({"inner.zip": nested_zips(depth - 1)}) if depth else b""


def bomb():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations-000.json", encoded([claude_chat("first", "Hi")]))
        archive.writestr("conversations-001.json", b" " * 101_000_000)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: [], "No conversations were found"),
        (lambda: {"hello": "world"}, "No conversations were found"),
        (lambda: zipped({"users.json": [], "chat.html": b"<html>"}), "No conversations were found"),
        (
            lambda: {"total_files": 1, "data_files": [{"filename": "conversations-000.zip"}]},
            "conversations-000.zip",
        ),
        (lambda: picture(), "neither a zip nor JSON"),
        (lambda: zipped({"conversations.json": sample("claude")})[:-30], "cut short or damaged"),
        (lambda: [{"rillet": 2, "type": "conversation"}], "Upgrade Rillet"),
        (lambda: nested_zips(4), "more than 3 deep"),
        (bomb, "200 times its size"),
    ],
)
def test_what_cannot_be_imported_is_refused_with_the_cause(store, make, cause):
    with pytest.raises(Refusal, match=cause):
        store.import_(make())
    assert store.chats() == {}


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_DIRECTORY_BYTES", "MAX_UNPACKED_BYTES"])
def test_an_archive_past_a_limit_is_refused(store, monkeypatch, limit):
    monkeypatch.setattr(delivery, limit, 100)
    with pytest.raises(Refusal, match="the limit of"):
        store.import_(zipped({f"{number}.json": [] for number in range(101)}))


def test_images_stop_where_the_conversation_could_not_go_on(store, monkeypatch):
    monkeypatch.setattr(attachments, "MOST_PICTURES", 1)
    chats = sample("chatgpt")
    chats[0]["mapping"]["ask"]["message"]["metadata"]["attachments"].append({"id": "file-Second1", "name": "b.png"})
    store.import_(
        zipped({"conversations.json": chats, "file_00000000abc1.dat": picture(), "file-Second1-b.png": picture()})
    )
    prompt = store.chats()["Ferns"]["turns"][0]
    assert len(prompt["files"]) == 1
    assert "“b.png” would leave the conversation no room" in prompt["text"]


def test_two_members_can_import_the_same_export(store):
    delivered = zipped({"conversations.json": sample("chatgpt"), "file_00000000abc1.dat": picture()})
    store.import_(delivered, "ann")
    before = store.records("ann")
    assert counts(store.import_(delivered, "bo")) == (2, 0, 0, 0)
    assert counts(store.import_(delivered, "bo")) == (0, 0, 2, 0)
    assert store.records("ann") == before
    assert [each["type"] for each in store.records("bo")] == [each["type"] for each in before]
    assert store.chats("bo")["Ferns"]["project_id"] not in (None, store.chats("ann")["Ferns"]["project_id"])

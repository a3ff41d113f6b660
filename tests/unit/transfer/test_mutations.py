"""Whatever is wrong with an export, the report is true and what is stored can be used.

For a longer search, add `--hypothesis-profile fuzz --timeout 0`.
"""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.exports import claude_chat, frame_files, sample, zipped
from tests.support.importing import Store
from tests.support.samples import picture
from tests.unit.transfer.mutations import damaged, mutate, places
from webapp.chat import conversations, listing, requests
from webapp.errors import Refusal
from webapp.store.listing import Scope
from webapp.store.replies import Reply
from webapp.transfer import download

PROJECT = {"uuid": "p", "name": "Bog", "prompt_template": "Damp.", "docs": [{"filename": "a.md", "content": "Peat"}]}

seeds = given(seed=st.integers(min_value=0))
quick = settings(max_examples=settings().max_examples // 10)


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    return [Store(tmp_path_factory.mktemp("store")) for _ in range(2)]


def checked_import(stores, data):
    """The report, or None after a refusal, and the conversations that are then stored."""
    store, copy = stores
    store.clear()
    try:
        report = store.import_(data)
    except Refusal:
        report = None
    records = store.everyones_records()
    chats = [each for each in records if each["type"] == "conversation"]
    for chat in chats:
        use(store.database, chat.get("owner", "local"), chat)
    if report:
        assert report.imported + report.updated <= len(chats) <= report.imported + report.updated + report.failed
        assert report.projects == sum(each["type"] == "project" for each in records)
        assert report.problems or not report.failed
        again = store.import_(data)
        assert (again.imported, again.updated, again.projects) == (0, 0, 0)
        assert report.problems or store.everyones_records() == records
    copy.clear()
    assert (copy.import_(records).problems, copy.everyones_records()) == ([], records)
    return report, chats


def use(database, owner_id, chat):
    assert conversations.read(database, owner_id, chat["id"], None)["turns"]
    assert download.conversation_file(database, owner_id, chat["id"], "markdown").data
    listing.page(database, Scope(owner_id), "it", None)
    request = {"parameters": {}, "project_files": [], "documents": True}
    with database.read() as connection:
        if branch := requests.load_branch(connection, Reply(chat["leaf_id"], owner_id, chat["id"]), request):
            requests.body(request, [*branch, requests.Exchange("Go on")], {})


def mutated(seed, value):
    random = Random(seed)
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        mutate(random, value)
    return value


def is_message(container, key):
    value = container[key]
    return isinstance(value, dict) and (key == "message" or (isinstance(key, int) and "sender" in value))


def holds(value, part):
    """As JSON, in which `true` is not 1."""
    return json.dumps(part) in json.dumps(value)


@pytest.mark.parametrize("name", ["claude", "chatgpt"])
@quick
@seeds
def test_a_damaged_conversation_is_counted_and_loses_nothing_in_silence(stores, name, seed):
    whole, chat = sample(name)[seed % 2], mutated(seed, sample(name)[seed % 2])
    export = [claude_chat("before", "Hi"), chat, claude_chat("after", "Hi")]
    report, chats = checked_import(stores, zipped({"conversations.json": export, "file_00000000abc1.dat": picture()}))
    assert report.imported + report.skipped + report.failed == 3
    assert {"before", "after"} <= {each["title"] for each in chats}
    messages, kept = ([each[key] for each, key in places(one) if is_message(each, key)] for one in (whole, chat))
    for message in messages if not report.problems else ():
        for text in ("Does moss", "It does not.", "a poem", "softer", "An older", "this fern", "male fern", "Here it"):
            if text in json.dumps(message) and sum(holds(each, message) for each in kept) in (1, 2):
                assert text in json.dumps(chats)


@quick
@seeds
def test_damaged_projects_and_artifacts(stores, seed):
    entries = mutated(seed, sample("frames") | {"projects/p.json": json.loads(json.dumps(PROJECT))})
    checked_import(stores, zipped(frame_files(entries)))


@quick
@seeds
def test_a_damaged_export_of_our_own(stores, seed):
    report, chats = checked_import(stores, records := mutated(seed, sample("rillet-1")))
    if report and not report.problems:
        given_ids = {turn["id"] for each in records for turn in each.get("turns", ()) if each["type"] == "conversation"}
        assert {turn["id"] for chat in chats for turn in chat["turns"]} == given_ids


@quick
@seeds
def test_damaged_bytes(stores, seed):
    random, chats = Random(seed), [claude_chat(f"chat {at}", "Schön 🌧", "苔") for at in range(4)]
    parts = {f"conversations-00{at}.json": chats[at::2] for at in range(2)}
    text = json.dumps(chats, ensure_ascii=random.random() < 0.5)
    packings = [zipped(parts), zipped({"inner.zip": zipped(parts)}), text.encode(), text.encode("utf-16")]
    report, stored = checked_import(stores, data := damaged(random, random.choice(packings)))
    if report and not report.problems:
        assert report.imported == len(chats)
    if data.startswith(b"PK"):  # Its checksums keep garbled text out.
        assert all(holds(chat, "Schön 🌧") and holds(chat, "苔") for chat in stored)

"""What is odd in the exports of claude.ai and ChatGPT either makes no difference or is reported."""

import json
import re

import pytest

from tests.support.exports import claude_chat, frame_files, sample, zipped
from tests.support.importing import counts

KEYWORD = re.compile(r'("(?:role|sender|recipient|content_type)": |\{"type": )"([\w.]+)"')


@pytest.mark.parametrize("name", ["claude", "chatgpt"])
def test_the_case_of_a_keyword_makes_no_difference(store, name):
    expected = store.import_(sample(name)), store.records()
    store.clear()
    text = KEYWORD.sub(lambda found: f'{found[1]}"{found[2].upper()} "', json.dumps(sample(name)))
    assert (store.import_(text.encode()), store.records()) == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("chatgpt", '"current_node": "text"', '"current_node": "TEXT"', "chosen branch is not in the export"),
        ("claude", '"name": "Moss"', '"name": "Moss", "current_leaf_message_uuid": "M2"', "chosen branch"),
        ("chatgpt", '"parent": "result"', '"parent": "RESULT"', "parent is not in the export"),
        ("claude", '"parent_message_uuid": "m5"', '"parent_message_uuid": "M5"', "parent is not in the export"),
        ("chatgpt", '"role": "tool"', '"role": "critic"', "a kind that Rillet does not know"),
        ("chatgpt", '"text", "parts": ["A male', '"hologram", "rays": ["A male', "a kind that Rillet does not know"),
    ],
)
def test_what_had_to_be_guessed_or_left_out_is_reported(store, name, old, new, cause):
    chat = json.dumps(sample(name)[0])
    assert store.import_(chat.encode()).problems == []
    store.clear()
    report = store.import_(chat.replace(old, new).encode())
    [problem] = report.problems
    assert (counts(report), cause in problem) == ((1, 0, 0, 0), True)


def test_a_chosen_branch_that_ends_in_a_blank_is_still_chosen(store):
    chat = claude_chat("a", "Ask", "First", "", "Second", current_leaf_message_uuid="m2")
    chat["chat_messages"][3] |= {"parent_message_uuid": "m0", "created_at": "2026-12-01T00:00:00Z"}
    store.import_(chat)
    assert store.branch("a") == ["Ask", "First"]


def test_messages_that_share_an_id_are_all_kept(store):
    chat = claude_chat("a", "One", "Two", "Three")
    chat["chat_messages"][2]["uuid"] = "m0"
    store.import_(chat)
    assert store.branch("a") == ["One", "Two", "Three"]


def test_hidden_thinking_leaves_its_summaries_and_a_document_its_name(store):
    chat = claude_chat("a", "Read it", "Done")
    prompt, reply = chat["chat_messages"]
    prompt["content"].append({"type": "document", "title": "brief.pdf"})
    reply["content"].insert(0, {"type": "thinking", "thinking": "", "summaries": [{"summary": "Weighed it."}]})
    store.import_(chat)
    prompt, reply = store.chats()["a"]["turns"]
    assert "“brief.pdf”" in prompt["text"]
    assert reply["outcome"]["messages"][0]["content"][0]["thinking"] == "Weighed it."


def test_each_published_artifact_is_a_conversation_with_its_versions(store):
    files = frame_files(sample("frames"))
    report = store.import_(zipped(files))
    assert (counts(report), report.problems) == ((2, 0, 0, 0), [])
    assert store.branch("Artifact: Tide table")[1] == "**index.html**\n\n```html\n<h1>High water at noon</h1>\n```"
    assert store.branch("Artifact: Plan")[1] == "# Plan\n\nSail at **dawn**."
    newer = str(store.chats()["Artifact: Tide table"]["turns"][2])
    assert all(
        part in newer
        for part in ("High water at one", "&#91;tides&#93;", "[4.2, 0.8]", "“font.woff2” was not imported")
    )
    assert "hidden" not in str(store.records())

    assert counts(store.import_(zipped(files | {"artifacts/p1/page.md": b"Sail at dusk."}))) == (0, 1, 1, 0)
    assert store.branch("Artifact: Plan")[1] == "Sail at dusk."


def chatgpt_chat(*nodes):
    """Each node is "parent>name", and says its name. The user's names end in a question mark. The last is chosen."""
    mapping = {}
    for parent, name in (node.split(">") for node in nodes):
        author = {"role": "user" if name.endswith("?") else "assistant"}
        message = {"author": author, "content": {"parts": [name]}, "create_time": 1.79e9 + len(mapping)}
        mapping[name] = {"parent": parent or None, "message": message}
    return {"id": "a", "title": "a", "mapping": dict(reversed(mapping.items())), "current_node": name}


@pytest.mark.parametrize("owner", ["local", "whose ids are taken"])
@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("later", "branches"),
    [
        (["Look>Other", "Other>More?"], ["Why? Look Found", "Why? Look Other More?"]),
        (["Look>Stop?"], ["Why? Look Found", "Why? Look Stop?"]),
        (["Found>Rest", "Rest>End", "End>More?"], ["Why? Look Found Rest End More?"]),
        (["Why?>Other"], ["Why? Look Found", "Why? Other"]),
    ],
    ids=["regenerated midway", "cut midway", "continued", "regenerated whole"],
)
def test_a_chatgpt_reply_that_changed_between_exports_neither_repeats_nor_loses_text(
    store, later, branches, together, owner
):
    nodes = [">Why?", "Why?>Look", "Look>Found"]
    first, second = chatgpt_chat(*nodes), chatgpt_chat(*nodes, *later)
    if owner != "local":
        store.import_(second)
    for export in [[first, second]] if together else [first, second]:
        assert store.import_(export, owner).problems == []
    assert sorted(" ".join(" ".join(texts).split()) for texts in store.branches("a", owner)) == branches
    assert store.branch("a", owner)[-1].endswith(later[-1].partition(">")[2])
    assert [counts(store.import_(export, owner)) for export in (first, second)] == [(0, 0, 1, 0)] * 2

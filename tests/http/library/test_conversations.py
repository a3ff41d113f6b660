"""Titles, pins, the archive, paging and branches."""

import json

import pytest

from tests.support.api import until
from tests.support.branches import check_branches, random_tree


def test_a_new_title_is_one_line_and_does_not_reorder_the_list(library):
    first = library.ask("First")["conversation_id"]
    library.ask("Second")
    library.change(first, title="  Moss\x00and\nferns ")
    assert library.titles() == ["Second", "Moss and ferns"]


def test_a_long_first_message_is_cut_at_a_word(library):
    assert library.ask("stream " * 30)["title"] == "stream " * 7 + "stream…"


def test_pinned_come_first_and_archived_are_apart(library):
    old, middle, _ = (library.ask(text)["conversation_id"] for text in ("Old", "Middle", "New"))
    library.change(old, pinned=True)
    library.change(middle, archived=True)
    assert library.titles() == ["Old", "New"]
    assert library.titles(archived=1) == ["Middle"]
    assert (library.read(old)["pinned"], library.read(middle)["archived"]) == (True, True)
    library.change(old, pinned=False)
    library.change(middle, archived=False)
    assert library.titles() == ["New", "Middle", "Old"]


def test_pages_hold_each_conversation_once(library):
    ids = [library.ask(f"Note {number}")["conversation_id"] for number in range(53)]
    library.change(ids[0], pinned=True)
    library.sql("UPDATE conversations SET updated_at = 1790000000.1")
    assert len(library.page()["conversations"]) == 50
    assert [each["id"] for each in library.listed()] == [ids[0], *ids[:0:-1]]
    assert [each["id"] for each in library.listed(q="note")] == ids[::-1]


def test_the_list_marks_a_running_reply(library, claude_mock):
    held = claude_mock.queue("One two", hold_after="One")
    started = library.start("Count")
    [row] = library.listed()
    assert (row["running"], row["asking"]) == (started["reply_id"], False)
    held.release()
    until(lambda: library.listed()[0]["running"] is None, "the reply has ended")


def test_the_chosen_branch_is_remembered_and_continued(library, claude_mock):
    for text in ("A1", "A2", "B1", "A3"):
        claude_mock.queue(text)
    first = library.ask("Q1")
    chat = first["conversation_id"]
    library.ask("Q2", conversation_id=chat)
    retried = library.ask(conversation_id=chat, retry=first["reply_id"])
    assert library.texts(chat) == ["Q1", "B1"]
    assert library.read(chat)["turns"][1]["siblings"] == [first["reply_id"], retried["reply_id"]]

    library.change(chat, turn_id=first["prompt_id"])  # It is on the chosen branch already.
    assert library.texts(chat) == ["Q1", "B1"]
    library.change(chat, turn_id=first["reply_id"])
    library.ask("Q3", conversation_id=chat)
    assert library.texts(chat) == ["Q1", "A1", "Q2", "A2", "Q3", "A3"]


def test_any_turn_of_a_bushy_tree_chooses_its_newest_branch(library):
    parents = random_tree()
    turns = [
        {"role": "user", "id": turn_id, "parent_id": parents[turn_id], "created_at": when, "text": "Twig"}
        for when, turn_id in enumerate(parents)
    ]
    heading = {"id": "tree", "title": "Tree", "created_at": 1, "updated_at": 1, "leaf_id": turns[3]["id"]}
    library.import_(json.dumps([{"rillet": 1, "type": "conversation", **heading, "turns": turns}]))
    check_branches(library, "tree", parents)


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"title": " \n"}, 400, "from 1 to 200"),
        ({"title": "x" * 201}, 400, "from 1 to 200"),
        ({"pinned": "yes"}, 400, "pinned"),
        ({"title": "New", "turn_id": "missing"}, 404, "no such turn"),
        ({"title": "New", "project_id": "missing"}, 404, "no such project"),
    ],
)
def test_a_bad_change_names_its_cause_and_changes_nothing(library, changes, status, cause):
    chat = library.ask("Kept")["conversation_id"]
    response = library.request("PATCH", f"/conversations/{chat}", json=changes)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]
    assert library.titles() == ["Kept"]


def test_a_bad_cursor_is_refused(library):
    assert library.request("GET", "/conversations?cursor=nonsense").status_code == 400

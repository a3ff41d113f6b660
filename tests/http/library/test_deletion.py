"""A delete hides at once, can be undone, and then leaves nothing on the disk."""

import json

import pytest

from tests.support.api import until
from tests.support.exports import claude_chat
from tests.support.library import Library


def test_a_delete_hides_everything_until_it_is_undone(library):
    asked = library.ask("Minnows")
    chat, reply = asked["conversation_id"], asked["reply_id"]
    before = library.read(chat)
    library.delete(chat)
    assert library.listed() == library.listed(q="minnows") == []
    for path in (
        f"/conversations/{chat}",
        *(f"/replies/{reply}{end}" for end in ("", "/events", "/log", "/request")),
    ):
        assert library.request("GET", path).status_code == 404, path
    assert library.request("POST", "/replies", json={"text": "More", "conversation_id": chat}).status_code == 404

    library.call("POST", f"/conversations/{chat}/restore")
    assert library.read(chat) == before
    assert library.titles(q="minnows") == ["Minnows"]


def test_a_delete_stops_the_reply(library, claude_mock):
    held = claude_mock.queue("One two", hold_after="One")
    started = library.start("Count")
    held.wait("held")
    library.delete(started["conversation_id"])
    assert held.wait("ended").hung_up
    library.call("POST", f"/conversations/{started['conversation_id']}/restore")
    assert '"status":"stopped"' in library.request("GET", f"/replies/{started['reply_id']}/events").text


@pytest.mark.parametrize("other_words", [1, 60_000], ids=["small index", "large index"])
def test_an_erased_conversation_leaves_no_trace_in_the_files(start_rillet, claude_mock, other_words):
    library = Library(start_rillet())
    library.ask("Kept " + " ".join(f"w{number}" for number in range(other_words)))
    claude_mock.queue("xanthicreply", thinking="yonderthought")
    attached = [library.upload("uniquename.txt", b"jasperfile")]
    chat = library.ask("zebrawoodprompt", files=attached, settings={"system": "quartzsystem"})["conversation_id"]
    assert len(library.listed(q="xanthicreply")) == 1
    library.change(chat, title="vermiliontitle")
    assert len(library.listed(q="vermiliontitle")) == 1
    traces = (
        "anthicreply",
        "onderthought",
        "ebrawoodprompt",
        "uartzsystem",
        "ermiliontitle",
        "niquename",
        "asperfile",
    )
    assert all(map(library.on_disk, traces))

    library.delete(chat)
    library.let_undo_time_pass()
    until(lambda: not any(map(library.on_disk, traces)), "the text has left the disk")
    assert library.sql("SELECT count(*) FROM replies") == [(1,)]
    assert library.request("POST", f"/conversations/{chat}/restore").status_code == 404
    assert len(library.listed(q="kept w0")) == 1


def test_a_long_conversation_is_erased_in_steps_and_cannot_come_back_in_part(library):
    library.import_(json.dumps([claude_chat("Long", *(f"{n} ochreturnwords" for n in range(250)))]))
    [chat] = (each["id"] for each in library.listed(q="ochreturnwords"))
    library.sql("UPDATE conversations SET deleted_at = 0 WHERE id = ?", chat)  # As its first step leaves it.
    assert library.request("POST", f"/conversations/{chat}/restore").status_code == 404
    until(lambda: not library.on_disk("chreturnwords"), "the text has left the disk")


def test_a_conversation_is_not_erased_while_its_reply_has_a_lease(library, claude_mock):
    held = claude_mock.queue("One two", hold_after="One")
    busy = library.start("Count")["conversation_id"]
    held.wait("held")
    idle = library.ask("Idle")["conversation_id"]

    def remaining():
        return library.sql("SELECT id FROM conversations WHERE id IN (?, ?)", busy, idle)

    library.sql("UPDATE conversations SET deleted_at = 1")  # As if the Stop had not arrived yet.
    until(lambda: (idle,) not in remaining(), "the idle one is erased")
    assert remaining() == [(busy,)]
    held.release()
    until(lambda: not remaining(), "the other one is erased")

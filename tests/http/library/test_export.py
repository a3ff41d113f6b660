"""Exports, and the way back."""

import json
import stat

import pytest
from PIL import Image

from tests.support.api import until
from tests.support.exports import run_rillet
from tests.support.library import Library
from tests.support.samples import saved

TABLES = {
    "conversations": "id, title, settings, leaf_id, created_at, updated_at, pinned, archived, project_id",
    "turns": "id, conversation_id, parent_id, role, content, created_at",
    "replies": "id, conversation_id, status, cost, request, outcome, log",
    "files": "id, name, media_type, size, pages",
    **dict.fromkeys(("file_data", "turn_files", "projects", "project_files"), "*"),
}


def contents(library):
    return {table: library.sql(f"SELECT {columns} FROM {table} ORDER BY 1, 2") for table, columns in TABLES.items()}


def test_export_and_import_into_an_empty_store_lose_nothing(start_rillet, claude_mock, tmp_path):
    original = Library(start_rillet(env={"ANTHROPIC_API_KEY": None}))
    original.call("PUT", "/upstream", json={"key": "sk-ant-saved-secret"})
    guide = original.upload("guide.md", "Écoute".encode())
    project = original.call("POST", "/projects", json={"name": "Pond", "instructions": "Brief.", "files": [guide]})
    shades = Image.linear_gradient("L").resize((2400, 30)).convert("RGB")  # Encoding it again would change it.
    photos = [original.upload(f"photo.{kind}", saved(shades, kind)) for kind in ("JPEG", "PNG", "WEBP", "GIF")]
    claude_mock.queue("First 🌧 nul\0", thinking="Hm.")
    first = original.ask("Look", files=photos, project_id=project["id"], settings={"system": "Kind.", "effort": "low"})
    chat = first["conversation_id"]
    original.ask("More", conversation_id=chat)
    original.ask("Edited", conversation_id=chat, parent_id=None)
    original.ask(conversation_id=chat, retry=first["reply_id"])
    original.change(chat, turn_id=first["reply_id"], title="Mine", pinned=True)
    claude_mock.queue("Cut off here", cut_after="Cut")
    original.request("POST", "/replies", json={"text": "Other"})
    original.change(original.listed()[1]["id"], archived=True)
    original.call("PATCH", "/preferences", json={"model_titles": True})

    exported = original.request("GET", "/export")
    assert exported.headers["Content-Disposition"].startswith("attachment; filename=rillet-")
    assert b"saved-secret" not in exported.content
    run_rillet("export", tmp_path / "all.json", "--data-dir", original.server.data_dir, check=True)
    usage, *own = json.loads((tmp_path / "all.json").read_bytes())
    assert (usage["table"], own) == ("ledger", exported.json())
    assert stat.S_IMODE((tmp_path / "all.json").stat().st_mode) == 0o600

    copy = Library(start_rillet())
    report = copy.import_(exported.content)
    assert (report["imported"], report["projects"], report["problems"]) == (2, 1, [])
    assert contents(copy) == contents(original)
    assert all(contents(copy).values())
    reply = f"/replies/{first['reply_id']}"
    for path in (
        "/preferences",
        "/conversations?q=first",
        f"/conversations/{chat}",
        f"{reply}/log",
        f"{reply}/request",
    ):
        assert copy.call("GET", path) == original.call("GET", path), path
    assert run_rillet("export", "--data-dir", copy.server.data_dir).stdout == exported.content

    copy.ask("Go on", conversation_id=chat)
    assert claude_mock.requests()[-1].body["messages"][1]["content"][0]["type"] == "thinking"


def test_a_running_reply_is_exported_as_far_as_it_has_come(library, start_rillet, claude_mock):
    held = claude_mock.queue("One two", hold_after="One")
    chat = library.start("Count")["conversation_id"]

    def exported():
        return library.request("GET", f"/conversations/{chat}/export?format=json").content

    until(lambda: b'"One"' in exported(), "the text so far is stored")
    early, copy = exported(), Library(start_rillet())
    copy.import_(early)
    assert copy.texts(chat) == ["Count", "One"]
    assert json.loads(early)[0]["turns"][1]["status"] == "interrupted"
    held.release()
    until(lambda: not library.listed()[0]["running"], "the reply has ended")
    assert copy.import_(exported())["updated"] == library.import_(early)["skipped"] == 1
    assert copy.texts(chat) == ["Count", "One two"]


def test_markdown_holds_the_chosen_branch(library, claude_mock):
    claude_mock.queue("Not chosen")
    claude_mock.queue("Like so:\n\n```python\nprint(1)", thinking="Unshown", model="claude-test")
    claude_mock.queue("You are welcome.", model="claude-test")
    first = library.ask("Show me", files=[library.upload("a_b.txt", b"notes")])
    chat = first["conversation_id"]
    library.ask(conversation_id=chat, retry=first["reply_id"])
    library.ask("Thanks", conversation_id=chat)
    library.change(chat, title='<小溪> "a"/b')
    response = library.request("GET", f"/conversations/{chat}/export?format=markdown")
    assert "filename*=UTF-8''%E5%B0%8F%E6%BA%AA-a-b.md" in response.headers["Content-Disposition"]
    assert response.text.split("\n\n") == [
        '# \\<小溪\\> "a"/b',
        *("## You", "*Attached: a\\_b.txt*", "Show me"),
        *("## Assistant (claude-test)", "Like so:", "```python\nprint(1)\n```"),
        *("## You", "Thanks", "## Assistant (claude-test)", "You are welcome.\n"),
    ]
    assert library.request("GET", f"/conversations/{chat}/export?format=pdf").status_code == 400


@pytest.mark.sqlite_only("PostgreSQL needs no folder")
def test_exporting_a_folder_without_a_database_is_refused(tmp_path):
    refused = run_rillet("export", "--data-dir", tmp_path / "typo")
    assert (refused.returncode, refused.stdout) == (1, b"")
    assert b"holds no Rillet database" in refused.stderr

"""Over HTTP: conversations, projects and files."""

import json
from unittest import mock

from tests.benchmarks.features.feature import Features
from webapp.chat import deletion
from webapp.store.migrate import open_database

feature = Features("HTTP")


def changing(name, changes):
    feature(name)(lambda site: site.time("PATCH", f"/api/conversations/{site.some_chat()}", changes(site)))


feature.get("List conversations", "/api/conversations")
feature.get("List a project", "/api/conversations?project_id=project-1")
feature.get("List the archive", "/api/conversations?archived=1")
feature.get("Read a long conversation's end", "/api/conversations/long?last=12")
feature.get("Read a long conversation", "/api/conversations/long", "turns")
feature.get("Read a conversation with files", "/api/conversations/attached", "attachments")
feature.get("Export a long conversation", "/api/conversations/long/export", "turns")
feature.get("Export it as JSON", "/api/conversations/long/export?format=json", "turns")
feature.get("List projects", "/api/projects", "projects")
feature.get("Download a photo", "/api/files/file-0")

changing("Rename", lambda site: {"title": site.writer.text(5)})
changing("Move to a project", lambda _: {"project_id": "project-0"})


@feature("List the last page")
def _(site):
    oldest = site.ada.call("GET", "/api/conversations/chat-55")["turns"][-1]["created_at"]
    assert len(json.loads(site.time("GET", f"/api/conversations?cursor=0_{oldest}_"))["conversations"]) == 50


@feature("Switch a long branch")
def _(site):
    site.time("PATCH", "/api/conversations/long", {"turn_id": "other-0"})
    site.fetch("PATCH", "/api/conversations/long", {"turn_id": "long-0"})


@feature("Delete and restore")
def _(site):
    with site.timing():
        site.fetch("DELETE", "/api/conversations/long")
        site.fetch("POST", "/api/conversations/long/restore")


def erase(site, conversation_id):
    """The server's own chore, run here so as not to wait for the undo time to pass."""
    path, database = f"/api/conversations/{conversation_id}", open_database(site.settings)
    site.fetch("DELETE", path)
    with mock.patch.object(deletion, "UNDO_SECONDS", 0), site.timing():
        deletion.erase_due(database)
    assert site.ada.request("POST", f"{path}/restore")[0] == 404


@feature("Erase a conversation from the disk")
def _(site):
    site.fill_a_part()
    erase(site, site.some_chat(for_good=True))


@feature("Erase a long one", "turns")
def _(site):
    chat = site.writer.chat(site.size.turns // 2) | {"name": "Ephemeron"}
    site.fetch("POST", "/api/imports", json.dumps([chat]))
    erase(site, site.ada.call("GET", "/api/conversations?q=ephemeron")["conversations"][0]["id"])


@feature("Make, change and delete a project", "attachments")
def _(site):
    files = [f"file-{number}" for number in range(site.size.attachments)]
    with site.timing():
        path = f"/api/projects/{site.ada.call('POST', '/api/projects', {'name': site.writer.text(2)})['id']}"
        site.fetch("PATCH", path, {"files": files})
        site.fetch("DELETE", path)


@feature("Upload attachments", "attachments")
def _(site):
    files = site.files
    with site.timing():
        for name, data in files:
            site.fetch("POST", f"/api/files?name={name}", data)


@feature("Import 20 conversations")
def _(site):
    assert json.loads(site.time("POST", "/api/imports", site.writer.export(20)).splitlines()[-1])["imported"] == 20


feature.get("Export everything", "/api/export", "conversations")

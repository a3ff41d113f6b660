import base64
import json

import pytest

from tests.support.databases import environment_for
from tests.support.library import Library
from tests.support.samples import pdf, picture
from webapp.chat.files import forget_unused
from webapp.settings import Settings
from webapp.store.migrate import open_database

HAIKU = {"model": "claude-haiku-4-5"}


@pytest.fixture
def library(rillet):
    return Library(rillet)


def refusal(response):
    return response.status_code, response.json()["error"]["message"]


def test_files_go_before_the_question_with_the_same_bytes_every_turn(library, claude_mock):
    contents = {"a.png": picture("JPEG"), "paper.pdf": pdf(), "b.png": b"<h1>Hi</h1>\r\n"}
    ids = [library.upload(name, data) for name, data in contents.items()]
    conversation_id = library.ask("What are these?", files=ids)["conversation_id"]
    later = library.ask("Go on", conversation_id=conversation_id)
    first, second = (request.body for request in claude_mock.requests())

    image, paper, page, question = first["messages"][0]["content"]
    assert image["source"]["media_type"] == "image/jpeg"
    assert (paper["title"], base64.b64decode(paper["source"]["data"])) == ("paper.pdf", contents["paper.pdf"])
    assert page["source"] == {"type": "text", "media_type": "text/plain", "data": "<h1>Hi</h1>\n"}
    assert question == {"type": "text", "text": "What are these?"}
    assert json.dumps(second["messages"][0]) == json.dumps(first["messages"][0])
    assert library.call("GET", f"/replies/{later['reply_id']}/request")["body"] == second
    assert [file["name"] for file in library.read(conversation_id)["turns"][0]["files"]] == list(contents)


def test_a_message_may_be_files_alone(library, claude_mock):
    file_id = library.upload("C:\\fakepath\\re\u202esume\u0301\n.txt", b"Hello")
    started = library.ask(files=[file_id, file_id])
    library.ask(conversation_id=started["conversation_id"], retry=started["reply_id"])
    assert started["title"] == "resumé.txt"
    for request in claude_mock.requests():
        assert [block["title"] for block in request.body["messages"][0]["content"]] == ["resumé.txt"]


@pytest.mark.parametrize(
    ("name", "data", "content_type", "disposition"),
    [
        ("a.html", b"<script>alert(1)</script>", "text/plain; charset=utf-8", "inline; filename=a.html"),
        ("a.svg", b"<svg onload='alert(1)'/>", "text/plain; charset=utf-8", "inline; filename=a.svg"),
        ("a.html", picture("JPEG"), "image/jpeg", "inline; filename=a.jpg"),
        ("a.pdf", pdf(), "application/pdf", "attachment; filename=a.pdf"),
    ],
    ids=["html", "svg", "image", "pdf"],
)
def test_a_file_cannot_run_as_a_page(library, name, data, content_type, disposition):
    headers = library.request("GET", f"/files/{library.upload(name, data)}").headers
    assert (headers["Content-Type"], headers["Content-Disposition"]) == (content_type, disposition)
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Content-Security-Policy"].endswith("sandbox")


def test_an_upload_is_refused_with_its_name_and_the_reason(library):
    assert refusal(library.request("POST", "/files?name=a.png", data=b"")) == (400, "“a.png” is empty.")
    endless = (bytes(1_000_000) for _ in range(51))
    assert refusal(library.request("POST", "/files", data=endless))[0] == 413


def test_another_owners_file_is_out_of_reach(library, claude_mock):
    file_id = library.upload("theirs.txt", b"Private")
    library.sql("UPDATE files SET owner_id = 'someone else' WHERE id = ?", file_id)
    assert library.request("GET", f"/files/{file_id}").status_code == 404
    existing = {"conversation_id": library.ask("Hello")["conversation_id"]}
    for fields in ({}, {"standalone": True}, existing):
        status, message = refusal(library.request("POST", "/replies", json={"files": [file_id], **fields}))
        assert (status, "attach it again" in message) == (400, True)
    assert (len(claude_mock.requests()), len(library.listed())) == (1, 1)


@pytest.mark.parametrize(
    ("make", "count", "reason"),
    [
        (lambda: pdf(60), 1, "120 PDF pages; Claude Haiku 4.5 takes 100"),
        (picture, 51, "102 images; Claude Haiku 4.5 takes 100"),
        (lambda: b"word " * 120_000, 1, "1,200,000 bytes of text"),
        (lambda: pdf(padding=11_500_000), 1, "30.7 MB once encoded; the limit is 30 MB"),
    ],
    ids=["pages", "images", "text", "bytes"],
)
def test_a_branchs_files_count_together_and_a_refusal_stores_nothing(library, claude_mock, make, count, reason):
    ids = [library.upload("file", make()) for _ in range(count)]
    conversation_id = library.ask("One", files=ids, settings=HAIKU)["conversation_id"]
    again = {"text": "Two", "files": ids, "conversation_id": conversation_id}
    status, message = refusal(library.request("POST", "/replies", json=again))
    assert (status, reason in message) == (413, True), message
    assert len(library.read(conversation_id)["turns"]) == 2
    library.ask(**again, parent_id=None)  # Another branch has room of its own.


def test_a_file_lasts_as_long_as_a_draft_or_a_turn_needs_it(library):
    shared, draft, abandoned = (library.upload("note.txt", b"Hello") for _ in range(3))
    library.sql("UPDATE files SET kept_until = kept_until - 8 * 86400 WHERE id = ?", abandoned)
    first, second = (library.ask(files=[shared])["conversation_id"] for _ in range(2))
    project = library.call("POST", "/projects", json={"name": "Pond", "files": [shared]})["id"]

    def exists(file_id):
        return library.request("GET", f"/files/{file_id}").ok

    url = environment_for(folder := library.server.data_dir).get("DATABASE_URL")
    forget_unused(open_database(Settings(data_dir=folder, database_url=url)))  # The server does so every ten minutes.
    assert not exists(abandoned)
    library.call("DELETE", f"/projects/{project}")
    library.delete(first)
    library.let_undo_time_pass()
    library.wait_until(lambda: not library.sql("SELECT 1 FROM conversations WHERE id = ?", first), "it is erased")
    assert exists(shared)
    library.delete(second)
    library.let_undo_time_pass()
    library.wait_until(lambda: not exists(shared), "the file has gone with its last turn")
    assert exists(draft)


def test_an_upstream_that_drops_documents_gets_text_inline_and_no_pdf(claude_mock, start_rillet):
    claude_mock.queue(path="/v1/models", body=json.dumps({"data": [{"id": "local", "meta": {"n_ctx": 4096}}]}))
    library = Library(start_rillet())
    library.ask(files=[library.upload("note.txt", b"Hello")])
    [block] = claude_mock.requests()[0].body["messages"][0]["content"]
    assert block == {"type": "text", "text": "The attached file “note.txt”:\n\nHello"}
    response = library.request("POST", "/replies", json={"files": [library.upload("a.pdf", pdf())]})
    assert "cannot read PDFs" in refusal(response)[1]

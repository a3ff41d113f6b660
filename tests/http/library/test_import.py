"""Other products' exports, through the server and the command."""

import json

from tests.support.api import text_of, until
from tests.support.exports import claude_chat, encoded, run_rillet, sample, zipped
from tests.support.library import Library, blocks_of
from tests.support.samples import picture


def counts(report):
    return [report[name] for name in ("imported", "updated", "skipped", "failed")]


def by_title(library, **query):
    return {each["title"]: library.read(each["id"]) for each in library.listed(**query)}


def test_a_claude_export_keeps_what_was_said_and_can_be_continued(start_rillet, claude_mock):
    library = Library(start_rillet())
    project = {
        "uuid": "p",
        "name": "Bog",
        "prompt_template": "Be damp.",
        "docs": [{"filename": "a.md", "content": "Peat"}],
    }
    delivered = zipped({"conversations.json": sample("claude"), "projects/p.json": project, "users.json": [{}]})
    assert counts(library.import_(delivered, "data-batch-0000.dms")) == [2, 0, 1, 0]

    chats = by_title(library)
    assert library.texts(chats["An older export"]["id"]) == ["An older export", "It has no parents."]
    asked, answered, _, poem, _, softer = chats["Moss"]["turns"]
    assert asked["text"] == "Does moss flower?\n\n[The export does not hold the attached file “bog.png”.]"
    assert (asked["created_at"], library.listed()[0]["updated_at"]) == (1790845200, 1790847000)
    assert [block["type"] for block in blocks_of(answered)] == ["thinking", "tool_use", "text", "text"]
    assert blocks_of(answered)[2]["citations"][0]["url"] == "https://example.com/moss"
    assert answered["reply"]["tool_results"]["toolu_1"]["content"][0]["title"] == "Moss"
    assert (text_of(answered["reply"]), len(answered["siblings"])) == ("No, it makes spores. Schön, 苔!", 2)
    assert "slow in the rain" in text_of(poem["reply"])
    assert "```markdown\nGreen on the stone,\nsoft in the rain.\n```" in text_of(softer["reply"])
    assert {"type": "future_block", "detail": 1} in blocks_of(softer)
    for query in ("sphagnum", "bryophytes", "it does not"):
        assert library.titles(q=query) == ["Moss"]
    assert not library.on_disk("memorysnapshot")
    [bog] = library.call("GET", "/projects")["projects"]
    assert (bog["name"], bog["instructions"], bog["files"][0]["name"]) == ("Bog", "Be damp.", "a.md")

    library.ask("Go on", conversation_id=chats["Moss"]["id"])
    [request] = claude_mock.requests()
    assert request.body["messages"][0]["content"][0]["source"]["data"] == "Sphagnum holds water."
    assert "soft in the rain" in str(request.body["messages"][-2])

    continued = library.read(chats["Moss"]["id"])
    library.delete(chats["An older export"]["id"])
    assert counts(library.import_(delivered)) == [1, 0, 2, 0]
    assert by_title(library) == chats | {"Moss": continued}


def test_a_split_chatgpt_export_imports_all_but_what_is_broken(start_rillet, claude_mock):
    library = Library(start_rillet())
    ferns, note = sample("chatgpt")
    parts = [f"conversations-00{number}.json" for number in range(3)]
    inner = {
        parts[0]: [{"id": "x", "title": "Broken", "mapping": {"a": {"message": 5}}}, ferns],
        parts[1]: [note],
        "export_manifest.json": {"logical_files": {"conversations.json": {"files": parts}}},
        "file_00000000abc1.dat": picture(),
    }
    report = library.import_(zipped({"User Online Activity/Conversations_1-chatgpt-0001.zip": zipped(inner)}))
    assert counts(report) == [2, 0, 0, 1]
    assert "“Broken” (conversations-000.json, item 1)" in report["problems"][0]
    assert "conversations-002.json" in report["problems"][1]

    chat = by_title(library)["Ferns"]
    asked, answered = chat["turns"]
    assert (asked["text"], [file["name"] for file in asked["files"]]) == ("Name this fern.", ["frond.png"])
    assert text_of(answered["reply"]) == "Bracken, or fougère-aigle. ([Ferns](https://example.com/ferns))"
    assert blocks_of(answered)[0]["thinking"] == "Looking\n\nThe fronds are triangular."
    assert answered["reply"]["messages"][0]["model"] == "gpt-5"
    assert chat["pinned"]
    assert library.titles(project_id=chat["project_id"]) == ["Ferns"]
    assert library.listed(q="hidden") == []
    library.change(chat["id"], turn_id=answered["siblings"][1])
    assert library.texts(chat["id"]) == ["Name this fern.", "A male fern."]
    drafted = by_title(library, archived=1)["Draft a note."]
    assert library.texts(drafted["id"])[1] == "**Note**\n\n```markdown\nWater the ferns.\n```\n\nHere it is."

    library.ask(conversation_id=chat["id"], retry=answered["id"])
    library.ask("Go on", conversation_id=drafted["id"])
    assert [request.status for request in claude_mock.requests()] == [200, 200]


def test_the_last_line_says_why_nothing_was_imported(library):
    assert library.import_(b"<html>", "chat.html")["error"]["message"].startswith("chat.html is not well-formed JSON")


def test_the_command_takes_folders_and_files_while_the_server_runs(start_rillet, tmp_path):
    library = Library(start_rillet())
    (tmp_path / "unpacked").mkdir()
    (tmp_path / "unpacked/conversations.json").write_bytes(encoded(sample("chatgpt")))
    (tmp_path / "download").write_bytes(zipped({"conversations.json": sample("claude")}))
    done = run_rillet("import", "unpacked", "download", "--data-dir", library.server.data_dir, cwd=tmp_path)
    assert done.stdout == b"Conversations: 4 imported, 0 updated, 1 skipped, 0 failed. Projects: 1 imported.\n"
    assert library.titles(q="bracken") == ["Ferns"]

    refused = run_rillet("import", __file__, "--data-dir", library.server.data_dir)
    assert refused.returncode == 1
    assert b"is not well-formed JSON" in refused.stderr


def test_an_import_goes_on_when_the_page_is_closed(start_rillet):
    library = Library(start_rillet())
    chats = encoded([claude_chat(f"chat {number}", "Hi", "Hello") for number in range(100)])
    with library.request("POST", "/imports", data=chats, stream=True) as response:
        assert "done" not in json.loads(next(response.iter_lines()))
    until(lambda: len(library.listed()) == 100, "every conversation is there")

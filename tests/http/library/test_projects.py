"""Projects group conversations and give them instructions and files."""

from tests.support.api import until


def test_projects_are_made_changed_and_listed_by_name(library):
    pond = library.call("POST", "/projects", json={"name": " pond ", "instructions": "Be brief."})
    library.call("POST", "/projects", json={"name": "River"})
    library.call("PATCH", f"/projects/{pond['id']}", json={"name": "weir"})
    listed = library.call("GET", "/projects")["projects"]
    assert [(each["name"], each["instructions"]) for each in listed] == [("River", ""), ("weir", "Be brief.")]


def test_a_project_needs_a_name_and_real_files(library):
    for body, cause in (({}, "name"), ({"name": "Pond", "files": ["missing"]}, "no longer here")):
        assert cause in library.request("POST", "/projects", json=body).json()["error"]["message"]
    assert library.call("GET", "/projects") == {"projects": []}


def test_conversations_move_in_and_outlive_the_project(library):
    project = library.call("POST", "/projects", json={"name": "Pond"})["id"]
    inside = library.ask("Frogs inside")["conversation_id"]
    library.ask("Frogs outside")
    library.change(inside, project_id=project)
    assert library.titles(project_id=project) == library.titles(project_id=project, q="frogs") == ["Frogs inside"]
    library.call("DELETE", f"/projects/{project}")
    assert library.read(inside)["project_id"] is None


def test_requests_carry_the_project_s_instructions_and_files_as_they_change(library, claude_mock):
    guide = library.upload("guide.txt", b"Newts are shy.")
    project = library.call("POST", "/projects", json={"name": "Pond", "instructions": "Be brief.", "files": [guide]})
    claude_mock.queue("Hello", thinking="Hm.")
    chat = library.ask("Hi", project_id=project["id"], settings={"system": "Be kind."})["conversation_id"]
    assert library.read(chat)["settings"] == {"system": "Be kind."}
    library.call("PATCH", f"/projects/{project['id']}", json={"instructions": "", "files": []})
    until(lambda: not library.on_disk("Newts are shy."), "the file has left the disk")
    library.ask("Again", conversation_id=chat)
    before, after = (request.body for request in claude_mock.requests())
    assert (before["system"], after["system"]) == ("Be brief.\n\nBe kind.", "Be kind.")
    assert before["messages"][0]["content"][0]["source"]["data"] == "Newts are shy."
    assert after["messages"][0]["content"] == [{"type": "text", "text": "Hi"}]

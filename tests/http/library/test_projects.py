"""Projects group conversations and give them instructions and files."""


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
    assert (
        library.titles(project_id=project)
        == library.titles(project_id=project, q="frogs")
        == ["Frogs inside"]
    )
    library.call("DELETE", f"/projects/{project}")
    assert library.read(inside)["project_id"] is None

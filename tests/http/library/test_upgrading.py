"""A store that an earlier release filled opens whole."""

import json

from alembic import command, config

from tests.support.api import until
from tests.support.branches import check_branches, random_tree
from tests.support.databases import environment_for, transaction
from tests.support.library import Library
from webapp import data_folder
from webapp.store.migrate import MIGRATIONS
from webapp.store.postgres import Postgres
from webapp.store.sqlite import Sqlite
from webapp.testing import RilletProcess

# Each conversation's title and message, under entry ids that fall in different parts of SQLite's index.
STORED = {1: ("Otters", "sleek unmistakableriverdog"), 5000: ("Herons", "patient stilts near otters")}


def create(folder, revision):
    """Gives the URL, if it is on PostgreSQL."""
    url = environment_for(folder).get("DATABASE_URL")
    with (Postgres(url) if url else Sqlite(data_folder.prepare(folder))).write() as connection:
        options = config.Config(attributes={"connection": connection})
        options.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(options, revision)
    return url


def add_conversation(sql, title, leaf_id, parents, text):
    row = "?, 'local', ?, '{}', ?, 1, 1, NULL, FALSE, FALSE, NULL, TRUE"
    sql(f"INSERT INTO conversations VALUES ({row})", title, title, leaf_id)
    for when, (turn_id, parent_id) in enumerate(parents.items()):
        content = json.dumps({"text": text, "files": []})
        sql("INSERT INTO turns VALUES (?, ?, ?, 'user', ?, ?, TRUE)", turn_id, title, parent_id, content, when)


def fill_first_release(folder):
    url = create(folder, "0005")
    index = f"INSERT INTO search_words ({'entry_id' if url else 'rowid'}, words) VALUES (?, ?)"
    with transaction(folder) as sql:
        for entry_id, (title, text) in STORED.items():
            turn_id = f"{title}-0"
            add_conversation(sql, title, turn_id, {turn_id: None}, text)
            for entry in ((entry_id + 10, None, title.lower()), (entry_id + 11, turn_id, text)):
                sql("INSERT INTO search_entries VALUES (?, ?, ?)", entry[0], title, entry[1])
                sql(index, entry[0], f" {entry[2]} ")


def test_what_was_stored_is_read_found_and_erased(tmp_path):
    fill_first_release(tmp_path)
    with RilletProcess(tmp_path) as server:
        library = Library(server)
        assert [library.texts(title) for title, _ in STORED.values()] == [[text] for _, text in STORED.values()]
        found = [(each["id"], each["hit"]["turn_id"]) for each in library.listed(q="otters")]
        assert found == [("Otters", None), ("Herons", "Herons-0")]
        assert library.titles(q="sleek") == ["Otters"]
        library.delete("Otters")
        library.let_undo_time_pass()
        until(lambda: not library.on_disk("mistakableriverdog"), "the text has left the disk")
        assert library.titles(q="otters") == ["Herons"]


def test_stored_branches_and_approvals_go_on_working(tmp_path, start_rillet):
    create(tmp_path, "0006")
    parents = random_tree()
    with transaction(tmp_path) as sql:
        add_conversation(sql, "Tree", next(iter(parents)), parents, "Twig")
        sql("INSERT INTO tool_approvals VALUES ('local', 'get_current_time')")
    library = Library(start_rillet(data_dir=tmp_path))
    assert [tool["always_allowed"] for tool in library.call("GET", "/tools")["tools"]] == [True]
    for parent_id in list(parents)[::6]:
        asked = library.ask("More", conversation_id="Tree", parent_id=parent_id)
        parents |= {asked["prompt_id"]: parent_id, asked["reply_id"]: asked["prompt_id"]}
    check_branches(library, "Tree", parents)

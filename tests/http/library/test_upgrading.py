"""A store that the first release filled opens whole."""

import json

from alembic import command, config

from tests.support.api import until
from tests.support.databases import environment_for, transaction
from tests.support.library import Library
from webapp import data_folder
from webapp.store.migrate import MIGRATIONS
from webapp.store.postgres import Postgres
from webapp.store.sqlite import Sqlite
from webapp.testing import RilletProcess

# Each conversation's title and message, under entry ids that fall in different parts of SQLite's index.
STORED = {1: ("Otters", "sleek unmistakableriverdog"), 5000: ("Herons", "patient stilts near otters")}


def fill_first_release(folder):
    url = environment_for(folder).get("DATABASE_URL")
    with (Postgres(url) if url else Sqlite(data_folder.prepare(folder))).write() as connection:
        options = config.Config(attributes={"connection": connection})
        options.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(options, "0005")
    index = f"INSERT INTO search_words ({'entry_id' if url else 'rowid'}, words) VALUES (?, ?)"
    with transaction(folder) as sql:
        for entry_id, (title, text) in STORED.items():
            turn_id, content = f"{title}-0", json.dumps({"text": text, "files": []})
            row = "?, 'local', ?, '{}', ?, 1, 1, NULL, FALSE, FALSE, NULL, TRUE"
            sql(f"INSERT INTO conversations VALUES ({row})", title, title, turn_id)
            sql("INSERT INTO turns VALUES (?, ?, NULL, 'user', ?, 1, TRUE)", turn_id, title, content)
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

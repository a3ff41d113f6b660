"""Where the store meets SQLite's own limits."""

import shutil
import sqlite3

import pytest

from webapp.errors import SetupError
from webapp.settings import Settings
from webapp.store import files
from webapp.store.migrate import open_database
from webapp.store.sqlite import Sqlite

FILE = files.File('a "file"', "notes.txt", "text/plain", 2)


def add_file(database):
    with database.write() as connection:
        files.add(connection, "local", FILE, b"hi")


def test_a_list_may_be_longer_than_a_statement_has_parameters(tmp_path):
    add_file(database := open_database(Settings(data_dir=tmp_path)))
    with database.read() as connection:
        assert files.find(connection, "local", [*map(str, range(300_000)), FILE.id]) == {FILE.id: FILE}


def test_what_a_thread_wrote_is_synced_too(tmp_path):
    database = open_database(Settings(data_dir=tmp_path))
    database.sync()
    database.offload(add_file)
    database.sync()
    with Sqlite(shutil.copy(tmp_path / "rillet.db", tmp_path / "without-its-log.db")).read() as connection:
        assert files.data_of(connection, "local", FILE.id) == b"hi"


def test_too_old_an_sqlite_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(SetupError, match=r"needs 3\.35"):
        open_database(Settings(data_dir=tmp_path))

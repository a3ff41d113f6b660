"""The database behind each data folder: its SQLite file or, in a test on PostgreSQL, a database of its own."""

import contextlib
import functools
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from tests.support.postgres import Postgres
from webapp.testing import RilletProcess
from webapp.testing.calls import PATIENCE
from webapp.testing.processes import clean_environment

MIGRATE = "from webapp import settings; from webapp.store import migrate; migrate.open_database(settings.load())"
# Spares a restart with the slower system allocator. The tests that run the command themselves still go through it.
QUICK_START = {"PYTHONMALLOC": "pymalloc"}

_current = SimpleNamespace(postgres=None, template=None)


@contextlib.contextmanager
def in_use(template, *, postgres):
    """Puts each `RilletProcess` on that kind of database. `template` is an empty folder for `give_schema`."""
    usual = RilletProcess.__init__

    def on_its_database(self, data_dir, *args, env=None):
        if "DATABASE_URL" not in (env or {}):
            give_schema(data_dir)
        usual(self, data_dir, *args, env=QUICK_START | environment_for(data_dir) | dict(env or {}))

    with Postgres() if postgres else contextlib.nullcontext() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(_current, "postgres", server)
        patch.setattr(_current, "template", template)
        patch.setattr(RilletProcess, "__init__", on_its_database)
        yield


def give_schema(data_dir):
    """Where there is no database yet, copies a migrated one: migrating is a third of a first start."""
    template = _migrated(_current.template)
    if _current.postgres:
        _current.postgres.database(Path(data_dir), like=template)
    elif Path(data_dir).is_dir() and not Path(data_dir, "rillet.db").exists():
        shutil.copytree(template, data_dir, dirs_exist_ok=True)


@functools.cache
def _migrated(folder):
    env = clean_environment(environment_for(folder) | {"RILLET_DATA_DIR": str(folder)})
    subprocess.run([sys.executable, "-c", MIGRATE], env=env, check=True)
    return folder


def environment_for(data_dir):
    return {"DATABASE_URL": _current.postgres.database(Path(data_dir))} if _current.postgres else {}


@contextlib.contextmanager
def transaction(data_dir):
    """Gives a function that runs SQL, with `?` for each parameter, and returns its rows."""
    url = environment_for(data_dir).get("DATABASE_URL")
    database = psycopg.connect(url) if url else sqlite3.connect(Path(data_dir, "rillet.db"), PATIENCE)

    def run(statement, *parameters):
        cursor = database.execute(statement.replace("%", "%%").replace("?", "%s") if url else statement, parameters)
        return cursor.fetchall() if cursor.description else []

    with contextlib.closing(database):
        yield run
        database.commit()


def stored_anywhere(data_dir, text):
    """In SQLite's files, whether deleted or not; in PostgreSQL, in any row."""
    if not _current.postgres:
        return any(text.encode() in file.read_bytes() for file in Path(data_dir).glob("rillet.db*"))
    with transaction(data_dir) as sql:
        tables = sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = [row for (table,) in tables for row in sql(f"SELECT * FROM {table}")]
    return any(
        text.encode() in value if isinstance(value, bytes) else text in str(value) for row in rows for value in row
    )

"""The database behind each data folder: its SQLite file or, under `pytest --postgres`, a PostgreSQL database."""

import contextlib
import sqlite3
from pathlib import Path

import psycopg
import pytest

from tests.support.postgres import Postgres
from webapp.testing import RilletProcess
from webapp.testing.calls import PATIENCE

_servers = []


@contextlib.contextmanager
def all_on_postgres():
    usual = RilletProcess.__init__

    def on_postgres(self, data_dir, *args, env=None):
        usual(self, data_dir, *args, env=environment_for(data_dir) | dict(env or {}))

    with Postgres() as server, pytest.MonkeyPatch.context() as patch:
        _servers.append(server)
        patch.setattr(RilletProcess, "__init__", on_postgres)
        yield


def environment_for(data_dir):
    return {"DATABASE_URL": _servers[0].database(Path(data_dir))} if _servers else {}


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
    if not _servers:
        return any(text.encode() in file.read_bytes() for file in Path(data_dir).glob("rillet.db*"))
    with transaction(data_dir) as sql:
        tables = sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = [row for (table,) in tables for row in sql(f"SELECT * FROM {table}")]
    return any(
        text.encode() in value if isinstance(value, bytes) else text in str(value) for row in rows for value in row
    )

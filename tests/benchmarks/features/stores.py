"""Filling a store takes minutes, so it is kept for the day and each run works on a copy."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.features.filling import fill
from tests.support.postgres import Postgres
from webapp.settings import Settings
from webapp.store.migrate import open_database
from webapp.usage.calendar import today

KEPT = Path(tempfile.gettempdir(), "rillet-feature-stores")


@contextlib.contextmanager
def copy_of(database_name, size):
    """The settings that open it."""
    kept = KEPT / f"{database_name}-{size.name}"
    stamp = kept.with_suffix(".day")
    if not stamp.exists() or stamp.read_text() != str(today()):  # Its usage has to end today.
        print(f"Filling {kept}", file=sys.stderr)
        shutil.rmtree(kept, ignore_errors=True)
        (_fill_sqlite if database_name == "sqlite" else _fill_postgres)(kept, size)
        stamp.write_text(str(today()))
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as servers:
        url = None
        if database_name == "sqlite":
            shutil.copytree(kept, folder, dirs_exist_ok=True)
        else:
            url = servers.enter_context(Postgres(durable=True, saved=kept)).database("features")
        os.sync()  # Or a feature's first commit would wait for the whole copy.
        yield Settings(data_dir=Path(folder), database_url=url)


def _fill_sqlite(folder, size):
    database = open_database(Settings(data_dir=folder))
    fill(database, size)
    database.scrub()


def _fill_postgres(folder, size):
    with Postgres() as server:
        database = open_database(Settings(database_url=server.database("features")))
        fill(database, size)
        with database.read() as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")  # As its autovacuum would have, over the years.
        server.stop_and_save(folder)

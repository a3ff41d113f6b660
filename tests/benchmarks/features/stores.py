"""Filling a store takes minutes, so it is kept for the day and each run works on a copy."""

import contextlib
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
        kept.mkdir(parents=True)
        with _opened(database_name, kept) as settings:
            _fill(open_database(settings), size)
        stamp.write_text(str(today()))
    with _opened(database_name, kept) as settings:
        open_database(settings).checkpoint()  # Takes any new migration.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        with _opened(database_name, Path(folder)) as settings:
            yield settings


def _fill(database, size):
    fill(database, size)
    with database.read() as connection:
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("VACUUM ANALYZE")  # Its autovacuum would have, over the years.
    database.scrub()


@contextlib.contextmanager
def _opened(database_name, folder):
    if database_name == "sqlite":
        yield Settings(data_dir=folder / "data")
    else:
        folder.chmod(0o755)
        with Postgres(durable=True, folder=folder / "cluster") as server:
            yield Settings(data_dir=folder / "data", database_url=server.database("features"))

"""SQLite, the default: one file, and one writer at a time."""

import sqlite3
import time
from pathlib import Path

import sqlalchemy as sa

from webapp.errors import SetupError
from webapp.store.database import LOCK_PATIENCE_SECONDS, Database

OLDEST_VERSION = (3, 35)  # The first with RETURNING.
PREAMBLE = [
    "PRAGMA busy_timeout = 0",  # SQLite's own wait would block every greenlet, so we wait in Python.
    "PRAGMA journal_mode = WAL",
    "PRAGMA foreign_keys = ON",
    "PRAGMA synchronous = NORMAL",  # A commit does not wait for the disk; `sync` does, in a thread.
    "PRAGMA wal_autocheckpoint = 10000",
    "PRAGMA journal_size_limit = 8000000",
    "PRAGMA secure_delete = ON",
]


class Sqlite(Database):
    BEGIN = "BEGIN IMMEDIATE"
    BEGIN_SNAPSHOT = "BEGIN DEFERRED"

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST_VERSION:
            raise SetupError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Rillet needs 3.35 or newer."
                " Use another Python, such as uv's, or set DATABASE_URL."
            )
        url = sa.URL.create("sqlite", database=str(path))
        super().__init__(url, {"isolation_level": None}, PREAMBLE, pool_size=4, max_overflow=-1)

    def checkpoint(self) -> None:
        with self._connection("PRAGMA wal_checkpoint(PASSIVE)"):
            pass

    def scrub(self) -> bool:
        self.checkpoint()  # Does most of the next one's work, without the lock.
        with self.read() as connection:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy

    def _open(self, opening: str | None) -> sa.Connection:
        deadline, pause = time.monotonic() + LOCK_PATIENCE_SECONDS, 0.001
        while True:
            try:
                return super()._open(opening)
            except sa.exc.OperationalError as error:
                locked = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not locked or time.monotonic() > deadline:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 0.02)

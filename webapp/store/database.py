"""Connections and transactions that never make the process's streams wait."""

import contextlib
import copy
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.threads import in_thread

Result = TypeVar("Result")

LOCK_PATIENCE_SECONDS = 5
PRAGMAS = {
    "busy_timeout": 0,  # SQLite's own wait would block every greenlet, so we wait in Python.
    "foreign_keys": "ON",
    "synchronous": "NORMAL",  # A commit does not wait for the disk; `sync` does, in a thread.
    "wal_autocheckpoint": 10_000,
    "journal_size_limit": 8 << 20,
    "secure_delete": "ON",
}


class Unavailable(Refusal):
    def __init__(self, cause: object) -> None:
        super().__init__(f"Rillet cannot use its database just now ({cause}). Try again in a moment.", 503)


class Database:
    """Short transactions run in the calling greenlet and must not yield. Long work goes through `offload`."""

    def __init__(self, path: Path) -> None:
        url = sa.URL.create("sqlite", database=str(path))
        self._engine = _engine(url, pool_size=4, max_overflow=-1)
        self._thread_engine = _engine(url, poolclass=sa.NullPool)
        self._unsynced = False

    @contextlib.contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """Each statement sees the latest commit."""
        with self._connection(None) as connection:
            yield connection

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._connection("BEGIN IMMEDIATE") as connection:
            yield connection
            connection.commit()
        self._unsynced = True

    def offload(self, work: Callable[["Database"], Result]) -> Result:
        """Runs `work` in a thread, with a database of its own, while this greenlet waits."""
        threaded = copy.copy(self)
        threaded._engine = self._thread_engine
        return in_thread(lambda: work(threaded))

    def sync(self) -> None:
        """Moves recent commits into the main file and onto the disk."""
        if self._unsynced:
            self._unsynced = False
            self.offload(lambda threaded: threaded.pragma("wal_checkpoint(PASSIVE)"))

    def pragma(self, statement: str) -> None:
        with self._connection(f"PRAGMA {statement}"):
            pass

    @contextlib.contextmanager
    def _connection(self, opening: str | None) -> Iterator[sa.Connection]:
        try:
            with self._when_unlocked(opening) as connection:
                yield connection
        except sa.exc.OperationalError as error:
            raise Unavailable(error.orig) from error

    def _when_unlocked(self, opening: str | None) -> sa.Connection:
        deadline, pause = time.monotonic() + LOCK_PATIENCE_SECONDS, 0.001
        while True:
            try:
                with contextlib.ExitStack() as on_failure:
                    connection = on_failure.enter_context(self._engine.connect())
                    if opening:
                        connection.exec_driver_sql(opening).close()
                    on_failure.pop_all()
                    return connection
            except sa.exc.OperationalError as error:
                if not _is_locked(error) or time.monotonic() > deadline:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 0.02)


def _is_locked(error: sa.exc.OperationalError) -> bool:
    return getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _engine(url: sa.URL, **pool: object) -> sa.Engine:
    # Parameters hold users' text and the upstream key, so they stay out of errors and logs.
    engine = sa.create_engine(url, connect_args={"isolation_level": None}, hide_parameters=True, **pool)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        for name, value in PRAGMAS.items():
            connection.execute(f"PRAGMA {name} = {value}")

    return engine

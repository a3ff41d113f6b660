"""Ways to take the database from a running server."""

import contextlib
import sqlite3

import psutil

from tests.support.api import workers_of
from webapp.testing.calls import PATIENCE


@contextlib.contextmanager
def write_lock(server):
    with contextlib.closing(sqlite3.connect(server.data_dir / "rillet.db", PATIENCE)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


@contextlib.contextmanager
def full_disk(server):
    """No worker can write a byte to any file."""
    limits = {worker: worker.rlimit(psutil.RLIMIT_FSIZE) for worker in workers_of(server)}
    for worker, (_, hard) in limits.items():
        worker.rlimit(psutil.RLIMIT_FSIZE, (0, hard))
    try:
        yield
    finally:
        for worker, limit in limits.items():
            worker.rlimit(psutil.RLIMIT_FSIZE, limit)

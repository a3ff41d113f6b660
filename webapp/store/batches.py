"""Long jobs write in short transactions, so that replies can be stored in between."""

import contextlib
import time
from collections.abc import Iterator

import sqlalchemy as sa

from webapp.store.database import Database

HOLD_SECONDS = 0.04
REST_SECONDS = 0.025  # Longer than a waiting writer pauses between its tries.


class Batches:
    """One job's transactions. SQLite keeps no queue of writers, so the job has to make way for the others."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held_seconds = self._released_at = 0.0

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        if self._held_seconds > HOLD_SECONDS:
            self._database.checkpoint()  # Else a reply's commit is left to do it.
            time.sleep(max(0, self._released_at + REST_SECONDS - time.monotonic()))
            self._held_seconds = 0
        with self._database.write() as connection:
            began = time.monotonic()
            yield connection
        self._released_at = time.monotonic()
        self._held_seconds += self._released_at - began

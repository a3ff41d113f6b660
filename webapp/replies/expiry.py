"""Drops the replies that belong to no conversation, which are the gateway's and the lab's, after a short time."""

import time
from collections.abc import Sequence

from webapp.store import replies
from webapp.store.batches import Batches
from webapp.store.database import Database

BATCH = 20  # Each may hold a megabyte.


class Expiry:
    def __init__(self, database: Database, keep_seconds: int) -> None:
        self._database, self._keep_seconds = database, keep_seconds
        self._scrubbed = True

    def sweep(self) -> None:
        if self._due(self._database) or not self._scrubbed:
            self._scrubbed = self._database.offload(self._drop)

    def _drop(self, database: Database) -> bool:
        batches = Batches(database)
        while due := self._due(database):
            with batches.write() as connection:
                replies.forget(connection, due)
        return database.scrub()

    def _due(self, database: Database) -> Sequence[str]:
        with database.read() as connection:
            return replies.old_standalone(connection, time.time() - self._keep_seconds, BATCH)

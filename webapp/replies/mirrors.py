"""Logs that this process does not produce, read from the database and shared by their followers."""

import time
from weakref import WeakValueDictionary

import sqlalchemy as sa

from webapp.replies.ending import reply_end
from webapp.replies.log import Log
from webapp.store import leases, replies
from webapp.store.database import Database

REMIND_SECONDS = 1


def catch_up(connection: sa.Connection, reply_id: str, log: Log) -> None:
    # Chunks first: they vanish when the reply ends, and the second query then finds the whole log.
    for chunk in replies.chunks_after(connection, reply_id, len(log.frames)):
        log.add_chunk(chunk)
    status, stored = replies.status_and_log(connection, reply_id)
    if stored:
        log.add_compressed(stored)
    elif status != "streaming":  # An imported reply has no log.
        log.end(reply_end(len(log.frames) + 1, status, {"error": None, "summary": None}))


class Mirrors:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._logs: WeakValueDictionary[str, Log] = WeakValueDictionary()  # A log goes with its last follower.
        self._remind_at = 0.0

    def get(self, reply_id: str) -> Log:
        log = self._logs.setdefault(reply_id, Log())  # Before the read, during which another follower may come.
        if log.ending is None:
            with self._database.read() as connection:
                catch_up(connection, reply_id, log)
        self.adopt(reply_id, log)
        return log

    def adopt(self, reply_id: str, log: Log) -> None:
        self._logs[reply_id] = log
        self._remind_at = 0

    def streaming(self) -> dict[str, Log]:
        return {reply_id: log for reply_id, log in self._logs.items() if log.ending is None}

    def poll(self) -> None:
        if not (logs := self.streaming()):
            return
        with self._database.read() as connection:
            for reply_id, log in logs.items():
                catch_up(connection, reply_id, log)
        if time.monotonic() >= self._remind_at:
            self._remind_at = time.monotonic() + REMIND_SECONDS
            with self._database.write() as connection:
                for reply_id in logs:
                    leases.send_signal(connection, reply_id, {"type": "watch"})

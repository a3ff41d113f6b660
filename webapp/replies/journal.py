"""Takes this process's logs to the database: one commit for all of them, conditional on its lease."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import sqlalchemy as sa
from gevent.event import Event
from gevent.lock import Semaphore

from webapp.replies.ending import Ending, save
from webapp.replies.producer import Producer
from webapp.store import leases, replies
from webapp.store.budgets import Tab
from webapp.store.database import Database, Unavailable

COMMIT_SECONDS = 0.2
WATCHED_COMMIT_SECONDS = 0.025
WATCH_SECONDS = 3
RENEW_SECONDS = 0.5
TRUST_SECONDS = 1  # For which a renewal also serves new replies. The shortest lease is twice this.
STARTS_AT_ONCE = 4  # Leaves half of PostgreSQL's connections to everything else.
LAPSED = "this process's lease has lapsed"


@dataclass(eq=False)
class Live:
    """A reply that this process produces, until its ending is stored."""

    reply_id: str
    producer: Producer
    tab: Tab
    stored: int = 0  # How many of its events the database has.
    watched_until: float = 0
    ending: Ending | None = None
    settled: Event = field(default_factory=Event)


class Journal:
    def __init__(self, database: Database, on_lost: Callable[[Live], None]) -> None:
        self.live: dict[str, Live] = {}
        self.holder_id: str | None = None
        self._database, self._on_lost = database, on_lost
        self._watched: set[Live] = set()
        self._ended: list[Live] = []
        self._doubtful: list[str] = []
        self._wanted = Event()
        self._turn = Semaphore()
        self._starts = Semaphore(STARTS_AT_ONCE)
        self._opening: set[sa.Connection] = set()
        self._lapses = 0
        self._all_stored_at = self._renewed_at = 0.0

    @property
    def carried(self) -> int:
        """How many replies, with those that are still being opened."""
        return len(self.live) + len(self._opening)

    @contextlib.contextmanager
    def starting(self) -> Iterator[sa.Connection]:
        """The transaction that opens a reply. Renewing locks the holder, so in a burst the starts go without it."""
        with self._starts, contextlib.ExitStack() as after_commit:
            trusted = time.monotonic() < self._renewed_at + TRUST_SECONDS
            with self._database.write() if trusted else self._transaction() as connection:
                lapses = self._lapses
                after_commit.callback(self._opening.discard, connection)
                yield connection
            if self._lapses != lapses:
                raise Unavailable(LAPSED)

    def open(self, connection: sa.Connection, live: Live) -> None:
        """Call inside `starting`, once the reply's row is there."""
        assert self.holder_id is not None
        self._opening.add(connection)
        try:
            leases.grant(connection, self.holder_id, live.reply_id)
        except sa.exc.IntegrityError as error:
            self._renewed_at = 0
            raise Unavailable(LAPSED) from error
        replies.append(connection, [live.producer.log.chunk(live.reply_id, 0)])
        live.stored = len(live.producer.log.frames)

    def keep(self, live: Live) -> None:
        self.live[live.reply_id] = live
        if len(self.live) == 1:
            self._wanted.set()

    def abandon(self, live: Live) -> None:
        """The commit that opened it failed, yet may have been stored. If so, the reaper has to end it."""
        self._doubtful.append(live.reply_id)
        self._wanted.set()

    def watch(self, live: Live) -> None:
        """Another process follows this reply, and sees only what is stored."""
        live.watched_until = time.monotonic() + WATCH_SECONDS
        self._watched.add(live)
        self._wanted.set()

    def close(self, live: Live, ending: Ending) -> None:
        live.ending = ending
        self._ended.append(live)
        self._wanted.set()

    def wait(self) -> None:
        next_commit = (
            WATCHED_COMMIT_SECONDS if self._watched else self._all_stored_at + COMMIT_SECONDS - time.monotonic()
        )
        self._wanted.wait(max(next_commit, 0.001) if self.live or self._doubtful else None)
        self._wanted.clear()

    def commit(self) -> None:
        now = time.monotonic()
        self._watched = {live for live in self._watched if live.watched_until > now and not live.ending}
        all_due = now >= self._all_stored_at + COMMIT_SECONDS
        due = self.live.values() if all_due else self._watched
        renewal_due = self.live and now > self._renewed_at + RENEW_SECONDS
        if self._ended or self._doubtful or renewal_due or any(map(_unstored, due)):
            self._write(all_due)
        if all_due:
            self._all_stored_at = now

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        """A write under this process's lease. If that has lapsed, its replies are given up first."""
        with self._turn, self._database.write() as connection:
            if not leases.renew(connection, self.holder_id):
                self._give_up()
                self.holder_id = leases.enrol(connection)
            yield connection
        self._renewed_at = time.monotonic()

    def _write(self, all_due: bool) -> None:
        with self._transaction() as connection:
            grown = list(filter(_unstored, self.live.values() if all_due else self._watched))
            new_chunks = [live.producer.log.chunk(live.reply_id, live.stored) for live in grown]
            ended = [(live, live.ending) for live in self._ended if live.ending]
            replies.append(connection, new_chunks)
            save(connection, [ending for _, ending in ended])
            if doubtful := self._doubtful[:]:
                leases.disown(connection, doubtful)
        del self._doubtful[: len(doubtful)]
        for live, chunk in zip(grown, new_chunks, strict=True):
            live.stored = chunk.last_event
        del self._ended[: len(ended)]
        for live, ending in ended:
            del self.live[live.reply_id]
            live.producer.log.end(ending.frame())
            live.settled.set()
            ending.report()

    def _give_up(self) -> None:
        self._lapses, self._renewed_at = self._lapses + 1, 0
        lost = list(self.live.values())
        self.live.clear()
        self._watched.clear()
        self._ended.clear()
        for live in lost:
            live.settled.set()
            self._on_lost(live)


def _unstored(live: Live) -> bool:
    return live.stored < len(live.producer.log.frames) and not live.ending

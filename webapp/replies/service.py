"""One process's view of all replies: start one, follow it, signal it, wherever it is produced."""

import time
from collections.abc import Callable
from typing import NamedTuple

import gevent
import sqlalchemy as sa
from gevent.event import Event

from webapp import background
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies import ending
from webapp.replies.ending import Cause, Ending
from webapp.replies.expiry import Expiry
from webapp.replies.journal import Journal, Live
from webapp.replies.log import Log
from webapp.replies.mirrors import Mirrors
from webapp.replies.pace import Pace
from webapp.replies.presenting import present
from webapp.replies.producer import Policy, Producer
from webapp.replies.reaper import Reaper
from webapp.replies.transcript import Transcript
from webapp.settings import Settings
from webapp.store import leases, replies
from webapp.store.budgets import Tab
from webapp.store.database import Database, Unavailable
from webapp.store.replies import Reply
from webapp.usage.meter import Meter, await_prices
from webapp.usage.prices import Prices

SAVE_PATIENCE_SECONDS = 3
CROWD = 100
FOLLOW_POLL_SECONDS, SIGNAL_POLL_SECONDS = 0.015, 0.1


class Plan(NamedTuple):
    reply: Reply
    request: Json
    policy: Policy
    opening: Json  # More fields for `reply_start`.
    meter: Meter
    also: Callable[[sa.Connection], None] | None = None  # Writes that need the reply's row.
    beside: Callable[[], None] | None = None  # Runs beside the reply, once that is stored.


class Replies:
    def __init__(self, database: Database, prices: Prices, settings: Settings) -> None:
        self._database, self.prices, self._settings = database, prices, settings
        self._mirrors = Mirrors(database)
        self._journal = Journal(database, self._lost)
        self._pace = Pace(self._journal.live)
        self._poll_now = Event()
        reaper = Reaper(database, prices, settings.lease_seconds)
        background.repeat(self._journal.commit, self._journal.wait)
        background.repeat(self._poll, self._wait_to_poll)
        background.every(1, self._count_silence)
        background.every(1, lambda: reaper.second_passed(self._journal.holder_id))
        background.every(min(settings.keep_seconds, 60), Expiry(database, settings.keep_seconds).sweep)

    def start(self, owner_id: str, idempotency_key: str | None, plan: Callable[[sa.Connection], Plan]) -> Log:
        """Stores what `plan` writes together with the new reply. A repeated key gives the first reply again."""
        await_prices(self.prices, self._database)
        live = None
        try:
            with self._journal.starting() as connection:
                earlier = idempotency_key and replies.by_idempotency_key(connection, owner_id, idempotency_key)
                if not earlier:
                    planned = plan(connection)
                    live = self._open(connection, planned, idempotency_key)
        except Unavailable:
            if live:
                self._journal.abandon(live)
            raise
        if earlier:
            return self.log(earlier)
        assert live
        self._journal.keep(live)
        self._poll_now.set()
        live.producer.start(lambda cause: self._end(live, cause))
        if planned.beside:
            gevent.spawn(planned.beside)
        self.prices.prepare()
        return live.producer.log

    @property
    def crowded(self) -> bool:
        return len(self._journal.live) >= CROWD

    def running(self) -> list[Tab]:
        """Of the replies that this process produces."""
        return [live.tab for live in self._journal.live.values()]

    def find(self, owner_id: str, reply_id: str) -> Reply:
        with self._database.read() as connection:
            return replies.get(connection, owner_id, reply_id)

    def log(self, reply: Reply) -> Log:
        if live := self._journal.live.get(reply.id):
            return live.producer.log
        self._poll_now.set()
        return self._mirrors.get(reply.id)

    def read(self, reply: Reply) -> Json:
        """The reply as the HTTP API shows it, at any time."""
        live = self._journal.live.get(reply.id)
        if live and live.ending:
            return present(reply._replace(status=live.ending.status), live.ending.outcome)
        if reply.status == "streaming":
            transcript = live.producer.transcript if live else Transcript.of(self.log(reply).entries())
            return present(reply, transcript.contents())
        with self._database.read() as connection:
            return present(reply, replies.outcome_of(connection, reply.id))

    def signal(self, reply: Reply, signal: Json) -> None:
        if live := self._journal.live.get(reply.id):
            self._deliver(live, signal)
        else:
            with self._database.write() as connection:
                leases.send_signal(connection, reply.id, signal)

    def drain(self, hurry: Event) -> None:
        """Gives running replies their time to finish, then saves the rest as interrupted."""
        deadline = time.monotonic() + self._settings.shutdown_seconds
        while self._journal.live and time.monotonic() < deadline and not hurry.wait(0.02):
            for live in self._journal.live.values():
                if live.producer.awaits_user():  # Whose answer could no longer reach this process.
                    live.producer.halt(ending.SHUT_DOWN)
        remaining = list(self._journal.live.values())
        for live in remaining:
            live.producer.halt(ending.SHUT_DOWN)
        gevent.wait([live.settled for live in remaining], timeout=SAVE_PATIENCE_SECONDS)

    def _open(self, connection: sa.Connection, plan: Plan, idempotency_key: str | None) -> Live:
        opening = {"reply_id": plan.reply.id, "conversation_id": plan.reply.conversation_id, **plan.opening}
        producer = Producer(opening, plan.policy, self._pace, self._settings.stall_seconds)
        live = Live(plan.reply.id, producer, plan.meter.tab)
        replies.add(connection, plan.reply, plan.request, idempotency_key)
        if self._journal.carried >= self._settings.max_replies:
            raise Refusal(f"Rillet is carrying its limit of {self._settings.max_replies} replies. Try again soon.", 429)
        self._journal.open(connection, live)
        plan.meter.open(connection)
        if plan.also:
            plan.also(connection)
        return live

    def _end(self, live: Live, cause: Cause) -> None:
        """Followers hear the ending once it is stored, so that there is never a second one."""
        producer = live.producer
        end = Ending.of(live.tab, cause, producer.log, producer.transcript, producer.elapsed_ms, self.prices)
        if live.settled.is_set():
            return
        self._journal.close(live, end)
        if not live.settled.wait(SAVE_PATIENCE_SECONDS):
            producer.log.end(end.frame(saved=False))

    def _lost(self, live: Live) -> None:
        """Another process ended this reply, so its followers wait for that ending."""
        live.producer.halt(ending.ORPHANED)
        self._mirrors.adopt(live.reply_id, live.producer.log)

    def _deliver(self, live: Live, signal: Json) -> None:
        match signal["type"]:
            case "stop":
                live.producer.halt(ending.STOPPED)
            case "decision":
                live.producer.decisions.put(signal)
            case "watch":
                self._journal.watch(live)

    def _wait_to_poll(self) -> None:
        self._poll_now.clear()
        if self._mirrors.streaming():
            gevent.sleep(FOLLOW_POLL_SECONDS)
        elif self._journal.live:
            gevent.sleep(SIGNAL_POLL_SECONDS)
        else:
            self._poll_now.wait()

    def _poll(self) -> None:
        """Brings in other processes' events and signals."""
        with self._database.read() as connection:
            signals = leases.signals_for(connection, self._journal.holder_id)
        for _, reply_id, signal in signals:
            if live := self._journal.live.get(reply_id):
                self._deliver(live, signal)
        if signals:
            with self._database.write() as connection:
                leases.forget_signals(connection, [signal.id for signal in signals])
        self._mirrors.poll()

    def _count_silence(self) -> None:
        for live in list(self._journal.live.values()):
            live.producer.second_passed()

"""Ends the replies of processes that died.

No clock decides it. A lease lapses when this process, awake and able to write, has seen the holder's beat stand
still for a whole lease, so neither a machine's sleep nor a database outage ends a live reply.
"""

import gevent

from webapp.replies.ending import ORPHANED, Ending, save
from webapp.replies.log import Log
from webapp.replies.mirrors import catch_up
from webapp.replies.transcript import Transcript
from webapp.store import budgets, leases
from webapp.store.database import Database
from webapp.usage.prices import Prices


class Reaper:
    def __init__(self, database: Database, prices: Prices, lease_seconds: int) -> None:
        self._database, self._prices, self._lease_seconds = database, prices, lease_seconds
        self._still_seconds: dict[tuple[str, int], int] = {}  # By holder and beat.

    def second_passed(self, own_holder_id: str | None) -> None:
        before, self._still_seconds = self._still_seconds, {}  # Any failure below starts the count again.
        with self._database.read() as connection:
            beats = leases.beats(connection)
        beats.pop(own_holder_id or "", None)
        counts = {sighting: before.get(sighting, -1) + 1 for sighting in beats.items()}
        for (holder_id, beat), seconds in counts.items():
            if seconds:
                with self._database.write() as connection:
                    if leases.doubt(connection, holder_id, beat) and seconds >= self._lease_seconds:
                        leases.dismiss(connection, holder_id)
        self._still_seconds = counts
        with self._database.read() as connection:
            orphans = leases.orphans(connection)
        for reply_id in orphans:
            self._end(reply_id)
            gevent.sleep()

    def _end(self, reply_id: str) -> None:
        log = Log()
        with self._database.read() as connection:
            tab = budgets.tab_of(connection, reply_id)
            catch_up(connection, reply_id, log)
        if log.ending is not None or tab is None:
            return
        ending = Ending.of(tab, ORPHANED, log, Transcript.of(log.entries()), log.times[-1], self._prices)
        with self._database.write() as connection:
            if not leases.lock(connection, reply_id):
                return
            save(connection, [ending])
        ending.report()

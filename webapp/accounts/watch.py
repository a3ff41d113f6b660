"""Ends open streams whose reader may no longer read them, wherever that was decided.

It asks the database about all of them at once, on a timer, so that a delta costs nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

import sqlalchemy as sa

from webapp import background
from webapp.store.database import Database

CHECK_SECONDS = 0.5

Check = Callable[[sa.Connection, Collection[str]], Collection[str]]
Cut = Callable[[], None]


class Ticket(NamedTuple):
    """What a request was let in on. Of several subjects, `check` returns those that still hold."""

    check: Check
    subject: str


class Watch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._streams: dict[Cut, Ticket] = {}
        background.every(CHECK_SECONDS, self._cut_lapsed)

    def add(self, cut: Cut, ticket: Ticket) -> None:
        self._streams[cut] = ticket

    def remove(self, cut: Cut) -> None:
        self._streams.pop(cut, None)

    def _cut_lapsed(self) -> None:
        if not (streams := list(self._streams.items())):
            return
        subjects: defaultdict[Check, set[str]] = defaultdict(set)
        for _, ticket in streams:
            subjects[ticket.check].add(ticket.subject)
        with self._database.read() as connection:
            holding = {check: set(check(connection, asked)) for check, asked in subjects.items()}
        for cut, ticket in streams:
            # One that ended during the query has left its connection to another request.
            if ticket.subject not in holding[ticket.check] and cut in self._streams:
                self.remove(cut)
                cut()

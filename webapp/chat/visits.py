"""The public demo: how much a visitor may do, and forgetting it afterwards."""

import time

from webapp.accounts import limits
from webapp.accounts.tokens import digest
from webapp.chat import deletion, preferences
from webapp.errors import Refusal
from webapp.store import running, visitors
from webapp.store.database import Database

MAX_BODY_BYTES = 32_000
MOST_RUNNING = 4
HOUR = 3600
CHANGES_BY_VISITOR, CHANGES_FROM_ADDRESS, CHANGES_BY_ALL = 100, 300, 5000  # In an hour.
FORGOTTEN_AT_ONCE = 50


def visitor_id(token: str) -> str:
    return f"visitor-{digest(token)[:32]}"


def admit_change(database: Database, visitor: str, address: str, visit_seconds: int, *, asks: bool) -> None:
    """`asks` says that the change starts a reply."""
    allowance = {
        "visit": CHANGES_BY_ALL,
        f"visit:{address}": CHANGES_FROM_ADDRESS,
        f"visit:{visitor}": CHANGES_BY_VISITOR,
    }
    with database.write() as connection:
        limits.count(connection, allowance, HOUR, "The public demo has reached its limit for now.")
        if asks and len(running.ids(connection, visitor)) >= MOST_RUNNING:
            raise Refusal(f"The public demo runs {MOST_RUNNING} of your replies at a time. Stop one.", 429)
        visitors.add(connection, visitor, time.time() + visit_seconds)


def forget_expired(database: Database) -> None:
    with database.read() as connection:
        expired = visitors.expired(connection, FORGOTTEN_AT_ONCE)
    for visitor in expired:
        with database.write() as connection:
            if running.ids(connection, visitor):  # Their endings are still to be written, so next time.
                running.stop_all(connection, visitor)
            else:
                visitors.forget(connection, visitor)
                preferences.save(connection, visitor, {})
                deletion.owe_purge(connection)

"""How often something may be done, counted over all processes."""

import math
from collections.abc import Mapping

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.store import tallies
from webapp.store.database import Database


def count(connection: sa.Connection, limits: Mapping[str, int], seconds: int, complaint: str) -> None:
    """Adds one for each subject. A refusal undoes the transaction, so it uses up none of the other limits."""
    for subject, most in limits.items():
        tally = tallies.add(connection, subject, 1, seconds)
        if tally.amount > most:
            minutes = math.ceil(tally.seconds_left / 60)
            wait = "a minute" if minutes == 1 else f"{minutes} minutes"
            raise Refusal(f"{complaint} Try again in {wait}.", 429, {"Retry-After": str(tally.seconds_left)})


def uncount(connection: sa.Connection, limits: Mapping[str, int], seconds: int) -> None:
    for subject in limits:
        if tallies.add(connection, subject, -1, seconds).amount <= 0:
            tallies.clear(connection, subject)


def forget_expired(database: Database) -> None:
    with database.write() as connection:
        tallies.forget_expired(connection)

"""Counts that all processes share. Each starts again when its window of time has passed."""

import math
import time
from typing import NamedTuple

import sqlalchemy as sa

from webapp.store.columns import metadata

tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("amount", sa.BigInteger, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

# As text, since SQLAlchemy has no upsert that serves both databases.
_ADD = sa.text(
    """INSERT INTO tallies (subject, amount, expires_at) VALUES (:subject, :amount, :end)
    ON CONFLICT (subject) DO UPDATE SET
        amount = CASE WHEN tallies.expires_at > :now THEN tallies.amount ELSE 0 END + excluded.amount,
        expires_at = CASE WHEN tallies.expires_at > :now THEN tallies.expires_at ELSE excluded.expires_at END
    RETURNING amount, expires_at"""
)


class Tally(NamedTuple):
    amount: int
    expires_at: float

    @property
    def seconds_left(self) -> int:
        return max(1, math.ceil(self.expires_at - time.time()))


def add(connection: sa.Connection, subject: str, amount: int, seconds: float) -> Tally:
    now = time.time()
    values = {"subject": subject, "amount": amount, "now": now, "end": now + seconds}
    return Tally(*connection.execute(_ADD, values).one())


def clear(connection: sa.Connection, subject: str) -> None:
    connection.execute(tallies.delete().where(tallies.c.subject == subject))


def forget_expired(connection: sa.Connection) -> None:
    connection.execute(tallies.delete().where(tallies.c.expires_at < time.time()))

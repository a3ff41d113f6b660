"""Counts that all processes share, each over a window of time."""

import sqlalchemy as sa

from webapp.store.columns import metadata

tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("amount", sa.BigInteger, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

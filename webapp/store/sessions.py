"""Signed-in browsers. A session's id is the hash of the token in its cookie."""

import sqlalchemy as sa

from webapp.store.columns import metadata, part_of

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    part_of("member_id", "members.id", nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

"""Links that work once. A link's id is the hash of its token."""

import sqlalchemy as sa

from webapp.store.columns import metadata, part_of

links = sa.Table(
    "links",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    part_of("member_id", "members.id"),  # Whose password it resets.
    part_of("issuer_id", "members.id"),  # None when it came from the command line.
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

"""The public demo's visitors who have stored something."""

import sqlalchemy as sa

from webapp.store.columns import metadata

visitors = sa.Table(
    "visitors",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("expires_at", sa.Double, nullable=False),
)

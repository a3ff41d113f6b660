"""Members, their sessions and links, attempts at passwords, and the public demo's visitors."""

import sqlalchemy as sa
from alembic import op

from webapp.store.columns import flag, part_of

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "members",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("folded_name", sa.Text, nullable=False),
        sa.Column("password_hash", sa.Text, nullable=False),
        flag("admin"),
        flag("disabled"),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Index("members_by_name", "folded_name", unique=True),
    )
    op.create_table(
        "sessions",
        sa.Column("id", sa.Text, primary_key=True),
        part_of("member_id", "members.id", nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "links",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        part_of("member_id", "members.id"),
        part_of("issuer_id", "members.id"),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "tallies",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("amount", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "visitors",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.Double, nullable=False),
    )

"""Conversations, their turns, and replies with their logs."""

import sqlalchemy as sa
from alembic import op

from webapp.store.columns import part_of

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table("config", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False))
    op.create_table(
        "conversations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("leaf_id", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.Index("conversations_by_recency", "owner_id", "updated_at", "id"),
    )
    op.create_table(
        "turns",
        sa.Column("id", sa.Text, primary_key=True),
        part_of("conversation_id", "conversations.id", nullable=False),
        sa.Column("parent_id", sa.Text),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("content", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Index("turns_by_conversation", "conversation_id", "created_at"),
    )
    op.create_table(
        "replies",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, nullable=False),
        part_of("conversation_id", "conversations.id"),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("cost", sa.Double),
        sa.Column("request", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("log", sa.LargeBinary),
        sa.Index("replies_by_conversation", "conversation_id", "created_at"),
        sa.Index("replies_by_idempotency_key", "owner_id", "idempotency_key", unique=True),
    )
    op.create_table(
        "holders",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("beat", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("doubts", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.create_table(
        "leases",
        part_of("reply_id", "replies.id", primary_key=True),
        sa.Column("holder_id", sa.Text, sa.ForeignKey("holders.id", ondelete="SET NULL")),
        sa.Index("leases_by_holder", "holder_id"),
    )
    op.create_table(
        "chunks",
        part_of("reply_id", "leases.reply_id", nullable=False),
        sa.Column("last_event", sa.Integer, nullable=False),
        sa.Column("events", sa.LargeBinary, nullable=False),
        sa.Index("chunks_by_reply", "reply_id", "last_event"),
    )
    op.create_table(
        "signals",
        sa.Column("id", sa.Text, primary_key=True),
        part_of("reply_id", "leases.reply_id", nullable=False),
        sa.Column("signal", sa.Text, nullable=False),
    )

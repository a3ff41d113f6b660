"""The tables of conversations and replies. Times are Unix seconds."""

import sqlalchemy as sa

from webapp.store.columns import JsonText, metadata, part_of

config = sa.Table(
    "config",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", JsonText, nullable=False),
)

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner_id", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("settings", JsonText, nullable=False),
    sa.Column("leaf_id", sa.Text),  # The last turn of the chosen branch.
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False),
    sa.Index("conversations_by_recency", "owner_id", "updated_at", "id"),
)

# A tree. An assistant turn has no content of its own: it shares its id with its reply.
turns = sa.Table(
    "turns",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    part_of("conversation_id", "conversations.id", nullable=False),
    sa.Column("parent_id", sa.Text),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("content", JsonText),  # {"text": …, "files": [file ids]}
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Index("turns_by_conversation", "conversation_id", "created_at"),
)

replies = sa.Table(
    "replies",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner_id", sa.Text, nullable=False),
    part_of("conversation_id", "conversations.id"),
    sa.Column("idempotency_key", sa.Text),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("cost", sa.Double),
    sa.Column("request", JsonText),  # Its parameters. The history is rebuilt from the turns.
    sa.Column("outcome", JsonText),  # The ended log, folded.
    sa.Column("log", sa.LargeBinary),  # The ended log, compressed.
    sa.Index("replies_by_conversation", "conversation_id", "created_at"),
    sa.Index("replies_by_idempotency_key", "owner_id", "idempotency_key", unique=True),
)

# A process that produces replies. It holds their leases for as long as its beat moves.
holders = sa.Table(
    "holders",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beat", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("doubts", sa.BigInteger, nullable=False, server_default="0"),
)

# One row for each streaming reply. The tables below go when it does.
leases = sa.Table(
    "leases",
    metadata,
    part_of("reply_id", "replies.id", primary_key=True),
    sa.Column("holder_id", sa.Text, sa.ForeignKey("holders.id", ondelete="SET NULL")),
    sa.Index("leases_by_holder", "holder_id"),
)

# A streaming log, one row for each group commit.
chunks = sa.Table(
    "chunks",
    metadata,
    part_of("reply_id", "leases.reply_id", nullable=False),
    sa.Column("last_event", sa.Integer, nullable=False),
    sa.Column("events", sa.LargeBinary, nullable=False),
    sa.Index("chunks_by_reply", "reply_id", "last_event"),
)

# What other processes have to tell a producer.
signals = sa.Table(
    "signals",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    part_of("reply_id", "leases.reply_id", nullable=False),
    sa.Column("signal", JsonText, nullable=False),
)

"""App keys, the gateway's recent calls, the ledger and budgets."""

import sqlalchemy as sa
from alembic import op

from webapp.store.columns import part_of

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "app_keys",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("hint", sa.Text, nullable=False),
        sa.Column("models", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.Column("rate", sa.Integer),
        sa.Column("budget", sa.Double),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("revoked_at", sa.Double),
        sa.Column("rested_at", sa.Double, nullable=False, server_default="0"),
        sa.Index("app_keys_by_digest", "digest", unique=True),
    )
    op.create_table(
        "calls",
        part_of("reply_id", "replies.id", primary_key=True),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
    )
    op.create_table(
        "tabs",
        part_of("reply_id", "leases.reply_id", primary_key=True),
        sa.Column("owner_id", sa.Text, nullable=False),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("scripted", sa.Boolean, nullable=False),
        sa.Column("prompt_tokens", sa.Integer, nullable=False),
        sa.Column("reserved", sa.Double, nullable=False),
    )
    op.execute(  # For replies that a crash left streaming.
        "INSERT INTO tabs SELECT id, owner_id, '', '', FALSE, 0, 0 FROM replies JOIN leases ON reply_id = id"
    )
    counts = ["requests", "input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens"]
    counts += ["web_searches", "estimated", "unpriced"]
    op.create_table(
        "ledger",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("owner_id", "day", "key_id", "model")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in counts),
        sa.Column("cost", sa.Double, nullable=False),
        sa.Index("ledger_by_day", "day"),
    )
    op.create_table(
        "budgets",
        sa.Column("owner_id", sa.Text, primary_key=True),
        sa.Column("dollars", sa.Double, nullable=False),
    )

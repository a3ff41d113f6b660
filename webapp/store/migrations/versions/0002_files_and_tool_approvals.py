"""Attached files, the turns that use them, and the tools that are always allowed."""

import sqlalchemy as sa
from alembic import op

from webapp.store.columns import part_of

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "files",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("media_type", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("kept_until", sa.Double, nullable=False),
    )
    op.create_table(
        "file_data",
        part_of("file_id", "files.id", primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "turn_files",
        part_of("turn_id", "turns.id", primary_key=True),
        sa.Column("file_id", sa.Text, sa.ForeignKey("files.id"), primary_key=True),
        sa.Index("turn_files_by_file", "file_id"),
    )
    op.create_table(
        "tool_approvals",
        sa.Column("owner_id", sa.Text, primary_key=True),
        sa.Column("tool", sa.Text, primary_key=True),
    )

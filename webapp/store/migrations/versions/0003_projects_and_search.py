"""Projects; pinned, archived and deleted conversations; and the search index."""

import sqlalchemy as sa
from alembic import op

from webapp.store import fulltext
from webapp.store.columns import flag, only, part_of

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_projects()
    _organise_conversations()
    _add_search()


def _add_projects() -> None:
    op.create_table(
        "projects",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("instructions", sa.Text, nullable=False),
    )
    op.create_table(
        "project_files",
        part_of("project_id", "projects.id", primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("file_id", sa.Text, sa.ForeignKey("files.id"), nullable=False),
        sa.Index("project_files_by_file", "file_id"),
    )
    # In place, since batch mode would drop the table on SQLite, and the turns would go with it.
    op.execute("ALTER TABLE conversations ADD project_id TEXT REFERENCES projects (id) ON DELETE SET NULL")


def _organise_conversations() -> None:
    for column in (flag("pinned"), flag("archived"), sa.Column("deleted_at", sa.Double)):
        op.add_column("conversations", column)
    order = ["archived", "pinned", "updated_at", "id"]
    op.drop_index("conversations_by_recency")
    op.create_index("conversations_by_owner", "conversations", ["owner_id", *order])
    op.create_index(
        "conversations_by_project", "conversations", ["project_id", *order], **only("project_id IS NOT NULL")
    )
    op.create_index("conversations_to_erase", "conversations", ["deleted_at"], **only("deleted_at IS NOT NULL"))


def _add_search() -> None:
    for table in ("conversations", "turns"):
        op.add_column(table, flag("searchable"))
        op.create_index(f"{table}_to_index", table, ["id"], **only("NOT searchable"))
    op.create_table(
        "search_entries",
        sa.Column("id", sa.Integer, primary_key=True),
        part_of("conversation_id", "conversations.id", nullable=False),
        sa.Column("turn_id", sa.Text),
        sa.Index("search_entries_by_conversation", "conversation_id", "turn_id"),
    )
    fulltext.index_of(op.get_bind()).create(op.get_bind())

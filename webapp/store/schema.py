"""The tables that several modules query; any other stands beside its queries. Times are Unix seconds."""

import sqlalchemy as sa

from webapp.store.columns import JsonText, flag, metadata, only, part_of

config = sa.Table(
    "config",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", JsonText, nullable=False),
)

projects = sa.Table(
    "projects",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner_id", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("instructions", JsonText, nullable=False),
)

project_files = sa.Table(
    "project_files",
    metadata,
    part_of("project_id", "projects.id", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("file_id", sa.Text, sa.ForeignKey("files.id"), nullable=False),
    sa.Index("project_files_by_file", "file_id"),
)

LIST_ORDER = ("archived", "pinned", "updated_at", "id")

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
    flag("pinned"),
    flag("archived"),
    sa.Column("project_id", sa.Text, sa.ForeignKey("projects.id", ondelete="SET NULL")),
    sa.Column("deleted_at", sa.Double),  # It is hidden from then, and erased soon after.
    flag("searchable"),  # Search knows its present title.
    sa.Index("conversations_by_owner", "owner_id", *LIST_ORDER),
    sa.Index("conversations_by_recency", "owner_id", "updated_at", "id"),
    sa.Index("conversations_by_project", "project_id", *LIST_ORDER, **only("project_id IS NOT NULL")),
    sa.Index("conversations_to_erase", "deleted_at", **only("deleted_at IS NOT NULL")),
    sa.Index("conversations_to_index", "id", **only("NOT searchable")),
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
    flag("searchable"),
    sa.Column("line_id", sa.Text, nullable=False),  # The first turn of its line. See `store.lines`.
    sa.Column("depth", sa.Integer, nullable=False),  # How many turns lead to it.
    sa.Index("turns_by_conversation", "conversation_id", "depth", "created_at", "id", "parent_id"),
    sa.Index("turns_by_line", "line_id", "depth"),
    sa.Index("turns_starting_lines", "conversation_id", "depth", **only("id = line_id")),
    sa.Index("turns_to_index", "id", **only("NOT searchable")),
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
    sa.Index("replies_by_conversation", "conversation_id", "created_at", "cost"),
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
    flag("asking"),  # Its reply waits for a tool to be approved.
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

# One row for each title and turn that search knows. `store.fulltext` keeps its words under the same id.
search_entries = sa.Table(
    "search_entries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    part_of("conversation_id", "conversations.id", nullable=False),
    sa.Column("turn_id", sa.Text),  # None for the title.
    sa.Index("search_entries_by_conversation", "conversation_id", "id", "turn_id"),
)

"""Search and erasing that cost the same in any store: titles indexed apart, and SQLite's index in parts."""

import sqlalchemy as sa
from alembic import op

from webapp.store.columns import flag
from webapp.store.fulltext import sqlite

revision = "0006"
down_revision = "0005"

PAGE_ROWS = 256


def upgrade() -> None:
    op.create_index("conversations_by_recency", "conversations", ["owner_id", "updated_at", "id"])
    op.drop_index("turns_by_conversation")
    op.create_index("turns_by_conversation", "turns", ["conversation_id", "created_at", "id", "parent_id"])

    op.execute("DELETE FROM search_entries WHERE turn_id IS NULL")
    op.execute("UPDATE conversations SET searchable = FALSE")  # The server indexes the titles again.
    if op.get_bind().dialect.name == "sqlite":
        _move_into_parts(op.get_bind())
    else:
        _mark_split_entries()


def _mark_split_entries() -> None:
    op.execute("DELETE FROM search_words WHERE NOT EXISTS (SELECT FROM search_entries WHERE id = entry_id)")
    op.add_column("search_words", flag("split"))
    op.execute(
        "UPDATE search_words SET split = TRUE"
        " WHERE entry_id IN (SELECT entry_id FROM search_words GROUP BY entry_id HAVING count(*) > 1)"
    )
    op.execute("CREATE INDEX search_words_of_split_entries ON search_words USING gin (lexemes) WHERE split")
    op.execute("ANALYZE search_words (split)")


def _move_into_parts(connection: sa.Connection) -> None:
    op.create_table(
        "search_parts",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("removals", sa.Integer, nullable=False),
    )
    following = sa.text(
        "SELECT id, (SELECT words FROM search_words WHERE rowid = id) AS words FROM search_entries"
        " WHERE id > :last ORDER BY id LIMIT :rows"
    )
    last = 0
    while rows := connection.execute(following, {"last": last, "rows": PAGE_ROWS}).all():
        sqlite.add(connection, {row.id: row.words for row in rows})
        last = rows[-1].id
    op.drop_table("search_words")

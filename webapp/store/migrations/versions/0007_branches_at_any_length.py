"""Each turn's place in its tree, indexes that spare reading a long conversation, and more about tool approvals."""

import sqlalchemy as sa
from alembic import op

from webapp.store.columns import flag, only

revision = "0007"
down_revision = "0006"

PLACE_TURNS = """
WITH RECURSIVE placed (id, line_id, depth) AS (
    SELECT id, id, 0 FROM turns WHERE parent_id IS NULL
    UNION ALL
    SELECT
        child.id,
        CASE WHEN child.id = (SELECT min(id) FROM turns WHERE parent_id = placed.id) THEN placed.line_id
        ELSE child.id END,
        placed.depth + 1
    FROM placed JOIN turns AS child ON child.parent_id = placed.id
)
UPDATE turns SET line_id = placed.line_id, depth = placed.depth FROM placed WHERE placed.id = turns.id
"""


def upgrade() -> None:
    op.add_column("leases", flag("asking"))
    op.add_column("tool_approvals", sa.Column("server", sa.Text))
    _place_turns()
    op.drop_index("replies_by_conversation")
    op.create_index("replies_by_conversation", "replies", ["conversation_id", "created_at", "cost"])
    op.drop_index("search_entries_by_conversation")
    op.create_index("search_entries_by_conversation", "search_entries", ["conversation_id", "id", "turn_id"])
    if op.get_bind().dialect.name == "sqlite":
        for number in op.get_bind().scalars(sa.text("SELECT number FROM search_parts")).all():
            op.execute(f"INSERT INTO search_words_{number} (search_words_{number}) VALUES ('optimize')")


def _place_turns() -> None:
    op.add_column("turns", sa.Column("line_id", sa.Text, nullable=False, server_default=""))
    op.add_column("turns", sa.Column("depth", sa.Integer, nullable=False, server_default="0"))
    op.drop_index("turns_by_conversation")
    op.create_index("turns_by_parent", "turns", ["parent_id", "id"])
    op.execute(PLACE_TURNS)
    op.drop_index("turns_by_parent")
    op.create_index("turns_by_conversation", "turns", ["conversation_id", "depth", "created_at", "id", "parent_id"])
    op.create_index("turns_by_line", "turns", ["line_id", "depth"])
    op.create_index("turns_starting_lines", "turns", ["conversation_id", "depth"], **only("id = line_id"))

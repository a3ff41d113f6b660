"""The replies that have not ended, in any process."""

from collections.abc import Sequence

import sqlalchemy as sa

from webapp.store import leases, schema
from webapp.store.lists import one_of

_lease, _reply = schema.leases.c, schema.replies.c
# Not joins, for which a database may go through every reply that the owner or the conversation has.
_owner_id, _conversation_id = (
    sa.select(column).where(_reply.id == _lease.reply_id).scalar_subquery()
    for column in (_reply.owner_id, _reply.conversation_id)
)
# NOT IN would hold of nothing if a reply without a conversation were among them.
CONVERSATIONS = sa.select(sa.func.coalesce(_conversation_id, "")).select_from(schema.leases)
_WITH_CONVERSATION = sa.select(_lease.reply_id, _conversation_id.label("conversation_id"), _lease.asking)


def ids(connection: sa.Connection, owner_id: str) -> Sequence[str]:
    return connection.scalars(sa.select(_lease.reply_id).where(_owner_id == owner_id)).all()


def in_conversations(connection: sa.Connection, conversation_ids: list[str]) -> Sequence[sa.Row[str, str, bool]]:
    """Each one's `reply_id`, `conversation_id` and `asking`. Those that ask for an approval come last."""
    query = _WITH_CONVERSATION.where(one_of(_conversation_id, conversation_ids))
    return connection.execute(query.order_by(_lease.asking)).all()


def stop_all(connection: sa.Connection, owner_id: str) -> None:
    for reply_id in ids(connection, owner_id):
        leases.send_signal(connection, reply_id, {"type": "stop"})

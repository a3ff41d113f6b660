"""Who the members are."""

import sqlalchemy as sa

from webapp.store import members

LOCAL_OWNER = "local"  # Owns everything while there is no account, and is the first account's id.


def is_active(connection: sa.Connection, owner_id: str) -> bool:
    member = members.find(connection, owner_id)
    return not member.disabled if member else owner_id == LOCAL_OWNER

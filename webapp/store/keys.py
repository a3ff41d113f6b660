"""App keys. A revoked key keeps its row, so that the ledger can still name it."""

import time
from typing import NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.store.columns import JsonText, metadata
from webapp.store.lists import one_of

app_keys = sa.Table(
    "app_keys",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner_id", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("hint", sa.Text, nullable=False),  # The secret's last characters, to tell keys apart.
    sa.Column("models", JsonText, nullable=False),
    sa.Column("expires_at", sa.Double),
    sa.Column("rate", sa.Integer),
    sa.Column("budget", sa.Double),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("revoked_at", sa.Double),
    sa.Column("rested_at", sa.Double, nullable=False, server_default="0"),  # Its rate is then all unused.
    sa.Index("app_keys_by_digest", "digest", unique=True),
)


class Key(NamedTuple):
    id: str
    owner_id: str
    name: str
    hint: str
    models: list[str]  # Empty allows all.
    expires_at: float | None = None
    rate: int | None = None  # Requests a minute.
    budget: float | None = None  # Dollars a month.
    created_at: float = 0
    revoked_at: float | None = None


_this_key = app_keys.c.id == sa.bindparam("key")
_ALL = sa.select(*app_keys.c[Key._fields])
_BY_DIGEST = _ALL.where(app_keys.c.digest == sa.bindparam("digest"))
_LOCK = sa.select(app_keys.c.rested_at).where(_this_key).with_for_update()
_UPDATE = app_keys.update().where(_this_key)


def add(connection: sa.Connection, key: Key, digest: str) -> None:
    connection.execute(app_keys.insert(), key._asdict() | {"digest": digest})


def by_digest(connection: sa.Connection, digest: str) -> Key | None:
    row = connection.execute(_BY_DIGEST, {"digest": digest}).first()
    return Key(*row) if row else None


def with_ids(connection: sa.Connection, key_ids: set[str]) -> list[Key]:
    return [Key(*row) for row in connection.execute(_ALL.where(one_of(app_keys.c.id, key_ids)))]


def ever_made(connection: sa.Connection) -> list[Key]:
    return [Key(*row) for row in connection.execute(_ALL)]


def unrevoked(connection: sa.Connection, owner_id: str | None) -> list[Key]:
    """Newest first. Without an owner, everyone's."""
    query = _ALL.where(app_keys.c.revoked_at.is_(None)).order_by(app_keys.c.id.desc())
    if owner_id:
        query = query.where(app_keys.c.owner_id == owner_id)
    return [Key(*row) for row in connection.execute(query)]


def revoke(connection: sa.Connection, owner_id: str, key_id: str) -> None:
    owned = _UPDATE.where(app_keys.c.owner_id == owner_id)
    if not connection.execute(owned, {"key": key_id, "revoked_at": time.time()}).rowcount:
        raise Refusal("There is no such key.", 404)


def lock(connection: sa.Connection, key_id: str) -> float:
    """Makes the key's other requests wait for this transaction. Gives its `rested_at`."""
    rested_at: float = connection.scalars(_LOCK, {"key": key_id}).one()
    return rested_at


def set_rested_at(connection: sa.Connection, key_id: str, rested_at: float) -> None:
    connection.execute(_UPDATE, {"key": key_id, "rested_at": rested_at})

"""Links that work once. A link's id is the hash of its token."""

import time
from typing import Literal, NamedTuple

import sqlalchemy as sa

from webapp.store.columns import metadata, part_of

links = sa.Table(
    "links",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    part_of("member_id", "members.id"),  # Whose password it resets.
    part_of("issuer_id", "members.id"),  # None when the server printed it.
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

Kind = Literal["setup", "invitation", "reset"]


class Link(NamedTuple):
    id: str
    kind: Kind
    member_id: str | None
    issuer_id: str | None
    note: str
    expires_at: float


def add(connection: sa.Connection, link: Link) -> None:
    connection.execute(links.delete().where(links.c.expires_at < time.time()))
    connection.execute(links.insert(), link._asdict())


def matching(connection: sa.Connection, **values: str) -> list[Link]:
    """Those that have not expired, oldest first."""
    query = sa.select(links).filter_by(**values).where(links.c.expires_at > time.time())
    return [Link(*row) for row in connection.execute(query.order_by(links.c.expires_at))]


def remove(connection: sa.Connection, **values: str) -> bool:
    return connection.execute(links.delete().filter_by(**values)).rowcount > 0

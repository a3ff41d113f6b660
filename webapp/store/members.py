"""Members. A member's id is the `owner_id` of all that they have."""

from typing import NamedTuple

import sqlalchemy as sa

from webapp.store.columns import flag, metadata

members = sa.Table(
    "members",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("folded_name", sa.Text, nullable=False),  # The same however the name is typed.
    sa.Column("password_hash", sa.Text, nullable=False),
    flag("admin"),
    flag("disabled"),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Index("members_by_name", "folded_name", unique=True),
)


class Member(NamedTuple):
    id: str
    name: str
    admin: bool
    disabled: bool
    created_at: float


ALL = sa.select(*members.c[Member._fields])
_FIND = ALL.where(members.c.id == sa.bindparam("member"))
_ANY = sa.select(members.c.id).limit(1)


def exist(connection: sa.Connection) -> bool:
    return connection.scalar(_ANY) is not None


def find(connection: sa.Connection, member_id: str) -> Member | None:
    row = connection.execute(_FIND, {"member": member_id}).first()
    return Member(*row) if row else None


def named(connection: sa.Connection, folded_name: str) -> Member | None:
    row = connection.execute(ALL.where(members.c.folded_name == folded_name)).first()
    return Member(*row) if row else None


def everyone(connection: sa.Connection) -> list[Member]:
    """Oldest first."""
    return [Member(*row) for row in connection.execute(ALL.order_by(members.c.created_at, members.c.id))]


def password_hash(connection: sa.Connection, member_id: str) -> str:
    found: str = connection.scalars(sa.select(members.c.password_hash).where(members.c.id == member_id)).one()
    return found


def add(connection: sa.Connection, member: Member, folded_name: str, password_hash: str) -> None:
    secret = {"folded_name": folded_name, "password_hash": password_hash}
    connection.execute(members.insert(), member._asdict() | secret)


def update(connection: sa.Connection, member_id: str, **changes: object) -> None:
    connection.execute(members.update().where(members.c.id == member_id), changes)

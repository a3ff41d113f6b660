"""Signed-in browsers. A session's id is the hash of the token in its cookie."""

import time
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from webapp.store.columns import metadata, part_of
from webapp.store.lists import one_of
from webapp.store.members import ALL, Member

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    part_of("member_id", "members.id", nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)


class Session(NamedTuple):
    id: str
    member: Member
    expires_at: float


_FIND = ALL.add_columns(sessions.c.expires_at).join(sessions).where(sessions.c.id == sa.bindparam("session"))


def find(connection: sa.Connection, session_id: str) -> Session | None:
    row = connection.execute(_FIND, {"session": session_id}).first()
    return Session(session_id, Member(*row[:-1]), row[-1]) if row and row[-1] > time.time() else None


def still_open(connection: sa.Connection, session_ids: Collection[str]) -> Collection[str]:
    query = sa.select(sessions.c.id).where(one_of(sessions.c.id, session_ids))
    return connection.scalars(query.where(sessions.c.expires_at > time.time())).all()


def add(connection: sa.Connection, session_id: str, member_id: str, expires_at: float) -> None:
    connection.execute(sessions.delete().where(sessions.c.expires_at < time.time()))
    connection.execute(sessions.insert(), {"id": session_id, "member_id": member_id, "expires_at": expires_at})


def extend(connection: sa.Connection, session_id: str, expires_at: float) -> None:
    connection.execute(sessions.update().where(sessions.c.id == session_id), {"expires_at": expires_at})


def end(connection: sa.Connection, session_id: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.id == session_id))


def end_all(connection: sa.Connection, member_id: str, but: str = "") -> None:
    connection.execute(sessions.delete().where(sessions.c.member_id == member_id, sessions.c.id != but))

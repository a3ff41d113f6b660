"""Who the members are, and what an administrator can change about them."""

import contextlib
import time
from collections.abc import Collection, Iterator

import msgspec
import sqlalchemy as sa
from msgspec import UNSET, UnsetType

from webapp.accounts.names import folded, required_line
from webapp.errors import Refusal
from webapp.store import links, members, running, sessions
from webapp.store.columns import new_id
from webapp.store.database import Database
from webapp.store.locks import exclusively
from webapp.store.members import Member

LOCAL_OWNER = "local"  # Owns everything while there is no account, and is the first account's id.


class Changes(msgspec.Struct, forbid_unknown_fields=True):
    admin: bool | UnsetType = UNSET
    disabled: bool | UnsetType = UNSET


@contextlib.contextmanager
def changing(database: Database) -> Iterator[sa.Connection]:
    """Changes to accounts take turns, so that what one has checked still holds when it writes."""
    with database.write() as connection:
        exclusively(connection, "accounts")
        yield connection


def is_active(connection: sa.Connection, owner_id: str) -> bool:
    member = members.find(connection, owner_id)
    return not member.disabled if member else owner_id == LOCAL_OWNER


def still_active(connection: sa.Connection, owner_ids: Collection[str]) -> Collection[str]:
    return [owner_id for owner_id in owner_ids if is_active(connection, owner_id)]


def free_name(connection: sa.Connection, name: str) -> str:
    name = required_line(name, "A name")
    if members.named(connection, folded(name)):
        raise Refusal(f"The name “{name}” is taken.", 409)
    return name


def find_named(connection: sa.Connection, name: str) -> Member | None:
    return members.named(connection, folded(name)) if folded(name).isprintable() else None


def named(connection: sa.Connection, name: str) -> Member:
    if member := find_named(connection, name):
        return member
    raise Refusal(f"No member is called “{name}”. See: rillet users list", 404)


def look_up(database: Database, name: str) -> Member:
    with database.read() as connection:
        return named(connection, name)


def get(connection: sa.Connection, member_id: str) -> Member:
    if member := members.find(connection, member_id):
        return member
    raise Refusal("There is no such member.", 404)


def add(connection: sa.Connection, name: str, password_hash: str, *, admin: bool = False) -> Member:
    """The first member is an administrator, and owns all that was here before."""
    first = not members.exist(connection)
    member_id = LOCAL_OWNER if first else new_id()
    member = Member(member_id, free_name(connection, name), admin or first, False, time.time())
    enrol(connection, member, password_hash)
    return member


def enrol(connection: sa.Connection, member: Member, password_hash: str) -> None:
    members.add(connection, member, folded(member.name), password_hash)
    links.remove(connection, kind="setup")


def change(database: Database, member_id: str, changes: Changes) -> Member:
    with changing(database) as connection:
        member = get(connection, member_id)._replace(**msgspec.to_builtins(changes))
        members.update(connection, member.id, admin=member.admin, disabled=member.disabled)
        if not any(each.admin and not each.disabled for each in members.everyone(connection)):
            raise Refusal(f"{member.name} is the last administrator. Make someone else one first.", 409)
        if member.disabled or not member.admin:
            links.remove(connection, issuer_id=member.id)  # Else they could let themselves back in.
        if member.disabled:
            sessions.end_all(connection, member.id)
            links.remove(connection, member_id=member.id)
            running.stop_all(connection, member.id)
    return member


def set_password(connection: sa.Connection, member_id: str, password_hash: str, keep_session: str = "") -> None:
    members.update(connection, member_id, password_hash=password_hash)
    sessions.end_all(connection, member_id, but=keep_session)
    links.remove(connection, member_id=member_id)

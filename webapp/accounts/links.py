"""Links that let their holder make the first account, join, or choose a new password. Each works once."""

import time

import msgspec
import sqlalchemy as sa

from webapp.accounts import members, passwords, sessions
from webapp.accounts.names import one_line
from webapp.accounts.sessions import DAY
from webapp.accounts.tokens import digest, new_token
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import links
from webapp.store import members as stored_members
from webapp.store.database import Database
from webapp.store.links import Kind, Link

LIFE_SECONDS: dict[Kind, int] = {"setup": DAY, "invitation": 7 * DAY, "reset": DAY}


class Invitation(msgspec.Struct, forbid_unknown_fields=True):
    note: str = ""  # Whom it is for. Only administrators see it.


class Choice(msgspec.Struct, forbid_unknown_fields=True):
    password: str
    name: str = ""  # A reset keeps the name.


def for_setup(database: Database) -> Json | None:
    """None if an account exists."""
    with members.changing(database) as connection:
        return None if stored_members.exist(connection) else _issue(connection, "setup")


def invite(database: Database, issuer_id: str, invitation: Invitation) -> Json:
    with members.changing(database) as connection:
        note = one_line(invitation.note, "A note")
        return _issue(connection, "invitation", issuer_id=issuer_id, note=note)


def revoke_invitation(database: Database, link_id: str) -> None:
    with members.changing(database) as connection:
        if not links.remove(connection, id=link_id, kind="invitation"):
            raise Refusal("There is no such invitation. It may have been used.", 404)


def for_reset(database: Database, issuer_id: str, member_id: str) -> Json:
    with members.changing(database) as connection:
        if (member := members.get(connection, member_id)).disabled:
            raise Refusal(f"{member.name} is disabled. Enable the account first.", 409)
        links.remove(connection, member_id=member.id)
        return _issue(connection, "reset", member_id=member.id, issuer_id=issuer_id)


def describe(database: Database, token: str) -> Json:
    """Looking does not use a link up, since chat programs fetch the links that they show."""
    with database.read() as connection:
        link = _get(connection, token)
        return {"kind": link.kind, "name": link.member_id and members.get(connection, link.member_id).name}


def use(database: Database, token: str, choice: Choice) -> str:
    """Returns the token of a new session. After a refusal the link still works."""
    describe(database, token)  # Only a link's holder gets to cost us a hash.
    password_hash = passwords.hashed(choice.password)
    with members.changing(database) as connection:
        link = _get(connection, token)
        links.remove(connection, id=link.id)
        if link.member_id is None:
            return sessions.start(connection, members.add(connection, choice.name, password_hash))
        members.set_password(connection, link.member_id, password_hash)
        return sessions.start(connection, members.get(connection, link.member_id))


def find(connection: sa.Connection, token: str) -> Link | None:
    return next(iter(links.matching(connection, id=digest(token))), None)


def _get(connection: sa.Connection, token: str) -> Link:
    if link := find(connection, token):
        return link
    raise Refusal("This link has been used, has expired or was withdrawn. Ask an administrator for another.", 404)


def _issue(
    connection: sa.Connection,
    kind: Kind,
    *,
    member_id: str | None = None,
    issuer_id: str | None = None,
    note: str = "",
) -> Json:
    if issuer_id and not ((issuer := members.get(connection, issuer_id)).admin and not issuer.disabled):
        raise Refusal("You are no longer an administrator.", 403)
    token = new_token()
    link = Link(digest(token), kind, member_id, issuer_id, note, time.time() + LIFE_SECONDS[kind])
    links.add(connection, link)
    return {"path": f"/join/{token}", "expires_at": link.expires_at}

"""Signing in and out."""

import contextlib
import time
from collections.abc import Iterator

import msgspec
import sqlalchemy as sa

from webapp.accounts import limits, members, names, passwords
from webapp.accounts.tokens import digest, new_token
from webapp.errors import Refusal
from webapp.store import members as stored_members
from webapp.store import sessions
from webapp.store.database import Database, Unavailable
from webapp.store.members import Member
from webapp.store.sessions import Session

DAY = 86_400
IDLE_SECONDS = 30 * DAY
GUESS_SECONDS = 15 * 60
# One address alone cannot lock a member out, since it runs out of guesses long before the name does.
GUESSES_AT_NAME_FROM_ADDRESS, GUESSES_FROM_ADDRESS, GUESSES_AT_NAME = 10, 30, 50


class Credentials(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    password: str


class PasswordChange(msgspec.Struct, forbid_unknown_fields=True):
    current: str
    password: str


def sign_in(database: Database, credentials: Credentials, address: str) -> str:
    """Returns the new session's token."""
    wrong = Refusal("The name or the password is wrong.", 401)
    with _proven(database, credentials, address, wrong) as (connection, member):
        return start(connection, member)


def start(connection: sa.Connection, member: Member) -> str:
    if member.disabled:
        raise Refusal("This account is disabled. Ask an administrator.", 403)
    token = new_token()
    sessions.add(connection, digest(token), member.id, time.time() + IDLE_SECONDS)
    return token


def resume(database: Database, token: str) -> Session | None:
    with database.read() as connection:
        session = sessions.find(connection, digest(token))
    if session and session.expires_at < time.time() + IDLE_SECONDS - DAY:
        with contextlib.suppress(Unavailable), database.write() as connection:
            sessions.extend(connection, session.id, time.time() + IDLE_SECONDS)
    return session


def sign_out(database: Database, session: Session) -> None:
    with database.write() as connection:
        sessions.end(connection, session.id)


def sign_out_elsewhere(database: Database, session: Session) -> None:
    with database.write() as connection:
        sessions.end_all(connection, session.member.id, but=session.id)


def change_password(database: Database, session: Session, change: PasswordChange, address: str) -> None:
    new_hash = passwords.hashed(change.password)
    credentials = Credentials(session.member.name, change.current)
    wrong = Refusal("The current password is wrong.", 403)
    with _proven(database, credentials, address, wrong) as (connection, member):
        members.set_password(connection, member.id, new_hash, keep_session=session.id)


@contextlib.contextmanager
def _proven(
    database: Database, credentials: Credentials, address: str, wrong: Refusal
) -> Iterator[tuple[sa.Connection, Member]]:
    """A transaction in which the password is known to be the member's."""
    name = credentials.name[: 10 * names.MAX_NAME_CHARS]
    subject = digest(names.folded(name))  # Hashed, since people type passwords into the wrong field.
    guesses = {
        f"guess:{address}": GUESSES_FROM_ADDRESS,
        f"guess:{subject}": GUESSES_AT_NAME,
        f"guess:{subject}:{address}": GUESSES_AT_NAME_FROM_ADDRESS,
    }
    with database.write() as connection:  # Counted beforehand, so that guesses at the same time count too.
        limits.count(connection, guesses, GUESS_SECONDS, "There have been too many wrong passwords.")
        member = members.find_named(connection, name)
        known = stored_members.password_hash(connection, member.id) if member else None
    if not passwords.matches(credentials.password, known) or member is None:
        raise wrong
    with members.changing(database) as connection:
        if stored_members.password_hash(connection, member.id) != known:  # It was reset in the meantime.
            raise wrong
        limits.uncount(connection, guesses, GUESS_SECONDS)
        yield connection, members.get(connection, member.id)

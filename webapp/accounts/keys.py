"""App keys: what a member's programs show to the gateway in place of the upstream's key."""

import math
import secrets
import time
from typing import Annotated

import msgspec
import sqlalchemy as sa
from msgspec import Meta

from webapp.accounts.members import is_active
from webapp.accounts.names import required_line
from webapp.accounts.sessions import DAY
from webapp.accounts.tokens import digest
from webapp.errors import Refusal
from webapp.protocol.models import undated
from webapp.store import keys
from webapp.store.columns import new_id
from webapp.store.database import Database
from webapp.store.keys import Key
from webapp.usage.budgets import Budget

PREFIX = "sk-rillet-"
MOST_KEYS = 200


class NewKey(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    models: Annotated[list[str], Meta(max_length=100)] = []
    days: Annotated[float, Meta(gt=0, le=36_500)] | None = None  # Until it expires.
    rate: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    budget: Budget | None = None


def create(connection: sa.Connection, owner_id: str, wanted: NewKey) -> tuple[Key, str]:
    """The key and its secret, which is not kept."""
    name, now = required_line(wanted.name, "A key's name"), time.time()
    models = sorted({required_line(model, "A model's id") for model in wanted.models})
    if len(keys.unrevoked(connection, owner_id)) >= MOST_KEYS:
        raise Refusal(f"A member may have {MOST_KEYS} keys. Revoke one first.", 409)
    secret = PREFIX + secrets.token_hex(24)
    expires_at = wanted.days and now + wanted.days * DAY
    key = Key(new_id(), owner_id, name, secret[-4:], models, expires_at, wanted.rate, wanted.budget, now)
    keys.add(connection, key, digest(secret))
    return key, secret


def issue(database: Database, owner_id: str, wanted: NewKey) -> tuple[Key, str]:
    with database.write() as connection:
        return create(connection, owner_id, wanted)


def revoke(database: Database, owner_id: str, key_id: str) -> None:
    with database.write() as connection:
        keys.revoke(connection, owner_id, key_id)


def find(connection: sa.Connection, secret: str) -> Key | None:
    return keys.by_digest(connection, digest(secret))


def fault(connection: sa.Connection, key: Key) -> str | None:
    """Why the key no longer works, if it does not."""
    if key.revoked_at:
        return "This app key was revoked."
    if key.expires_at and key.expires_at <= time.time():
        return "This app key has expired."
    return None if is_active(connection, key.owner_id) else "This app key's owner is disabled."


def allows(key: Key, model: object) -> bool:
    """An alias such as `claude-haiku-4-5` also allows its dated models."""
    return not key.models or model in key.models or undated(str(model)) in key.models


def take_turn(database: Database, key: Key) -> None:
    """A token bucket: a minute's requests may come at once, and room for more returns at an even pace."""
    if not key.rate:
        return
    with database.write() as connection:
        rested_at, now = keys.lock(connection, key.id), time.time()
        owed_seconds = max(rested_at - now, 0) + 60 / key.rate
        if owed_seconds > 60:
            reached = f"This app key's limit of {key.rate:,} requests a minute was reached."
            raise Refusal(reached, 429, {"retry-after": str(math.ceil(owed_seconds - 60))})
        keys.set_rested_at(connection, key.id, now + owed_seconds)

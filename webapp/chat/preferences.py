"""What a user has chosen for all their conversations."""

import msgspec
import sqlalchemy as sa
from msgspec import UNSET, UnsetType

from webapp.protocol.events import Json
from webapp.store import config
from webapp.store.database import Database

DEFAULTS = {"model_titles": False}  # Titles from the model cost money.


class Preferences(msgspec.Struct, forbid_unknown_fields=True):
    """Choices. An absent field has not been chosen."""

    model_titles: bool | UnsetType = UNSET


def chosen(connection: sa.Connection, owner_id: str) -> Json:
    return config.get(connection, _key(owner_id)) or {}


def save(connection: sa.Connection, owner_id: str, choices: Json) -> None:
    config.put(connection, _key(owner_id), choices or None)


def read(database: Database, owner_id: str) -> Json:
    with database.read() as connection:
        return DEFAULTS | chosen(connection, owner_id)


def change(database: Database, owner_id: str, changes: Preferences) -> Json:
    with database.write() as connection:
        save(connection, owner_id, chosen(connection, owner_id) | msgspec.to_builtins(changes))
    return read(database, owner_id)


def _key(owner_id: str) -> str:
    return f"preferences:{owner_id}"

"""Values that are set from the page, by name."""

from typing import Any

import sqlalchemy as sa

from webapp.store.locks import exclusively
from webapp.store.schema import config

_GET = sa.select(config.c.value).where(config.c.name == sa.bindparam("name"))


def get(connection: sa.Connection, name: str) -> Any:
    return connection.scalar(_GET, {"name": name})


def put(connection: sa.Connection, name: str, value: object) -> None:
    """None removes the value."""
    exclusively(connection, f"config {name}")
    connection.execute(config.delete().where(config.c.name == name))
    if value is not None:
        connection.execute(config.insert(), {"name": name, "value": value})

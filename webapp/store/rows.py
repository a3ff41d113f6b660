"""The tables that move with an installation row by row, just as they are."""

from collections.abc import Iterator
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from webapp.protocol.events import Json
from webapp.store.budgets import budgets
from webapp.store.columns import JsonText
from webapp.store.keys import app_keys
from webapp.store.ledger import ledger

TABLES = {str(table.name): table for table in (app_keys, budgets, ledger)}
PAGE_ROWS = 1000


def pages(connection: sa.Connection, name: str) -> Iterator[list[Json]]:
    query = sa.select(TABLES[name]).order_by(*TABLES[name].primary_key)
    for page in connection.execute(query).mappings().partitions(PAGE_ROWS):
        yield [{str(column): value for column, value in row.items()} for row in page]


def add_missing(connection: sa.Connection, name: str, rows: list[Json]) -> int:
    """How many were new. A row that does not fit the table raises `msgspec.ValidationError`."""
    table = TABLES[name]
    shape = msgspec.defstruct(name, [(str(column.name), _kind(column)) for column in table.c])
    checked = [msgspec.structs.asdict(msgspec.convert(row, shape)) for row in rows]
    insert = postgresql.insert(table) if connection.dialect.name == "postgresql" else sqlite.insert(table)
    statement = insert.on_conflict_do_nothing().returning(*table.primary_key)
    return len(connection.execute(statement, checked).all()) if checked else 0


def _kind(column: sa.Column[Any]) -> Any:
    if isinstance(column.type, JsonText):
        return Any
    return column.type.python_type | None if column.nullable else column.type.python_type

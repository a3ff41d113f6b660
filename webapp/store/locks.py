"""For a decision that has no row to lock."""

import sqlalchemy as sa

_LOCK = sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(sa.bindparam("name", type_=sa.Text), 0)))


def exclusively(connection: sa.Connection, name: str, *, patiently: bool = False) -> None:
    """Others who give this name wait until the transaction ends. SQLite's writers take turns anyway."""
    if connection.dialect.name == "postgresql":
        if patiently:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.execute(_LOCK, {"name": name})

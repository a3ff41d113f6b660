"""What the tables have in common."""

import secrets
import time
from typing import Any

import msgspec
import sqlalchemy as sa

metadata = sa.MetaData()


class JsonText(sa.TypeDecorator[Any]):
    """JSON kept as text, in which a NUL is only an escape. PostgreSQL's own JSON types refuse one."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else msgspec.json.decode(value)


def part_of(name: str, target: str, **options: Any) -> sa.Column[str]:
    """A reference to the row that this one is deleted with."""
    return sa.Column(name, sa.Text, sa.ForeignKey(target, ondelete="CASCADE"), **options)


def flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def only(condition: str) -> dict[str, Any]:
    """The options of an index that holds only the rows that meet the condition."""
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def new_id() -> str:
    """Unguessable, and ordered by time so that inserts land together in an index."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"

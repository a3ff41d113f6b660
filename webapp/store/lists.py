"""Compares a column with any number of texts. `IN` takes a parameter for each, and SQLite allows 32,766 of those."""

from collections.abc import Collection
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _Texts(sa.TypeDecorator[Collection[str]]):
    impl = sa.types.NullType
    cache_ok = True

    def process_bind_param(self, value: Collection[str] | None, dialect: sa.Dialect) -> object:
        texts = list(value or ())
        return texts if dialect.name == "postgresql" else msgspec.json.encode(texts).decode()


class _OneOf(FunctionElement[bool]):
    inherit_cache = True


@compiles(_OneOf)
def _spelled(condition: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, texts = (compiler.process(part, **options) for part in condition.clauses)
    if compiler.dialect.name == "postgresql":
        return f"{column} = ANY ({texts})"
    return f"{column} IN (SELECT value FROM json_each({texts}))"


def one_of(column: sa.ColumnElement[str], texts: Collection[str]) -> sa.ColumnElement[bool]:
    return _OneOf(column, sa.literal(texts, _Texts()))

"""What was used: a total for each member, UTC day, key and model. It holds no text and refers to no reply."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store.columns import metadata

NO_KEY = ""  # The page's own replies.
PAGE_LINES = 2000


class Line(NamedTuple):
    owner_id: str
    day: str
    key_id: str
    model: str
    requests: int
    input_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    output_tokens: int
    web_searches: int
    estimated: int  # How many of the requests ended without a final count,
    unpriced: int  # and how many have no known price.
    cost: float


HEADINGS, AMOUNTS = Line._fields[:4], Line._fields[4:]

ledger = sa.Table(
    "ledger",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in HEADINGS),
    *(sa.Column(name, sa.Double if name == "cost" else sa.BigInteger, nullable=False) for name in AMOUNTS),
    sa.Index("ledger_by_day", "day"),
)

# As text, because both databases spell it alike but SQLAlchemy has a construct for each.
_ADD = sa.text(
    f"INSERT INTO ledger ({', '.join(Line._fields)}) VALUES (:{', :'.join(Line._fields)})"
    f" ON CONFLICT ({', '.join(HEADINGS)}) DO UPDATE SET "
    + ", ".join(f"{name} = ledger.{name} + excluded.{name}" for name in AMOUNTS)
)


class Selection(NamedTuple):
    first_day: str
    last_day: str
    only: Mapping[str, str]  # Values of headings.


def add(connection: sa.Connection, lines: Iterable[Line]) -> None:
    # Sorted, so that two processes lock the rows in one order.
    if rows := [line._asdict() for line in sorted(lines)]:
        connection.execute(_ADD, rows)


def totals(
    connection: sa.Connection, selection: Selection, by: Sequence[str], amounts: Sequence[str] = AMOUNTS
) -> list[Json]:
    headings = ledger.c[tuple(by)]
    sums = (sa.cast(sa.func.sum(column), column.type).label(column.name) for column in ledger.c[tuple(amounts)])
    query = sa.select(*headings, *sums).where(*_conditions(selection))
    names = (*by, *amounts)
    rows = connection.execute(query.group_by(*headings).order_by(*headings))
    return [dict(zip(names, row, strict=True)) for row in rows]


def pages(connection: sa.Connection, selection: Selection) -> Iterator[Sequence[Any]]:
    """The fields of every `Line`, by day."""
    query = sa.select(ledger).where(*_conditions(selection)).order_by(*ledger.c["day", "owner_id", "key_id", "model"])
    return connection.execute(query).partitions(PAGE_LINES)


def _conditions(selection: Selection) -> Iterator[sa.ColumnElement[bool]]:
    yield ledger.c.day.between(selection.first_day, selection.last_day)
    yield from (ledger.c[name] == value for name, value in selection.only.items())

"""Members' monthly budgets, and the tab that each streaming reply runs until the ledger has its cost."""

from typing import NamedTuple

import sqlalchemy as sa

from webapp.store.columns import metadata, part_of
from webapp.store.ledger import ledger

budgets = sa.Table(
    "budgets",
    metadata,
    sa.Column("owner_id", sa.Text, primary_key=True),
    sa.Column("dollars", sa.Double, nullable=False),
)

tabs = sa.Table(
    "tabs",
    metadata,
    part_of("reply_id", "leases.reply_id", primary_key=True),
    sa.Column("owner_id", sa.Text, nullable=False),
    sa.Column("key_id", sa.Text, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("scripted", sa.Boolean, nullable=False),
    sa.Column("prompt_tokens", sa.Integer, nullable=False),
    sa.Column("reserved", sa.Double, nullable=False),
)


class Tab(NamedTuple):
    """All that any process needs, beside the log, to charge for a reply."""

    reply_id: str
    owner_id: str
    key_id: str
    model: str
    scripted: bool
    prompt_tokens: int = 0  # An estimate, for a request that is abandoned before the upstream answers.


class Standing(NamedTuple):
    spent: float
    reserved: float  # By other replies.


def _standing(*headings: str) -> sa.Select[float, float]:
    """One statement, so that a reply that ends meanwhile is seen in exactly one of the two sums."""

    def total(amount: sa.Column[float], condition: sa.ColumnElement[bool]) -> sa.ScalarSelect[float]:
        own = (amount.table.c[name] == sa.bindparam(name) for name in headings)
        return sa.select(sa.func.coalesce(sa.func.sum(amount), 0.0)).where(condition, *own).scalar_subquery()

    return sa.select(
        total(ledger.c.cost, ledger.c.day >= sa.bindparam("since")),
        total(tabs.c.reserved, tabs.c.reply_id != sa.bindparam("reply_id")),
    )


_OF_MEMBER, _OF_KEY = _standing("owner_id"), _standing("owner_id", "key_id")
_LOCK = sa.select(budgets.c.dollars).where(budgets.c.owner_id == sa.bindparam("owner")).with_for_update()
_OPEN = tabs.insert()


def lock(connection: sa.Connection, owner_id: str) -> float | None:
    """The member's budget. If there is one, their other requests wait for this transaction."""
    dollars: float | None = connection.scalar(_LOCK, {"owner": owner_id})
    return dollars


def everyones(connection: sa.Connection) -> dict[str, float]:
    return {row.owner_id: row.dollars for row in connection.execute(sa.select(budgets))}


def put(connection: sa.Connection, owner_id: str, dollars: float | None) -> None:
    if dollars is None:
        connection.execute(budgets.delete().where(budgets.c.owner_id == owner_id))
    else:
        upsert = "INSERT INTO budgets VALUES (:owner, :dollars) ON CONFLICT (owner_id) DO UPDATE SET dollars = :dollars"
        connection.execute(sa.text(upsert), {"owner": owner_id, "dollars": dollars})


def standing(connection: sa.Connection, tab: Tab, since: str, *, of_key: bool) -> Standing:
    return Standing(*connection.execute(_OF_KEY if of_key else _OF_MEMBER, tab._asdict() | {"since": since}).one())


def open_tab(connection: sa.Connection, tab: Tab, reserved: float) -> None:
    connection.execute(_OPEN, tab._asdict() | {"reserved": reserved})


def reserve(connection: sa.Connection, tab: Tab, dollars: float) -> None:
    connection.execute(tabs.update().where(tabs.c.reply_id == tab.reply_id), {"reserved": dollars})


def tab_of(connection: sa.Connection, reply_id: str) -> Tab | None:
    row = connection.execute(sa.select(*tabs.c[Tab._fields]).where(tabs.c.reply_id == reply_id)).first()
    return Tab(*row) if row else None

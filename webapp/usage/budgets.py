"""Members' monthly budgets, and how much of each is spent. `usage.meter` enforces them."""

from typing import Annotated

import msgspec
import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import budgets, ledger, members
from webapp.store.database import Database
from webapp.store.ledger import Selection
from webapp.usage.calendar import month_start, today

Budget = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class NewBudget(msgspec.Struct, forbid_unknown_fields=True):
    budget: Budget | None


def change(database: Database, admin_id: str, member_id: str, dollars: float | None) -> None:
    with database.write() as connection:
        if member_id != admin_id and not members.find(connection, member_id):  # Without an account, no row.
            raise Refusal("There is no such member.", 404)
        budgets.put(connection, member_id, dollars)


def spent_this_month(connection: sa.Connection, by: str, **only: str) -> dict[str, float]:
    month = Selection(month_start().isoformat(), today().isoformat(), only)
    return {row[by]: row["cost"] for row in ledger.totals(connection, month, [by], ["cost"])}


def overview(connection: sa.Connection, names: dict[str, str]) -> list[Json]:
    """For each of these members."""
    dollars, spent = budgets.everyones(connection), spent_this_month(connection, "owner_id")
    return [
        {"id": member_id, "name": name, "budget": dollars.get(member_id), "spent": spent.get(member_id, 0)}
        for member_id, name in names.items()
    ]

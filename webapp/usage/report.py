"""The ledger, summed for the usage page."""

from collections.abc import Mapping
from datetime import date, timedelta

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import keys, ledger, members
from webapp.store.database import Database
from webapp.store.ledger import AMOUNTS, NO_KEY, Selection
from webapp.usage import budgets
from webapp.usage.calendar import today

USUAL_DAYS, MOST_DAYS = 30, 3660
HEADINGS = {"member": "owner_id", "key": "key_id", "model": "model"}


class Names:
    """What a report calls each member and key."""

    def __init__(self, connection: sa.Connection) -> None:
        self.members = {member.id: member.name for member in members.everyone(connection)}
        self._keys = {NO_KEY: "Chat"} | {key.id: f"{key.name} (…{key.hint})" for key in keys.ever_made(connection)}

    def member(self, owner_id: str) -> str:
        return self.members.get(owner_id, "You")  # Without an account, there is only whoever is looking.

    def key(self, key_id: str) -> str:
        return self._keys.get(key_id, "Any key")


def select(query: Mapping[str, str], only_of: str | None) -> Selection:
    """`only_of` is the member whose usage alone may be seen, unless an administrator asks."""
    try:
        last = date.fromisoformat(query["to"]) if query.get("to") else today()
        first = date.fromisoformat(query["from"]) if query.get("from") else last - timedelta(USUAL_DAYS - 1)
    except (ValueError, OverflowError):
        raise Refusal("`from` and `to` must be dates like 2027-01-31.") from None
    if not 0 <= (last - first).days < MOST_DAYS:
        raise Refusal(f"The period must run forward, for at most {MOST_DAYS:,} days.")
    only = {heading: query[name] for name, heading in HEADINGS.items() if name in query}
    if only_of and only.setdefault("owner_id", only_of) != only_of:
        raise Refusal("Only an administrator can see another member's usage.", 403)
    return Selection(first.isoformat(), last.isoformat(), only)


def summary(database: Database, selection: Selection, viewer_id: str, *, everyone: bool) -> Json:
    with database.read() as connection:
        days = ledger.totals(connection, selection, ["day", "model"], ["input_tokens", "output_tokens", "cost"])
        rows, names = ledger.totals(connection, selection, list(HEADINGS.values())), Names(connection)
        shown = {viewer_id: names.member(viewer_id)} | (names.members if everyone else {})
        standings = budgets.overview(connection, shown)
    for row in rows:
        row.update(member=names.member(row["owner_id"]), key=names.key(row["key_id"]))
    return {
        "from": selection.first_day,
        "to": selection.last_day,
        "total": _sum(rows),
        "days": days,
        **{f"{name}s": _grouped(rows, name) for name in HEADINGS},
        "budgets": standings,
    }


def _grouped(rows: list[Json], name: str) -> list[Json]:
    groups: dict[str, list[Json]] = {}
    for row in rows:
        groups.setdefault(row[HEADINGS[name]], []).append(row)
    totals = [{"id": group_id, "name": own[0][name], **_sum(own)} for group_id, own in groups.items()]
    return sorted(totals, key=lambda total: (total["cost"], total["output_tokens"]), reverse=True)


def _sum(rows: list[Json]) -> Json:
    return {name: round(sum(row[name] for row in rows), 9) for name in AMOUNTS}

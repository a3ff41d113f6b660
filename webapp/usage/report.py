"""The ledger, summed for the usage page and written out for a spreadsheet."""

import csv
import functools
import io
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
FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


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
        rows = _named(connection, ledger.totals(connection, selection, list(HEADINGS.values())))
        names = member_names(connection, viewer_id)
        standings = budgets.overview(connection, names if everyone else {viewer_id: names[viewer_id]})
    return {
        "from": selection.first_day,
        "to": selection.last_day,
        "total": _sum(rows),
        "days": days,
        **{f"{name}s": _grouped(rows, name) for name in HEADINGS},
        "budgets": standings,
    }


def member_names(connection: sa.Connection, viewer_id: str) -> dict[str, str]:
    """Without an account, there is only whoever is looking."""
    return {viewer_id: "You"} | {member.id: member.name for member in members.everyone(connection)}


def as_csv(database: Database, selection: Selection) -> bytes:
    with database.read() as connection:
        rows = _named(connection, ledger.totals(connection, selection, ["day", *HEADINGS.values()]))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["day", *HEADINGS, *AMOUNTS[:-1], "cost_usd"])
    for row in rows:
        names = (_as_text(row[name]) for name in HEADINGS)
        writer.writerow([row["day"], *names, *(row[name] for name in AMOUNTS[:-1]), round(row["cost"], 9)])
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses another encoding.


@functools.lru_cache(maxsize=4096)
def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and in some countries starts a new one at a semicolon."""
    return ";".join(f"'{part}" if part.lstrip('" ').startswith(FORMULA_SIGNS) else part for part in cell.split(";"))


def _named(connection: sa.Connection, rows: list[Json]) -> list[Json]:
    of_member = {member.id: member.name for member in members.everyone(connection)}
    used = keys.with_ids(connection, {row["key_id"] for row in rows})
    of_key = {NO_KEY: "Chat"} | {key.id: f"{key.name} (…{key.hint})" for key in used}
    for row in rows:
        row.update(member=of_member.get(row["owner_id"], "You"), key=of_key.get(row["key_id"], "Any key"))
    return rows


def _grouped(rows: list[Json], name: str) -> list[Json]:
    groups: dict[str, list[Json]] = {}
    for row in rows:
        groups.setdefault(row[HEADINGS[name]], []).append(row)
    totals = [{"id": group_id, "name": own[0][name], **_sum(own)} for group_id, own in groups.items()]
    return sorted(totals, key=lambda total: (total["cost"], total["output_tokens"]), reverse=True)


def _sum(rows: list[Json]) -> Json:
    return {name: round(sum(row[name] for row in rows), 9) for name in AMOUNTS}

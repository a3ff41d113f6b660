"""The ledger, line by line, as CSV that a spreadsheet opens safely."""

import csv
import functools
import io

from webapp.store import ledger
from webapp.store.database import Database
from webapp.store.ledger import AMOUNTS, Selection
from webapp.usage.report import HEADINGS, Names

FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_csv(database: Database, selection: Selection) -> bytes:
    text, cell = io.StringIO(), functools.cache(_as_text)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["day", *HEADINGS, *AMOUNTS[:-1], "cost_usd"])
    with database.read() as connection:
        names = Names(connection)
        for lines in ledger.pages(connection, selection):
            writer.writerows(
                (day, cell(names.member(owner_id)), cell(names.key(key_id)), cell(model), *counts, round(cost, 9))
                for owner_id, day, key_id, model, *counts, cost in lines
            )
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses another encoding.


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and in some countries starts a new one at a semicolon."""
    return ";".join(f"'{part}" if part.lstrip('" ').startswith(FORMULA_SIGNS) else part for part in cell.split(";"))

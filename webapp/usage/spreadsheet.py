"""The ledger, line by line, as CSV that a spreadsheet opens safely."""

import codecs
import csv
import functools
import io

from webapp.store import ledger
from webapp.store.database import Database
from webapp.store.ledger import AMOUNTS, Selection
from webapp.usage.report import HEADINGS, Names

FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
# Numbers need no quoting, and this takes half the time that `csv` takes over them.
ROW = b"%b,%b," + b"%d," * (len(AMOUNTS) - 1) + b"%r\r\n"


def as_csv(database: Database, selection: Selection) -> bytes:
    table = io.BytesIO()
    table.write(codecs.BOM_UTF8)  # Without the mark, Excel guesses another encoding.
    table.write(_cells("day", *HEADINGS, *AMOUNTS[:-1], "cost_usd") + b"\r\n")
    with database.read() as connection:
        names, cells = Names(connection), functools.cache(_cells)
        for lines in ledger.pages(connection, selection):
            table.writelines(
                ROW % (cells(day), cells(names.member(owner_id), names.key(key_id), model), *counts, round(cost, 9))
                for owner_id, day, key_id, model, *counts, cost in lines
            )
    return table.getvalue()


def _cells(*texts: str) -> bytes:
    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_ALL, lineterminator="").writerow(map(_as_text, texts))
    return row.getvalue().encode()


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and in some countries starts a new one at a semicolon."""
    return ";".join(f"'{part}" if part.lstrip('" ').startswith(FORMULA_SIGNS) else part for part in cell.split(";"))

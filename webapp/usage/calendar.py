"""The ledger's days and the budgets' months, which are UTC's."""

from datetime import UTC, date, datetime


def today() -> date:
    return datetime.now(UTC).date()


def month_start() -> date:
    return today().replace(day=1)

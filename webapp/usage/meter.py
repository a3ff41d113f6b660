"""Holds a reply to its member's and its key's monthly budgets.

A request may start while what is spent, plus the most that running replies can still cost, is below the budget.
So however many run at once, spending passes a budget by no more than the last request to be let in.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import budgets, keys
from webapp.store.budgets import Tab
from webapp.store.database import Database
from webapp.usage.calendar import month_start
from webapp.usage.prices import Prices

DENSEST_BYTES_PER_TOKEN = 2
LONGEST_PROMPT_TOKENS = 1_000_000
RETRY_SECONDS = 3


@dataclass
class Meter:
    prices: Prices
    tab: Tab
    max_tokens: int
    prompt_bytes: int = 0  # Of the first request, if it is built already.
    key_budget: float | None = None
    _budgeted: bool = False

    def open(self, connection: sa.Connection) -> None:
        """Call in the transaction that adds the reply."""
        self._budgeted = not self.tab.scripted and self._check(connection, 0)
        budgets.open_tab(connection, self.tab, self._most(self.prompt_bytes) if self._budgeted else 0)

    def before_round(self, database: Database, so_far: list[Json], prompt_bytes: int) -> None:
        """Each further request of a reply is let in like a new one."""
        if not self._budgeted:
            return
        spent = sum(self.prices.charge(message, self.tab.model) or 0 for message in so_far)
        try:
            with database.write() as connection:
                self._check(connection, spent)
                budgets.reserve(connection, self.tab, spent + self._most(prompt_bytes))
        except Refusal:
            with database.write() as connection:  # Else two replies could each wait for the other.
                budgets.reserve(connection, self.tab, spent)
            raise

    def _check(self, connection: sa.Connection, own_spending: float) -> bool:
        """Refuses unless every budget has room. False if there is no budget."""
        applying = list(self._lock_budgets(connection))
        held = None
        for dollars, of_key in applying:
            name = f"{'This key’s' if of_key else 'Your'} monthly budget of ${dollars:,.10g}"
            spent, reserved = budgets.standing(connection, self.tab, month_start().isoformat(), of_key=of_key)
            if spent + own_spending >= dollars:
                raise Refusal(f"{name} is spent. It starts afresh on the first of the month (UTC).", 402)
            if spent + own_spending + reserved >= dollars:
                held = f"{name} is taken up by replies that are still running. Try again when they end."
        if held:
            raise Refusal(held, 429, {"retry-after": str(RETRY_SECONDS)})
        return bool(applying)

    def _lock_budgets(self, connection: sa.Connection) -> Iterator[tuple[float, bool]]:
        if (dollars := budgets.lock(connection, self.tab.owner_id)) is not None:
            yield dollars, False
        if self.key_budget is not None:
            keys.lock(connection, self.tab.key_id)
            yield self.key_budget, True

    def _most(self, prompt_bytes: int) -> float:
        prompt_tokens = min(prompt_bytes // DENSEST_BYTES_PER_TOKEN, LONGEST_PROMPT_TOKENS)
        dollars = self.prices.ceiling(self.tab.model, prompt_tokens, self.max_tokens)
        if dollars is None:
            raise Refusal(
                f"A budget applies, but Rillet knows no price for the model {self.tab.model}."
                " Choose another, or have its rates put in prices.json.",
                403,
            )
        return dollars


def await_prices(prices: Prices, database: Database) -> None:
    """Call before `Meter.open`'s transaction, which should not wait. Without budgets, nothing has to."""
    if not prices.loaded:
        with database.read() as connection:
            needed = budgets.everyones(connection)
        if needed:
            prices.load()

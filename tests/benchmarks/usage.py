"""How long a busy team's year of usage takes to load: python -m tests.benchmarks.usage"""

import itertools
import random
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.api import Api
from tests.support.gateway import App
from webapp.settings import Settings
from webapp.store import ledger
from webapp.store.migrate import open_database
from webapp.testing import MockProcess, RilletProcess
from webapp.testing.browser import chromium_options
from webapp.usage.calendar import today

MEMBERS, KEYS_EACH, DAYS, RUNS = 50, 3, 365, 5
MODELS = ("claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5")


def fill(folder):
    """Every member uses every model with each of their keys, every day."""
    chance, owners = random.Random(1), ["local", *(f"member-{number}" for number in range(1, MEMBERS))]
    with open_database(Settings(data_dir=Path(folder))).write() as connection:
        for age in reversed(range(DAYS)):
            day, lines = (today() - timedelta(age)).isoformat(), []
            for owner, key, model in itertools.product(owners, range(KEYS_EACH), MODELS):
                calls = chance.randint(1, 100)
                amounts = (
                    calls,
                    9000 * calls,
                    6000 * calls,
                    900 * calls,
                    700 * calls,
                    0,
                    0,
                    0,
                    0.013 * calls,
                )
                lines.append(ledger.Line(owner, day, f"{owner}-{key}", model, *amounts))
            ledger.add(connection, lines)


def median_ms(work):
    def once():
        began = time.monotonic()
        work()
        return 1000 * (time.monotonic() - began)

    return statistics.median(once() for _ in range(RUNS))


def show_year(page, url):
    page.goto(f"{url}/usage")
    page.locator("#details").wait_for()
    began = time.monotonic()
    page.get_by_label("Period").select_option("365")
    page.locator(f'#cost-chart svg[viewBox="0 0 {DAYS} 1"]').wait_for()
    return 1000 * (time.monotonic() - began)


def main():
    with tempfile.TemporaryDirectory() as folder, MockProcess("--pace", "0") as mock:
        fill(folder)
        with RilletProcess(folder, env=mock.env) as server, sync_playwright() as playwright:
            api, year = Api(server), f"?from={today() - timedelta(DAYS - 1)}"
            total = api.call("GET", f"/api/usage{year}")["total"]["requests"]
            print(f"{total:,} requests in {MEMBERS * KEYS_EACH * len(MODELS) * DAYS:,} lines")
            for name, path in {
                "30 days": "/api/usage",
                "A year": f"/api/usage{year}",
                "One member's year": f"/api/usage{year}&member=local",
                "A year as CSV": f"/api/usage.csv{year}",
            }.items():
                print(f"{name}: {median_ms(lambda path=path: api.send('GET', path)[1].read()):.0f} ms")
            page = playwright.chromium.launch(**chromium_options()).new_page()
            print(f"A year, drawn: {statistics.median(show_year(page, server.url) for _ in range(RUNS)):.0f} ms")
            for name, app in {"no budget": App(api), "a budget": App(api, budget=1e6)}.items():
                print(f"A call with {name}: {median_ms(lambda app=app: app.post().finish()):.1f} ms")


if __name__ == "__main__":
    main()

"""Times every feature on a small store and on ten times the usual, and prints one table in milliseconds.

Job says how many times more the feature has to do on the large store; a ratio above that is a gap. Wait is for the
large store: in the page, until the first sign of progress; elsewhere, the longest that another member's write took.
"""

import argparse
import contextlib
import re
import shutil
import signal
import sys
import traceback

from tests.benchmarks.features import (
    commands,
    http_library,
    http_replies,
    http_team,
    page_library,
    page_thread,
    site,
    stores,
    tab,
)
from tests.benchmarks.features.sizes import LARGE, SMALL

FAILED = "failed"
DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
PARTS = (http_team, http_replies, http_library, page_thread, page_library, commands)
FEATURES = [feature for part in PARTS for feature in part.feature]


def read_options():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.features", description=__doc__)
    parser.add_argument("--database", choices=DATABASES)
    parser.add_argument("--interface", choices=["http", "page", "command"])
    parser.add_argument("--feature", default="", metavar="PATTERN", help="only those whose name matches")
    parser.add_argument("--refill", action="store_true", help=f"fill the stores in {stores.KEPT} again")
    options = parser.parse_args()
    options.features = [
        feature
        for feature in FEATURES
        if options.interface in (None, feature.interface.lower()) and re.search(options.feature, feature.name, re.I)
    ]
    if not options.features:
        parser.error("no feature matches")
    return options


def time_all(features, database, size):
    timings = {}
    with site.running(database, size) as running, contextlib.ExitStack() as browsers:
        for feature in features:
            print(f"{database}, {size.name}, {feature.interface}: {feature.name}", end=" ", file=sys.stderr)
            if feature.interface != "page":
                browsers.close()
            elif not running.tab:
                running.tab = browsers.enter_context(tab.opened(running))
            try:
                timings[feature] = feature.timed(running)
                print(*map(ms, timings[feature]), file=sys.stderr)
            except Exception:  # noqa: BLE001 (the table says so, and the others are still timed)
                traceback.print_exc()
                running.mock.reset()
    return timings


def figures(small, large):
    if not (small and large):
        return [FAILED, "", "", ""]
    return [ms(small.ms), ms(large.ms), f"{large.ms / small.ms:.1f}x", ms(large.wait_ms)]


def ms(value):
    return "" if value is None else f"{value:,.{int(value < 10)}f}"


def print_table(rows):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        cells = (cell.rjust(widths[at]) if at > 1 else cell.ljust(widths[at]) for at, cell in enumerate(row))
        print(f"| {' | '.join(cells)} |")


def main():
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers end too.
    if options.refill:
        shutil.rmtree(stores.KEPT, ignore_errors=True)
    head = ["Feature", "Interface", "Job"]
    rows = {feature: [feature.name, feature.interface, f"{feature.job:.0f}x"] for feature in options.features}
    for database in [options.database] if options.database else DATABASES:
        small, large = (time_all(options.features, database, size) for size in (SMALL, LARGE))
        head += [f"{DATABASES[database]}: small", "large", "ratio", "wait"]
        for feature, row in rows.items():
            row += figures(small.get(feature), large.get(feature))
    print_table([head, *rows.values()])
    sys.exit(any(FAILED in row for row in rows.values()))


main()

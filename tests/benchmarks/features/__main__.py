"""Times every feature on a small store and on ten times the usual, and prints one table in milliseconds.

Job says how many times more the feature has to do on the large store: by the size of its input or, for a search and the
page's switch of branch, by the hits or turns that it gave. A row GROWS if its median there is over 1.5 times its job
times its median on the small store, plus 1 ms (in the page, plus a frame), and the command then fails. Wait is for the
large store: in the page, until the first sign of progress; elsewhere, the longest that another member's write took.
"""

import argparse
import re
import shutil
import signal
import sys
import traceback
from contextlib import ExitStack

from tests.benchmarks.features import (
    commands,
    http_library,
    http_replies,
    http_search,
    http_team,
    page_library,
    page_thread,
    site,
    stores,
    tab,
)
from tests.benchmarks.features.sizes import LARGE, SMALL

FAILED, GROWS = "FAILED", "GROWS"
DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
# Search comes before the rows that leave long replies among its hits.
PARTS = (http_team, http_search, http_replies, http_library, page_thread, page_library, commands)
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


def time_all(features, database):
    results = {}
    with site.running(database, SMALL) as small, site.running(database, LARGE) as large, ExitStack() as browsers:
        sites = (small, large)
        for feature in features:
            print(f"{database}, {feature.interface}: {feature.name}", end=" ", file=sys.stderr)
            if feature.interface != "page":
                browsers.close()
            elif not small.tab:
                browsers.enter_context(tab.opened(sites))
            try:
                results[feature] = feature.timed(sites)
                print(*figures(results[feature]), file=sys.stderr)
            except Exception:  # noqa: BLE001 (the table says so, and the others are still timed)
                traceback.print_exc()
                for each in sites:
                    each.mock.reset()
    return results


def figures(result):
    if not result:
        return ["", "", "", "", "", FAILED]
    small, large, job, grows = result
    ratios = (f"{round(job, 1):g}x", f"{large.ms / small.ms:.1f}x")
    return [ms(small.ms), ms(large.ms), *ratios, ms(large.wait_ms), GROWS * grows]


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
    head = ["Feature", "Interface"]
    rows = {feature: [feature.name, feature.interface] for feature in options.features}
    for database in [options.database] if options.database else DATABASES:
        results = time_all(options.features, database)
        head += [f"{DATABASES[database]}: small", "large", "job", "ratio", "wait", "verdict"]
        for feature, row in rows.items():
            row += figures(results.get(feature))
    print_table([head, *rows.values()])
    if amiss := [f"{row[0]} ({row[1]})" for row in rows.values() if FAILED in row or GROWS in row]:
        sys.exit(f"Failed, or grew faster than the job: {'; '.join(amiss)}.")
    print("\nNothing grew faster than its job.")


if __name__ == "__main__":
    main()

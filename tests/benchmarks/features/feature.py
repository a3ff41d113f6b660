"""What a feature is, and how often it is timed."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

from tests.benchmarks.features.sizes import growth

MOST_RUNS, ENOUGH_SECONDS = 7, 0.6


class Timing(NamedTuple):
    ms: float
    wait_ms: float | None  # In the page, for a sign of progress. Elsewhere, another member's longest.


class Feature(NamedTuple):
    interface: str
    name: str
    job: float  # How many times more it has to do on the large store.
    run: Callable  # Takes a site, and times one thing there.

    def timed(self, site):
        """The medians of as many runs as there is time for."""
        site.timings, deadline = [], time.monotonic() + ENOUGH_SECONDS
        while len(site.timings) < MOST_RUNS and time.monotonic() < deadline:
            self.run(site)
        waits = [timing.wait_ms for timing in site.timings if timing.wait_ms is not None]
        times = [timing.ms for timing in site.timings]
        return Timing(statistics.median_low(times), statistics.median_low(waits) if waits else None)


class Features(list):
    """One interface's. An instance is also the decorator that adds one."""

    def __init__(self, interface):
        self._interface = interface

    def __call__(self, name, *grows_with):
        return lambda run: self.append(Feature(self._interface, name, growth(*grows_with), run))

    def get(self, name, path, *grows_with):
        self(name, *grows_with)(lambda site: site.time("GET", path))

"""What a feature is, how often it is timed, and when it counts as growing faster than its job."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

from tests.benchmarks.features.sizes import growth

MOST_RUNS, ENOUGH_SECONDS = 21, 0.6
SECOND_LOOK_SECONDS = 5
NOISE = 1.5
SLACK_MS, FRAME_MS = 1, 17


class Timing(NamedTuple):
    ms: float
    wait_ms: float | None  # In the page, for a sign of progress. Elsewhere, another member's longest.
    output: int = 1  # How much it gave back, where the size of the store does not settle that.

    @classmethod
    def median(cls, timings):
        each = ([value for value in values if value is not None] for values in zip(*timings, strict=True))
        return cls(*(statistics.median_low(values) if values else None for values in each))


class Result(NamedTuple):
    small: Timing
    large: Timing
    job: float
    grows: bool


class Feature(NamedTuple):
    interface: str
    name: str
    job: float  # How many times more it has to do on the large store, for the same output.
    run: Callable  # Takes a site, and times one thing there.

    def timed(self, sites):
        """One that seems to grow is timed for longer, since a single slow run can make it seem so."""
        result = self._timed_for(ENOUGH_SECONDS, sites)
        return self._timed_for(SECOND_LOOK_SECONDS, sites) if result.grows else result

    def _timed_for(self, seconds, sites):
        """The sites take turns, so that a slow spell of the machine's falls on both."""
        spent = dict.fromkeys(sites, 0)
        for site in sites:
            site.timings = []
        for _ in range(MOST_RUNS):
            for site in (site for site in sites if spent[site] < seconds):
                began = time.monotonic()
                self.run(site)
                site.rest()
                spent[site] += time.monotonic() - began
        small, large = (Timing.median(site.timings) for site in sites)
        job = self.job * large.output / small.output
        slack_ms = FRAME_MS if self.interface == "page" else SLACK_MS
        return Result(small, large, job, grows=large.ms > NOISE * job * small.ms + slack_ms)


class Features(list):
    """One interface's. An instance is also the decorator that adds one."""

    def __init__(self, interface):
        self._interface = interface

    def __call__(self, name, *grows_with):
        return lambda run: self.append(Feature(self._interface, name, growth(*grows_with), run))

    def get(self, name, path, *grows_with):
        self(name, *grows_with)(lambda site: site.time("GET", path))

"""Under load, lets several deltas share one read and one write, which is most of what a delta costs."""

import time
from collections.abc import Sized

import gevent

UNPACED_STREAMS = 20
PAUSE_PER_STREAM_SECONDS = 0.001
LONGEST_PAUSE_SECONDS = 0.11
TURN_SECONDS = 0.002


class Pace:
    def __init__(self, streams: Sized) -> None:
        self._streams = streams

    def give_way(self) -> float:
        """Lets other greenlets run, and returns the time until which the caller may keep reading."""
        crowd = len(self._streams) - UNPACED_STREAMS
        gevent.sleep(min(max(crowd, 0) * PAUSE_PER_STREAM_SECONDS, LONGEST_PAUSE_SECONDS))
        return time.monotonic() + TURN_SECONDS

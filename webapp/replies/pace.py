"""Under load, lets several deltas share one read and one write, which is most of what a delta costs."""

import time
from collections.abc import Sized

import gevent

UNPACED_STREAMS = 20
PAUSE_PER_STREAM_SECONDS = 0.001
DELAY_BUDGET_SECONDS = 0.17
SHORTEST_BUDGET_SECONDS = 0.09
WAKES_PER_DELTA = 3  # To read it, to end the pause and to write it. A busy process is late for each.
TURN_SECONDS = 0.002
BUSY_TURN_EVENTS = 20  # A turn with so many was spent reading, not waiting.
POLLING_PAUSE_SECONDS = 1e-6  # After a pause of none, gevent may go on without looking at any socket.


class Pace:
    def __init__(self, streams: Sized) -> None:
        self._streams = streams
        self._lateness = 0.0  # The worst of late, fading with each pause.

    def give_way(self, events_of_last_turn: int) -> float:
        """Lets other greenlets run, and returns the time until which the caller may keep reading."""
        budget = max(DELAY_BUDGET_SECONDS - WAKES_PER_DELTA * self._lateness, SHORTEST_BUDGET_SECONDS)
        pause = min(max(len(self._streams) - UNPACED_STREAMS, 0) * PAUSE_PER_STREAM_SECONDS, budget)
        if events_of_last_turn >= BUSY_TURN_EVENTS:
            pause = max(pause, POLLING_PAUSE_SECONDS)
        due = time.monotonic() + pause
        gevent.sleep(pause)
        now = time.monotonic()
        self._lateness = max(now - due, 0.999 * self._lateness)
        return now + TURN_SECONDS

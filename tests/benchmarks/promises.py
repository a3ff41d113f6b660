"""The times in docs/reliability.md, on default settings: python -m tests.benchmarks.promises"""

import contextlib
import itertools
import tempfile
import time

from tests.support.api import Api, each_worker, text_of
from webapp.testing import MockProcess, RilletProcess

PACE = 0.005


def flowing(mock, api):
    upstream = mock.queue(["x"] * 5000, pace=PACE)
    return upstream, api.ask().until(text="x")


def stop_seconds(mock, asker, stopper):
    upstream, stream = flowing(mock, asker)
    connection = stopper.connect()
    began = time.time()
    connection.request("POST", f"/api/replies/{stream.id}/stop")
    return upstream.wait().ended_at - began


def arrivals(stream, seconds):
    """When each read brought new text."""
    times, end = [time.monotonic()], time.monotonic() + seconds
    while times[-1] < end:
        stream.next()
        if time.monotonic() - times[-1] > PACE / 2:
            times.append(time.monotonic())
    return times


def main():
    with tempfile.TemporaryDirectory() as folder, MockProcess() as mock:
        with RilletProcess(folder, "--workers", "2", env=mock.env) as server:
            asker, other = each_worker(server)
            for name, stopper in (("its own worker", asker), ("another worker", other)):
                slowest = max(stop_seconds(mock, asker, stopper) for _ in range(10))
                print(f"Stop through {name} closes the upstream within {1000 * slowest:.0f} ms")
            followed = flowing(mock, asker)[1]
            times = arrivals(other.follow(followed.id), 4)
            gap = max(b - a for a, b in itertools.pairwise(times))
            print(f"Another worker's follower: {len(times) / 4:.0f} updates a second, longest gap {1000 * gap:.0f} ms")
            asker.stop(followed.id)
            doomed = []
            for _ in range(10):  # Begun at different times.
                doomed.append(flowing(mock, asker)[1])
                time.sleep(0.13)
        for stream in doomed:
            with contextlib.suppress(Exception):
                stream.finish()

        began = time.monotonic()
        with RilletProcess(folder, env=mock.env) as server:
            kept = [text_of(Api(server).ended(stream.id)) for stream in doomed]
            print(f"After kill -9, replies are interrupted {time.monotonic() - began:.1f} s from the restart")
            lost = max(len(stream.text) - len(text) for stream, text in zip(doomed, kept, strict=True))
            print(f"The most that one lost: {1000 * lost * PACE:.0f} ms of text")
            began = time.monotonic()
            server.stop()
            print(f"An idle server exits in {1000 * (time.monotonic() - began):.0f} ms")


if __name__ == "__main__":
    main()

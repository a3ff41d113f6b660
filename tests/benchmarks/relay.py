"""CPU, delay and memory under many streams, beside FastAPI over the official SDK: python -m tests.benchmarks.relay

It needs the `benchmarks` dependency group, and reads the load generator and the baseline from ../shared/yardstick.
"""

import resource
import runpy
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

from tests.support.api import Api, until, workers_of
from webapp.testing import RilletProcess
from webapp.testing.processes import clean_environment

YARDSTICK = Path(__file__).parents[3] / "shared/yardstick"
UPSTREAM_PORT, BASELINE_PORT = 8600, 8601
UPSTREAM = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{UPSTREAM_PORT}", "ANTHROPIC_API_KEY": "any"}
RUNS = 3


def measure(*arguments, **options):
    if not YARDSTICK.is_dir():
        sys.exit("The load generator is not in ../shared/yardstick.")
    return runpy.run_path(str(YARDSTICK / "relay_load.py"))["measure"](*arguments, **options)


def load(server, streams, rate, seconds=5):
    port = int(server.url.rpartition(":")[2])
    return measure(port, server.process.pid, UPSTREAM_PORT, streams, rate, seconds, "/api/replies", {"text": "hi"})


def baseline():
    command = [sys.executable, "-m", "uvicorn", "--app-dir", YARDSTICK / "peers", "sdk_relay:app"]
    command += ["--port", str(BASELINE_PORT), "--log-level", "warning"]
    with subprocess.Popen(command, env=clean_environment(UPSTREAM)) as server:
        try:
            until(psutil.Process(server.pid).net_connections, "the baseline listens")
            measure(BASELINE_PORT, server.pid, UPSTREAM_PORT, 1, 5, 1)
            return measure(BASELINE_PORT, server.pid, UPSTREAM_PORT, 200, 50)
        finally:
            server.terminate()


def megabytes(server):
    return sum(each.memory_info().rss for each in [psutil.Process(server.process.pid), *workers_of(server)]) >> 20


def time_page_loads(server, done, seconds):
    while not done.wait(0.5):
        began = time.monotonic()
        Api(server).send("GET", "/")[1].read()
        seconds.append(time.monotonic() - began)


def compare_cpu(server):
    ratios = []
    for _ in range(RUNS):
        theirs, ours = baseline(), load(server, 200, 50)
        print(f"200 x 50/s  SDK:    {theirs}\n200 x 50/s  Rillet: {ours}")
        ratios.append(ours.cpu_us / theirs.cpu_us)
    print(f"CPU for each delta: {statistics.median(ratios):.2f} of the baseline's")


def carry_a_crowd(server):
    for _ in range(RUNS):
        done, page_seconds = threading.Event(), []
        threading.Thread(target=time_page_loads, args=(server, done, page_seconds)).start()
        result = load(server, 1000, 20)
        done.set()
        time.sleep(3)
        print(f"1,000 x 20/s: {result}; slowest page {1000 * max(page_seconds):.0f} ms; {megabytes(server)} MB after")


def main():
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limit))  # The usual soft limit, for Rillet to inherit.
    with tempfile.TemporaryDirectory() as folder, RilletProcess(folder, env=UPSTREAM) as server:
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
        print(f"Idle: {megabytes(server)} MB")
        print(f"One stream: {load(server, 1, 50, 2)}")
        for part in sys.argv[1:] or ["cpu", "crowd"]:
            {"cpu": compare_cpu, "crowd": carry_a_crowd}[part](server)


if __name__ == "__main__":
    main()

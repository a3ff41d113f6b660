"""Memory of a large import and export, and what they do to replies: python -m tests.benchmarks.large_import [MB]"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.features.texts import Writer
from tests.support.library import Library
from webapp.testing import MockProcess, RilletProcess
from webapp.testing.processes import RILLET, clean_environment

RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def write_export(path, megabytes):
    writer = Writer()
    chats = [writer.chat(20) for _ in range(500)]
    with path.open("w") as file:
        number = 0
        while file.tell() < megabytes * 1e6:
            file.write(("," if number else "[") + json.dumps(chats[number % 500] | {"uuid": str(number)}))
            number += 1
        file.write("]")


def replies_until(library, done):
    """How long a whole instant reply takes meanwhile. It has to write twice."""
    times = []
    while not (times and done()):
        began = time.monotonic()
        library.ask("Hi")
        times.append(1000 * (time.monotonic() - began))
        time.sleep(0.1)
    return f"replies took a median of {statistics.median(times):.0f} ms and at most {max(times):.0f} ms"


def measure(library, *arguments):
    began, usages = time.monotonic(), []
    command = [*RILLET, *arguments, "--data-dir", library.server.data_dir]
    child = subprocess.Popen(command, env=clean_environment())

    def ended():
        pid, status, usage = os.wait4(child.pid, os.WNOHANG)
        assert status == 0
        usages.append(usage)
        return pid

    replies = replies_until(library, ended)
    peak = usages[-1].ru_maxrss * RSS_UNIT / 1e6
    print(f"rillet {arguments[0]}: {time.monotonic() - began:.0f} s, peak {peak:.0f} MB; {replies}")


def main(megabytes="500"):
    with tempfile.TemporaryDirectory() as folder, MockProcess("--pace", "0") as mock:
        export, data = Path(folder, "conversations.json"), Path(folder, "data")
        with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts from that of this process.
            apart.submit(write_export, export, int(megabytes)).result()
        with RilletProcess(data, env=mock.env) as server:
            library = Library(server)
            library.ask("Warm up")
            idle_until = time.monotonic() + 2
            print(f"Idle: {replies_until(library, lambda: time.monotonic() > idle_until)}")
            measure(library, "import", export)
            print(f"{megabytes} MB became a database of {(data / 'rillet.db').stat().st_size / 1e6:.0f} MB")
            measure(library, "export", export)


if __name__ == "__main__":
    main(*sys.argv[1:])

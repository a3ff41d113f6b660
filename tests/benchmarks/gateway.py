"""The gateway's CPU and delay beside the page's, under the same load: python -m tests.benchmarks.gateway

It needs what `relay` needs.
"""

import statistics
import tempfile

from tests.benchmarks.relay import RUNS, UPSTREAM, UPSTREAM_PORT, load, measure
from webapp.accounts.tokens import digest
from webapp.settings import Settings
from webapp.store import keys
from webapp.store.migrate import open_database
from webapp.testing import RilletProcess

STREAMS, RATE = 200, 50
LOAD_GENERATORS_KEY = "sk-yardstick"


def main():
    with tempfile.TemporaryDirectory() as folder, RilletProcess(folder, env=UPSTREAM) as server:
        with open_database(Settings(data_dir=server.data_dir)).write() as connection:
            keys.add(connection, keys.Key("load", "local", "Load", "", []), digest(LOAD_GENERATORS_KEY))
        port, ratios = int(server.url.rpartition(":")[2]), []
        load(server, 1, RATE, 1)
        for _ in range(RUNS):
            page = load(server, STREAMS, RATE)
            gateway = measure(port, server.process.pid, UPSTREAM_PORT, STREAMS, RATE)
            print(f"Page:    {page}\nGateway: {gateway}")
            ratios.append(gateway.cpu_us / page.cpu_us)
        print(f"CPU for each delta: {statistics.median(ratios):.2f} of the page's")


if __name__ == "__main__":
    main()

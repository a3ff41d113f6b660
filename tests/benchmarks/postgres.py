"""How many streams one PostgreSQL carries, and where the time goes: python -m tests.benchmarks.postgres

It uses the load generator of `relay`, and so needs what that needs.
"""

import tempfile

import psutil

from tests.benchmarks.relay import UPSTREAM, load
from tests.support.postgres import Postgres
from webapp.testing import RilletProcess

RATE, SECONDS = 20, 8


def cpu_seconds(postgres):
    server = psutil.Process(postgres.process.pid)
    return sum(server.cpu_times()[:4]) + sum(sum(each.cpu_times()[:2]) for each in server.children())


def main():
    with tempfile.TemporaryDirectory() as folder, Postgres(durable=True) as postgres:
        env = UPSTREAM | {"DATABASE_URL": postgres.database("load")}
        with RilletProcess(folder, env=env) as server:
            load(server, 1, 5, 1)
            for streams in (250, 500, 1000):
                before = cpu_seconds(postgres)
                result = load(server, streams, RATE, SECONDS)
                cores = (cpu_seconds(postgres) - before) / SECONDS
                print(f"{streams:,} x {RATE}/s: {result}")
                print(f"  cores: Rillet {result.cpu_us * streams * RATE / 1e6:.2f}, PostgreSQL {cores:.2f}")


if __name__ == "__main__":
    main()

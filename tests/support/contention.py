"""A program that is patched as a worker is, in which threads and greenlets contend for libraries' locks."""

import sys

import gevent

from webapp.cli.worker import Worker
from webapp.threads import in_thread

worker = Worker.__new__(Worker)
worker.sockets = []
worker.patch()

import logging  # noqa: E402
import threading  # noqa: E402
import time  # noqa: E402
from unittest.mock import Mock  # noqa: E402

from sqlalchemy import QueuePool  # noqa: E402

ROUNDS, THREADS, GREENLETS = int(sys.argv[1]), 4, 3


class SlowStream:
    lines = 0

    def write(self, _text):
        before = self.lines
        time.sleep(0.0001)
        self.lines = before + 1


def contend(job):
    tasks = [gevent.spawn(in_thread, job) for _ in range(THREADS)] + [gevent.spawn(job) for _ in range(GREENLETS)]
    assert len(gevent.joinall(tasks, timeout=10, raise_error=True)) == len(tasks), f"{job.__name__} hung"


def log():
    logger.warning("A line")


def borrow():
    connection = pool.connect()
    time.sleep(0.0001)
    connection.close()


sys.setswitchinterval(1e-5)
logger, pool = logging.getLogger("contended"), QueuePool(Mock, pool_size=2, max_overflow=0, reset_on_return=None)
logger.addHandler(logging.StreamHandler(stream := SlowStream()))
for _ in range(ROUNDS):
    contend(log)
    contend(borrow)
assert stream.lines == ROUNDS * (THREADS + GREENLETS)

with (lock := threading.Lock()):
    assert not lock.acquire(blocking=False)
    assert not lock.acquire(timeout=0.01)
    assert not in_thread(lambda: lock.acquire(timeout=0))
assert not lock.locked()

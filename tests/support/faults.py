"""A reply to inflict faults on, and ways to take the database from a running server."""

import contextlib

import psutil

from tests.support.api import workers_of
from tests.support.databases import environment_for, transaction


def half_done(api, claude_mock):
    """Held after "One ", and again after "two "."""
    upstream = claude_mock.queue(["One ", "two ", "three"], hold_after=["One ", "two "])
    return upstream, api.ask().until(text="One ")


@contextlib.contextmanager
def write_lock(server):
    with transaction(server.data_dir) as sql:
        sql("LOCK holders IN EXCLUSIVE MODE" if environment_for(server.data_dir) else "BEGIN IMMEDIATE")
        yield


@contextlib.contextmanager
def full_disk(server):
    """No worker can write a byte to any file."""
    limits = {worker: worker.rlimit(psutil.RLIMIT_FSIZE) for worker in workers_of(server)}
    for worker, (_, hard) in limits.items():
        worker.rlimit(psutil.RLIMIT_FSIZE, (0, hard))
    try:
        yield
    finally:
        for worker, limit in limits.items():
            worker.rlimit(psutil.RLIMIT_FSIZE, limit)

"""Keeps garbage collection from stalling streams, and gives memory back after a crowd has left."""

import ctypes
import gc
import os
import sys
from collections.abc import Callable

CROWD = 50


def use_system_allocator() -> None:
    """Starts this process again if need be. Python's own allocator keeps half of what a crowd took."""
    if sys.platform == "linux" and "PYTHONMALLOC" not in os.environ:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONMALLOC": "malloc"})


def run_apart(job: Callable[[], object]) -> int | None:
    """Runs a job in a copy of this process, whose memory goes with it, and gives the exit code."""
    import multiprocessing  # Not before gevent has patched.

    copy = multiprocessing.get_context("fork").Process(target=job)
    copy.start()
    copy.join()
    return copy.exitcode


class Memory:
    def __init__(self) -> None:
        # A full collection walks every object: spare it the modules, and run it seldom.
        gc.collect()
        gc.freeze()
        gc.set_threshold(10_000, 2, 100)
        self._crowded = False

    def tidy(self, requests: int) -> None:
        if requests >= CROWD:
            self._crowded = True
        elif self._crowded:
            self._crowded = False
            gc.collect()
            if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # glibc alone keeps freed pages.
                trim(0)

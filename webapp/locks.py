"""A lock that greenlets and real threads can share, in place of the one that gevent patches in.

gevent's leaves the waking of a waiter to the loop of the thread that released it, and a pool thread's loop does not
run once its work is done. Libraries lock where we cannot see it: in logging, imports, caches and connection pools.
"""

import _thread
import functools
import threading
from collections.abc import Callable

import gevent
from gevent.event import Event
from gevent.monkey import get_original

LOOP_ALIVE_SECONDS = 60  # gevent takes a wait with no timer and no socket for a deadlock.

_native_lock: Callable[[], _thread.LockType] = get_original("_thread", "allocate_lock")


def install() -> None:
    """Call right after gevent has patched. The rest of `threading` is built on these."""
    _thread.allocate_lock = threading.Lock = threading._allocate_lock = Lock  # type: ignore[assignment, attr-defined]


class Lock:
    def __init__(self) -> None:
        self._native = _native_lock()  # Never waited for, as that would hold up every greenlet of the thread.
        self._wakers: list[Callable[[], object]] = []

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        return self._native.acquire(False) or (blocking and self._wait(None if timeout == -1 else timeout))

    def release(self) -> None:
        self._native.release()
        for wake in self._wakers[:]:
            wake()

    def locked(self) -> bool:
        return self._native.locked()

    def __exit__(self, *_: object) -> None:
        self.release()

    __enter__ = acquire
    _at_fork_reinit = __init__

    def _wait(self, seconds: float | None) -> bool:
        released = Event()  # Only this thread touches it.
        wake = functools.partial(gevent.get_hub().loop.run_callback_threadsafe, released.set)
        self._wakers.append(wake)
        try:
            with gevent.Timeout(seconds, False):
                while not self._native.acquire(False):
                    released.wait(LOOP_ALIVE_SECONDS)
                    released.clear()
                return True
            return False
        finally:
            self._wakers.remove(wake)

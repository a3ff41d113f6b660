"""A real thread, for work that would otherwise stall every greenlet."""

from collections.abc import Callable
from typing import TypeVar

import gevent

Result = TypeVar("Result")


def in_thread(work: Callable[[], Result]) -> Result:
    """`work` may take `threading`'s locks. It must not wait on or set gevent's own events, queues and semaphores."""

    def outcome() -> tuple[Result] | Exception:
        try:
            return (work(),)
        except Exception as error:  # noqa: BLE001 (raised below; the pool would print it as a crash)
            return error

    result: tuple[Result] | Exception = gevent.get_hub().threadpool.apply(outcome)
    if isinstance(result, Exception):
        raise result
    return result[0]

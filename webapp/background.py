"""Chores that a process repeats for as long as it lives."""

import logging
from collections.abc import Callable

import gevent

from webapp.errors import Refusal

logger = logging.getLogger("rillet")

PAUSE_AFTER_FAILURE_SECONDS = 0.25


def repeat(chore: Callable[[], object], wait: Callable[[], object]) -> None:
    """A chore that fails is tried again, and the same failure is logged only once in a row."""

    def loop() -> None:
        last_failure = None
        while True:
            wait()
            try:
                chore()
                last_failure = None
            except Exception as error:
                if str(error) != last_failure:
                    logger.warning("%s: %s", chore.__qualname__, error, exc_info=not isinstance(error, Refusal))
                last_failure = str(error)
                gevent.sleep(PAUSE_AFTER_FAILURE_SECONDS)

    gevent.spawn(loop)


def every(seconds: float, chore: Callable[[], object]) -> None:
    repeat(chore, lambda: gevent.sleep(seconds))

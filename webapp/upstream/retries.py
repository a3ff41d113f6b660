"""How long to wait for an answer, and before asking again."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from webapp.upstream.errors import UpstreamError

MAX_RETRIES = 2
LONGEST_WAIT_SECONDS = 60


def patience(*, streamed: bool) -> int:
    """How many times the usual silence to bear. A whole message is silent until it is done."""
    return 1 if streamed else 4


def delay_before_retry(error: UpstreamError, retries_so_far: int) -> float | None:
    """None means give up."""
    if not error.transient or retries_so_far >= MAX_RETRIES:
        return None
    if (asked := _asked_wait(error.headers)) > 0:
        return asked if asked <= LONGEST_WAIT_SECONDS else None
    return min(0.5 * 2.0**retries_so_far, 8) * random.uniform(0.75, 1)


def _asked_wait(headers: Mapping[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after")):
            return mktime_tz(date) - time.time()
    return 0

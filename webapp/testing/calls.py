"""JSON over HTTP, and waiting for a condition."""

import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
PATIENCE = 30.0
"""Seconds to wait for something that should happen. Only a failing test ever waits this long."""


class Refused(Exception):
    """The server answered with an error; this is its message."""


def call(method: str, url: str, body: object = None) -> Any:
    from urllib.error import HTTPError
    from urllib.request import ProxyHandler, Request, build_opener

    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"content-type": "application/json"}, method=method)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return json.loads(response.read() or "null")
    except HTTPError as error:
        with error:
            raise Refused(json.load(error)["error"]["message"]) from None


def wait_for(look: Callable[[], T | None], describe: Callable[[], str], timeout: float = PATIENCE) -> T:
    """Return what `look` finds as soon as it finds something."""
    deadline = time.monotonic() + timeout
    while (found := look()) is None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"After {timeout:g} s, {describe()}")
        time.sleep(0.02)
    return found

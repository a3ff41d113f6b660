"""A Python client for the mock's control API."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlencode

from webapp.testing.calls import PATIENCE, call, wait_for


@dataclass(frozen=True)
class MockRequest:
    """A request that the mock received, and how its answer stood when this was read."""

    method: str
    path: str
    headers: dict[str, str]
    body: Any
    scenario: int | None
    status: int | None
    refusal: str | None
    state: Literal["streaming", "held", "complete", "cut", "hung_up"]
    received_at: float
    ended_at: float | None

    @property
    def hung_up(self) -> bool:
        return self.state == "hung_up"


STAGES: dict[str, Callable[[MockRequest], bool]] = {
    "received": lambda _: True,
    "held": lambda request: request.state == "held",
    "ended": lambda request: bool(request.ended_at),
}


class MockControl:
    """Drives the mock at `url`, whoever started it."""

    def __init__(self, url: str) -> None:
        self.url = url

    @property
    def env(self) -> dict[str, str]:
        """The variables that point an official SDK, or Rillet, at this mock."""
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": "sk-ant-mock"}

    def queue(self, text: str | list[str] | None = None, **fields: Any) -> "QueuedReply":
        """Queue a scenario with the fields in docs/mock.md. `sse` and `body` may also be bytes or a Path."""
        for name in ("sse", "body"):
            value = fields.get(name)
            if isinstance(value, bytes | Path):
                data = value.read_bytes() if isinstance(value, Path) else value
                fields |= {name: base64.b64encode(data).decode(), "base64": True}
        return QueuedReply(self, self._call("POST", "queue", {"text": text, **fields})["id"])

    def hold(self) -> None:
        """Freeze every reply, present and future, until `release`."""
        self._call("POST", "hold")

    def release(self, scenario: int | None = None) -> None:
        """Let replies pass their next hold, whether or not they have reached it yet."""
        self._call("POST", "release" if scenario is None else f"queue/{scenario}/release")

    def configure(self, **settings: Any) -> None:
        """Set `keys`, `models` or `pace` until the next reset."""
        self._call("PATCH", "settings", settings)

    def reset(self) -> None:
        """End replies under way, and forget the queue, the requests, the settings and the prompt cache."""
        self._call("POST", "reset")

    def requests(self, path: str | None = "/v1/messages", scenario: int | None = None) -> list[MockRequest]:
        """The requests to `path` (None for any), oldest first."""
        filters = {name: value for name, value in (("path", path), ("scenario", scenario)) if value is not None}
        return [MockRequest(**item) for item in self._call("GET", f"requests?{urlencode(filters)}")["requests"]]

    def wait_for_requests(self, count: int = 1, timeout: float = PATIENCE) -> list[MockRequest]:
        return wait_for(
            lambda: found if len(found := self.requests()) >= count else None,
            lambda: f"fewer than {count} requests have come. {self.summary()}",
            timeout,
        )

    def summary(self) -> str:
        lines = [f"\n  {item.path} {item.status} {item.refusal or item.state}" for item in self.requests(None)]
        return f"The mock received:{''.join(lines) or ' nothing'}"

    def _call(self, method: str, path: str, body: object = None) -> Any:
        return call(method, f"{self.url}/control/{path}", body)


@dataclass(frozen=True)
class QueuedReply:
    mock: MockControl
    id: int

    def release(self) -> None:
        self.mock.release(self.id)

    def wait(self, until: Literal["received", "held", "ended"] = "ended", timeout: float = PATIENCE) -> MockRequest:
        """Wait until the request that this reply answers has got so far, and return it."""
        if until not in STAGES:
            raise ValueError(f"`until` must be one of {', '.join(STAGES)}, not {until!r}.")

        def look() -> MockRequest | None:
            return next(filter(STAGES[until], self.mock.requests(None, self.id)[-1:]), None)

        return wait_for(look, lambda: f"the reply has not been {until}. {self.mock.summary()}", timeout)

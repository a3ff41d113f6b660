"""A caller's request. It goes upstream as it came; only what limits apply to is read from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.upstream import client
from webapp.upstream.client import Answer
from webapp.upstream.endpoint import Endpoint

MAX_BODY_BYTES = 32 << 20
MAX_KEPT_BYTES = 1_000_000
FORWARDED_HEADERS = ("anthropic-version", "anthropic-beta")


class _MayNameModel(msgspec.Struct):
    model: Any = None


class Fields(msgspec.Struct):
    """Loosely typed, since it is for the upstream to say what is valid."""

    model: Any = None
    max_tokens: Any = None
    stream: Any = None
    tools: list[_MayNameModel] | None = None
    fallbacks: list[_MayNameModel] | str | None = None

    @property
    def models(self) -> list[object]:
        """All that may answer: an advisor tool and fallbacks bring in more, and "default" could be any."""
        fallbacks = [_MayNameModel(self.fallbacks)] if isinstance(self.fallbacks, str) else self.fallbacks
        return [self.model, *(each.model for each in [*(self.tools or ()), *(fallbacks or ())] if each.model)]


@dataclass
class Request:
    target: str  # The path and the query.
    headers: dict[str, str]
    body: bytes | None

    @cached_property
    def fields(self) -> Fields:
        try:
            return msgspec.json.decode(self.body or b"", type=Fields)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"The request body is not valid: {error}.") from None

    def send(self, endpoint: Endpoint) -> Answer:
        answer = client.send(endpoint, self.target, self.body, self._sent_headers)
        answer.keep_unless_stream()
        return answer

    def stored(self, endpoint: Endpoint) -> Json:
        """For the inspector."""
        body = self.body or b""
        return {
            "url": endpoint.base_url + self.target,
            "headers": self._sent_headers,
            "auth": endpoint.auth_scheme,
            "verbatim": body.decode(errors="replace") if len(body) <= MAX_KEPT_BYTES else None,
        }

    @property
    def _sent_headers(self) -> dict[str, str]:
        return self.headers | {"content-type": "application/json"}

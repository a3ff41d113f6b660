"""Token counts. A missing or malformed count is zero."""

from dataclasses import dataclass
from typing import Self

from webapp.protocol.events import Json


def count(fields: object, *path: str) -> int:
    for name in path:
        fields = fields.get(name) if isinstance(fields, dict) else None
    return fields if isinstance(fields, int) and 0 <= fields < 2**31 else 0


@dataclass(frozen=True)
class Usage:
    input_tokens: int  # The whole prompt: fresh, read from the cache and written to it.
    cache_read_tokens: int
    cache_write_tokens: int
    output_tokens: int
    web_searches: int

    @classmethod
    def of(cls, *messages: Json) -> Self:
        def total(*path: str) -> int:
            return sum(count(message, "usage", *path) for message in messages)

        read, written = total("cache_read_input_tokens"), total("cache_creation_input_tokens")
        return cls(
            input_tokens=total("input_tokens") + read + written,
            cache_read_tokens=read,
            cache_write_tokens=written,
            output_tokens=total("output_tokens"),
            web_searches=total("server_tool_use", "web_search_requests"),
        )

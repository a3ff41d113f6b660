"""The prompt cache, as far as it shows in a reply's usage."""

import hashlib
import time
from typing import NamedTuple

from webapp.mock.models import find_model
from webapp.mock.prompt import digest, part_tokens, parts
from webapp.protocol.events import Json

LIFETIMES = {"5m": 300, "1h": 3600}
LOOKBACK_BLOCKS = 20


class Prefix(NamedTuple):
    key: str
    tokens: int
    marker: Json | None


def _prefixes(request: Json) -> list[Prefix]:
    read, tokens, prefixes = hashlib.sha256(request["model"].encode()), 0, []
    # Thinking and effort sit between the system prompt and the messages.
    options = digest(request.get("thinking"), (request.get("output_config") or {}).get("effort"))
    for part in parts(request):
        read.update(part.fingerprint())
        tokens += part_tokens(part)
        key = read.hexdigest() + (options if part.path.startswith("messages") else "")
        prefixes.append(Prefix(key, tokens, part.block.get("cache_control")))
    if prefixes and request.get("cache_control"):
        prefixes[-1] = prefixes[-1]._replace(marker=request["cache_control"])
    return prefixes


class PromptCache:
    def __init__(self) -> None:
        self._expiry: dict[str, float] = {}

    def use(self, request: Json) -> Json:
        """Read and write the cache as this request would, and return its input usage."""
        now = time.monotonic()
        self._expiry = {key: expiry for key, expiry in self._expiry.items() if expiry > now}
        prefixes = _prefixes(request)
        minimum = find_model(request["model"]).cache_minimum
        marked = [
            (index, prefix.marker.get("ttl") or "5m")
            for index, prefix in enumerate(prefixes)
            if prefix.marker and prefix.tokens >= minimum
        ]
        near = (prefix for index, _ in marked for prefix in prefixes[max(0, index - LOOKBACK_BLOCKS) : index + 1])
        cached = read = max((prefix.tokens for prefix in near if prefix.key in self._expiry), default=0)
        written = dict.fromkeys(LIFETIMES, 0)
        for index, ttl in marked:
            key, tokens, _ = prefixes[index]
            self._expiry[key] = now + LIFETIMES[ttl]
            written[ttl] += max(0, tokens - cached)
            cached = max(cached, tokens)
        return {
            "input_tokens": (prefixes[-1].tokens if prefixes else 0) - cached,
            "cache_creation_input_tokens": cached - read,
            "cache_read_input_tokens": read,
            "cache_creation": {f"ephemeral_{ttl}_input_tokens": tokens for ttl, tokens in written.items()},
        }

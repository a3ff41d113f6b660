"""Signatures and encrypted content: issuing them, and knowing them again.

The mock's own prove themselves, so a conversation outlives a restart and can move between workers.
Those in a replayed recording cannot, so `Issued` remembers them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from webapp.mock.prompt import Part, digest, parts
from webapp.protocol.events import THINKING, Json


class Seal(NamedTuple):
    """What a thinking block is bound to, as digests."""

    thought: str
    prefix: str | None
    previous: str


class Chain:
    """Follows a prompt block by block, and tells what the next thinking block would be bound to."""

    def __init__(self, request: Json | None = None) -> None:
        self._read = hashlib.sha256()
        self._prefix: str | None = None
        self.previous = ""
        for part in parts(request) if request else ():
            self.add(part)

    def add(self, part: Part) -> None:
        if part.role == "assistant" and part.type in THINKING:
            self.previous = digest(token_of(part.block))
            return
        self._read.update(part.fingerprint())
        if part.role != "assistant":
            self._prefix = self._read.hexdigest()[:16]

    def seal(self, block: Json) -> Seal:
        return Seal(digest(block.get("thinking")), self._prefix, self.previous)


def token_field(block: Json) -> str:
    return "signature" if block["type"] == "thinking" else "data"


def token_of(block: Json) -> str:
    return str(block.get(token_field(block)) or "")


def sign(*fields: str | None) -> str:
    text = ".".join(("mock", *(field or "" for field in fields)))
    return f"{text}.{digest(text)}"


def _signed_fields(token: str) -> list[str] | None:
    fields = token.split(".")[1:-1]
    return fields if sign(*fields) == token else None


def encrypted_fields(block: Json) -> Iterator[tuple[Json, str]]:
    """Each search result and web citation in the block, with the name of its opaque field."""
    for field, kind, name in (
        ("content", "web_search_result", "encrypted_content"),
        ("citations", "web_search_result_location", "encrypted_index"),
    ):
        items = block.get(field)
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and item.get("type") == kind:
                yield item, name


class Issued:
    """What the upstream has sent, and so must take back."""

    def __init__(self) -> None:
        self.block_types: set[str] = set()
        self._seals: defaultdict[str, set[Seal]] = defaultdict(set)
        self._encrypted: set[str] = set()
        self._pauses: set[bytes] = set()

    def add(self, message: Json, request: Json | None = None) -> None:
        """Remember a message. Its thinking is bound to `request`, or to nothing if that is None."""
        chain = Chain(request)
        before_reply = chain.previous
        for block in message.get("content") or ():
            part = Part("", "assistant", block)
            self.block_types.add(part.type)
            self._encrypted.update(digest(item.get(name)) for item, name in encrypted_fields(block))
            if part.type in THINKING and token_of(block):
                self._seals[digest(token_of(block))].add(chain.seal(block))
            chain.add(part)
            if part.type == "fallback":  # The declining model's thinking is left out of histories.
                chain.previous = before_reply
        if message.get("stop_reason") == "pause_turn" and message.get("content"):
            self._pauses.add(Part("", "assistant", message["content"][-1]).fingerprint())

    def seals_of(self, token: str) -> set[Seal]:
        fields = _signed_fields(token)
        if fields and len(fields) == len(Seal._fields):
            return {Seal(*fields)}
        return self._seals.get(digest(token), set())

    def encrypted(self, token: object) -> bool:
        return _signed_fields(str(token)) is not None or digest(token) in self._encrypted

    def paused_at(self, part: Part) -> bool:
        return part.fingerprint() in self._pauses

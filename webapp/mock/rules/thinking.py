"""Thinking goes back as it came, and after everything that it first came after."""

from webapp.mock.errors import invalid
from webapp.mock.prompt import digest, parts
from webapp.mock.seals import Chain, Issued, token_of
from webapp.protocol.events import THINKING, Json


def check_thinking(request: Json, issued: Issued) -> None:
    chain = Chain()
    predecessors: set[str] = set()
    for part in parts(request):
        if part.role == "assistant" and part.type in THINKING:
            token, here = token_of(part.block), chain.seal(part.block)
            seals = issued.seals_of(token)
            if not seals:
                raise invalid(part.path, f"Invalid signature in {part.type} block")
            # Thinking may be removed from the start, so the first block may have lost its predecessor.
            bound = [
                seal
                for seal in seals
                if seal.prefix is None or (seal.prefix == here.prefix and here.previous in ("", seal.previous))
            ]
            reordered = not bound and digest(token) in predecessors
            if reordered or all(seal.thought != here.thought for seal in seals):
                raise invalid(part.path, "thinking or redacted_thinking blocks cannot be modified or reordered")
            if not bound:
                raise invalid(
                    part.path,
                    f"Invalid signature in {part.type} block. The block is bound to a different conversation.",
                )
            predecessors.update(seal.previous for seal in bound)
        chain.add(part)

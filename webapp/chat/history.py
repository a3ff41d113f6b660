"""Builds the messages of the next request from a stored branch. Pure, and valid however a turn ended.

Thinking is signed over everything before it: the upstream, the system prompt, the tools and each earlier message.
So a reply goes back in one of two forms. It is *exact* while all that is unchanged, and *portable* (only text and
our own tools' calls) from the moment that any of it changes or the API refuses the history. A reply that has been
portable never becomes exact again, because later thinking was signed without it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from webapp.chat import replay
from webapp.protocol.events import Json

REFUSED_ATTACHMENTS = ("attachment_error", "request_too_large")
ATTACHMENTS_LEFT_OUT = "[The attachments of this message could not be sent.]"


@dataclass(frozen=True)
class Exchange:
    """A prompt and what has come of it."""

    text: str
    attachments: Sequence[Json] = ()
    binding: str | None = None  # Stands for the upstream, system prompt and tools that it was asked with.
    offered_tools: Sequence[str] = ()
    outcome: Json = field(default_factory=dict)  # As `Transcript.contents` gives it, plus `error` once ended.

    @property
    def messages(self) -> list[Json]:
        return self.outcome.get("messages") or []

    @property
    def exact_from(self) -> int:
        """Its messages before this one were portable already while it ran."""
        return self.outcome.get("portable_before") or 0

    @property
    def stop_reason(self) -> str | None:
        return self.messages[-1].get("stop_reason") if self.messages else None


def build_messages(branch: Sequence[Exchange]) -> list[Json]:
    """The last exchange is the one being answered, which may be between rounds."""
    first_exact = _first_exact(branch)
    messages: list[Json] = []
    call_ids: set[str] = set()
    for position, exchange in enumerate(branch):
        current = position == len(branch) - 1
        if exchange.stop_reason == "refusal" and not current:
            continue  # With the refused prompt in the history, the model would go on refusing.
        if prompt := list(_prompt_blocks(exchange)):
            messages.append({"role": "user", "content": prompt})
        exact_from = exchange.exact_from if position >= first_exact else None
        messages += replay.turns(exchange.outcome, exchange.offered_tools, exact_from, call_ids, resuming=current)
    return messages


def container_of(branch: Sequence[Exchange]) -> str | None:
    """Where the code in the exact replies ran. Unless a request names it, the files made there are gone."""
    for exchange in reversed(branch[_first_exact(branch) :]):
        for message in reversed(exchange.messages[exchange.exact_from :]):
            match message.get("container"):
                case {"id": str(container)}:
                    return container
    return None


def _first_exact(branch: Sequence[Exchange]) -> int:
    for position in reversed(range(len(branch))):
        if branch[position].binding != branch[-1].binding:
            return position + 1
        if branch[position].outcome.get("portable_before") is not None:
            return position
    return 0


def _prompt_blocks(exchange: Exchange) -> Iterator[Json]:
    if exchange.attachments and (exchange.outcome.get("error") or {}).get("type") in REFUSED_ATTACHMENTS:
        yield {"type": "text", "text": ATTACHMENTS_LEFT_OUT}
    else:
        yield from exchange.attachments
    if exchange.text.strip():
        yield {"type": "text", "text": exchange.text}

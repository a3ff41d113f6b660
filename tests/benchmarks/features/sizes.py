"""The two stores that every feature is timed on."""

from typing import NamedTuple


class Size(NamedTuple):
    name: str
    conversations: int  # Of ten messages on average.
    turns: int  # Of the long conversation.
    tokens: int  # Of the long reply.
    attachments: int  # Of one message.
    projects: int
    members: int
    days: int  # Of usage.


SMALL = Size("small", conversations=100, turns=20, tokens=1280, attachments=4, projects=2, members=5, days=36)
LARGE = Size(
    "large", conversations=10_000, turns=2000, tokens=128_000, attachments=20, projects=50, members=50, days=365
)


def growth(*fields):
    """How many times larger a job is on the large store, if it grows with each of these."""
    factor = 1
    for field in fields:
        factor *= getattr(LARGE, field) / getattr(SMALL, field)
    return factor

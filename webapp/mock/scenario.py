"""A scenario says how to answer a request: with what, how fast, and what goes wrong on the way."""

import base64
import re
from typing import Annotated

from msgspec import Meta, Struct

from webapp.mock.prompt import TOOL_CALLS
from webapp.protocol.events import Json

Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Point = Annotated[int, Meta(ge=0)] | Annotated[str, Meta(min_length=1)]
"""A place in a stream: after so many events, or right after this text."""

WRITTEN_FIELD = {"text": "text", "thinking": "thinking", **dict.fromkeys(TOOL_CALLS, "name")}
HEADER = re.compile(r"[\w-]+:[ -~]*", re.ASCII)


class Scenario(Struct, kw_only=True, forbid_unknown_fields=True):
    """docs/mock.md describes each field."""

    # Which requests it answers
    path: Annotated[str, Meta(pattern="^/v1/")] = "/v1/messages"
    prompt: str | None = None
    times: Count | None = None
    strict: bool = True

    # A message for the mock to compose
    thinking: str | None = None
    text: str | list[str] | None = None
    blocks: list[Json] = []
    stop_reason: str | None = None
    stop_sequence: str | None = None
    stop_details: Json | None = None
    usage: Json = {}
    model: str | None = None
    delta_size: Count | None = None

    # Or a response to send as it is
    events: list[Json] | None = None
    sse: str | None = None
    body: str | None = None
    base64: bool = False
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    headers: dict[str, str | int | float] = {}
    error: Json = {}

    # Timing
    delay: Seconds = 0
    pace: Seconds = 0
    read_size: Count | None = None
    seed: int | None = None

    # Interruptions
    hold_headers: bool = False
    hang_up: bool = False
    hold_after: Point | list[Point] = []
    stall_after: Point | None = None
    stall_for: Seconds | None = None
    cut_after: Point | None = None
    end_after: Point | None = None
    error_after: Point | None = None

    def __post_init__(self) -> None:
        self._check_nothing_is_ignored()
        for name, value in self.headers.items():
            if not HEADER.fullmatch(f"{name}:{value}"):
                raise ValueError(f"The header {name!r} must be one line of ASCII")
        for name, items in (("blocks", self.blocks), ("events", self.events or [])):
            for index, item in enumerate(items):
                for field in ("type", WRITTEN_FIELD.get(str(item.get("type")), "type")):
                    if not isinstance(item.get(field), str):
                        raise ValueError(f"`{name}[{index}]` needs a string `{field}`")

    def _check_nothing_is_ignored(self) -> None:
        composed = self.text is not None or self.thinking is not None or bool(self.blocks)
        if composed + sum(source is not None for source in (self.events, self.sse, self.body)) > 1:
            raise ValueError("Give only one of `text` (with `thinking` and `blocks`), `events`, `sse` and `body`")
        if composed and (self.status != 200 or self.path != "/v1/messages"):
            raise ValueError("A message comes only with status 200 from /v1/messages; use `body` or `error`")
        if self.error and self.status == 200 and self.error_after is None:
            raise ValueError("`error` needs a `status` or an `error_after`")
        if self.seed is not None and self.read_size is None:
            raise ValueError("`seed` needs a `read_size`")
        if self.stall_for is not None and self.stall_after is None:
            raise ValueError("`stall_for` needs a `stall_after`")

    @property
    def raw(self) -> bytes | None:
        """The bytes of `sse` or `body`."""
        text = self.body if self.sse is None else self.sse
        if text is None:
            return None
        return base64.b64decode(text, validate=True) if self.base64 else text.encode()

    @property
    def holds(self) -> list[Point]:
        return self.hold_after if isinstance(self.hold_after, list) else [self.hold_after]

    @property
    def points(self) -> list[tuple[str, Point]]:
        """Each interruption and its place, in the order that they take when the place is the same."""
        others = {
            "stall": self.stall_after,
            "error": self.error_after,
            "cut": self.cut_after,
            "end": self.end_after,
        }
        held = [("hold", point) for point in self.holds]
        return held + [(action, point) for action, point in others.items() if point is not None]

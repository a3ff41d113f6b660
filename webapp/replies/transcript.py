"""Folds a reply's log into its messages, tool results and timings."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Self

from webapp.protocol.events import Json
from webapp.protocol.fold import MessageFold
from webapp.protocol.usage import Usage
from webapp.replies.log import Entry

BURST_MS = 50  # Content that came faster than this was not streamed, so its own span says nothing of speed.


@dataclass
class Round:
    """One upstream request."""

    asked_ms: int
    request_id: str | None
    fold: MessageFold = field(default_factory=MessageFold)
    first_block_ms: int | None = None
    first_token_ms: int | None = None
    last_ms: int = 0
    thinking: dict[int, tuple[int, int]] = field(default_factory=dict)  # From and to, by block index.

    def add(self, event: Json, ms: int) -> None:
        self.fold.add(event)
        self.last_ms = ms
        kind, index = event["type"], event.get("index", 0)
        if kind == "content_block_delta":
            if self.first_token_ms is None:
                self.first_token_ms = ms
        elif kind == "content_block_start":
            self._start_block(index, event["content_block"], ms)
        if self.thinking and kind.startswith("content_block") and index in self.thinking:
            self.thinking[index] = (self.thinking[index][0], ms)

    def _start_block(self, index: int, block: Json, ms: int) -> None:
        if self.first_block_ms is None:
            self.first_block_ms = ms
        if block["type"] == "thinking":
            self.thinking[index] = (ms, ms)
        elif self.first_token_ms is None and (block["type"] != "text" or block.get("text")):
            self.first_token_ms = ms

    @property
    def answered(self) -> bool:
        return self.first_token_ms is not None or self.fold.stop_reason is not None

    @property
    def writing_ms(self) -> int:
        streamed = self.last_ms - (self.first_block_ms or self.first_token_ms or self.last_ms)
        return streamed if streamed >= BURST_MS else self.last_ms - self.asked_ms


class Transcript:
    def __init__(self) -> None:
        self.rounds: list[Round] = []
        self.tool_results: Json = {}
        self.portable_before: int | None = None  # Set once the API has refused the history: see `chat.history`.
        self._last_ms = 0

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        transcript = cls()
        for entry in entries:
            transcript.add(entry.typed, entry.ms)
        return transcript

    def add(self, event: Json, ms: int) -> None:
        kind = event["type"]
        if not kind.startswith("reply_"):
            self.rounds[-1].add(event, ms)
        elif kind == "reply_round":
            self.rounds.append(Round(self._last_ms, event["request_id"]))
        elif kind == "reply_retry":
            self.rounds.pop()
            if event["portable"]:
                self.portable_before = len(self.rounds)
        elif kind == "reply_tool_result":
            self.tool_results[event["tool_use_id"]] = {
                "content": event["content"],
                "is_error": event["is_error"],
            }
        self._last_ms = ms

    def contents(self) -> Json:
        return {
            "messages": [each.fold.message for each in self.rounds if each.fold.started],
            "finished_messages": sum(each.fold.finished and each.fold.started for each in self.rounds),
            "tool_results": self.tool_results,
            "portable_before": self.portable_before,
        }

    def summary(self, messages: list[Json], duration_ms: int) -> Json:
        rounds = [each for each in self.rounds if each.fold.started]
        last = messages[-1] if messages else {}
        usage, context = Usage.of(*messages), Usage.of(last)
        final = bool(rounds) and (rounds[-1].fold.finished or last.get("stop_reason") is not None)
        writing_ms = sum(each.writing_ms for each in rounds)
        timed = final and usage.output_tokens and writing_ms
        return {
            **{name: last.get(name) for name in ("model", "stop_reason", "stop_details")},
            **asdict(usage),
            "final": final,
            "context_tokens": context.input_tokens + context.output_tokens,
            "first_token_ms": rounds[0].first_token_ms if rounds else None,
            "duration_ms": duration_ms,
            "tokens_per_second": round(1000 * usage.output_tokens / writing_ms, 1) if timed else None,
            "thinking_ms": {
                f"{position}:{index}": end - start
                for position, each in enumerate(rounds)
                for index, (start, end) in each.thinking.items()
            },
        }

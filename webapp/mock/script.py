"""A response worked out to the byte, with the places where it is interrupted. No I/O."""

import contextlib
import random
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from webapp.mock import deltas
from webapp.mock.compose import compose
from webapp.mock.errors import ApiError, status_of
from webapp.mock.recordings import RawFrame, responses_in
from webapp.mock.scenario import Point, Scenario
from webapp.protocol import sse
from webapp.protocol.events import BrokenStream, Json
from webapp.protocol.fold import MessageFold


@dataclass
class Script:
    scenario: Scenario
    frames: list[RawFrame]
    message: Json | None = None
    """What the frames add up to, or None if they are not a stream."""

    @property
    def error(self) -> Json:
        """The body of the error that the scenario sends, as its response or in mid-stream."""
        status = self.scenario.status
        body = ApiError(status if status != 200 else status_of({"type": "overloaded_error"} | self.scenario.error)).body
        return body | {"error": body["error"] | self.scenario.error}

    def place(self, point: Point) -> int | None:
        """How many frames come before this point, or None if the stream never has its text."""
        if isinstance(point, int):
            return min(point, len(self.frames))
        texts = [_streamed_text(frame.event) for frame in self.frames]
        start = "".join(texts).find(point)
        return None if start < 0 else bisect_left(list(accumulate(map(len, texts))), start + len(point)) + 1

    def steps(self) -> Iterator[bytes | str]:
        """Bytes to write at once, and between them the names of interruptions."""
        places = [(at, action) for action, point in self.scenario.points if (at := self.place(point)) is not None]
        sent = 0
        for place, action in sorted(places, key=lambda pair: pair[0]):
            yield from self._writes(self.frames[sent:place])
            yield action
            sent = place
        yield from self._writes(self.frames[sent:])

    def _writes(self, frames: list[RawFrame]) -> Iterator[bytes]:
        size, seed = self.scenario.read_size, self.scenario.seed
        if size is None:
            yield from (frame.data for frame in frames)
            return
        data, start, sizes = b"".join(frame.data for frame in frames), 0, random.Random(seed)
        while start < len(data):
            end = start + (size if seed is None else sizes.randint(1, size))
            yield data[start:end]
            start = end


def write_script(scenario: Scenario, request: Json, input_usage: Json, take: int = 0) -> Script:
    """`take` counts the scenario's earlier uses, and chooses the round of a recording that has several."""
    raw = scenario.raw
    if scenario.sse is not None and raw is not None:
        responses = responses_in(raw)
        return _replay(scenario, responses[take % len(responses)])
    if scenario.events is not None:
        return _replay(scenario, _frame(scenario.events))
    if raw is not None:
        return Script(scenario, [RawFrame(raw, {})])
    if scenario.status != 200:
        return Script(scenario, [])
    message = compose(scenario, request, input_usage)
    return Script(scenario, _frame(deltas.stream(message, scenario)), _whole(message))


def count_rounds(scenario: Scenario) -> int:
    return len(responses_in(scenario.raw or b"")) if scenario.sse else 1


def rehearse(scenario: Scenario) -> None:
    """Raise ValueError now for what would otherwise go wrong, or never happen, in mid-reply."""
    request = {"model": "any", "messages": [], "max_tokens": 10**9}
    takes = range(count_rounds(scenario))
    if scenario.base64 or any(isinstance(point, str) for _, point in scenario.points):
        scripts = [write_script(scenario, request, {}, take) for take in takes]
        for action, point in scenario.points:
            if all(script.place(point) is None for script in scripts):
                raise ValueError(f"`{action}_after` names the text {point!r}, which the reply does not have")


def _whole(message: Json) -> Json:
    return message | {"content": [deltas.finished(block) for block in message["content"]]}


def _frame(events: Iterable[Json]) -> list[RawFrame]:
    return [RawFrame(sse.encode(event), event) for event in events]


def _replay(scenario: Scenario, frames: list[RawFrame]) -> Script:
    fold = MessageFold()
    for frame in frames:
        with contextlib.suppress(BrokenStream):
            fold.add(frame.event)
    return Script(scenario, frames, _whole(fold.message))


def _streamed_text(event: Json) -> str:
    delta = event.get("delta")
    if not isinstance(delta, dict):
        return ""
    return str(delta.get("text") or delta.get("thinking") or delta.get("partial_json") or "")

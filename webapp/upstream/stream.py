"""A Messages response as events, however the upstream chose to send it."""

from collections.abc import Iterator

import msgspec

from webapp.protocol import events
from webapp.protocol.events import BrokenStream, Json
from webapp.protocol.sse import Frame, SseParser
from webapp.upstream import errors
from webapp.upstream.client import Answer


def frames_by_read(answer: Answer) -> Iterator[list[Frame]]:
    """The frames that each read completed, which may be none."""
    answer.raise_for_status()
    if answer.content_type == "text/event-stream":
        return map(SseParser().feed, answer.chunks())
    if answer.content_type == "application/json":
        return iter([_frames_of_whole_message(answer)])
    raise BrokenStream(f"its content type is {answer.content_type or 'missing'}")


def event_in(frame: Frame) -> Json:
    """The frame's name wins, since llama-server's `error` frames carry another type."""
    event = events.decode(frame.data)
    kind = event["type"] = frame.name if frame.name not in ("", "message") else event.get("type")
    if not (isinstance(kind, str) and kind.isprintable()):
        raise BrokenStream("an event has no type")
    return event


def _frames_of_whole_message(answer: Answer) -> list[Frame]:
    body = answer.body()
    message = events.decode(body)
    if "error" in message:
        raise errors.from_body(answer.endpoint.without_key(body))
    content = message.get("content")
    if not (isinstance(content, list) and all(isinstance(block, dict) for block in content)):
        raise BrokenStream("it is JSON, but not a message")
    return [Frame(event["type"], msgspec.json.encode(event)) for event in events.events_of(message)]

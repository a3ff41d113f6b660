"""A Messages response as events, however the upstream chose to send it."""

from collections.abc import Iterator

import msgspec

from webapp.protocol import events
from webapp.protocol.events import BrokenStream, Json
from webapp.protocol.sse import Frame, SseParser
from webapp.upstream import errors
from webapp.upstream.client import Answer

PING = b'{"type":"ping"}'


def frames_by_read(answer: Answer) -> Iterator[list[Frame]]:
    """The frames that each read completed, which may be none."""
    answer.raise_for_status()
    if answer.content_type == "text/event-stream":
        return map(SseParser().feed, answer.chunks())
    if answer.content_type == "application/json":
        return iter([_frames_of_whole_message(answer)])
    raise BrokenStream(f"its content type is {answer.content_type or 'missing'}")


def event_in(frame: Frame) -> tuple[Json, bytes]:
    """The event, and its JSON on one line: as it came, unless it had to be mended."""
    name, data = frame.name, frame.data
    try:
        event = events.decode(data)
    except BrokenStream:
        data = _mended(frame)
        event = events.decode(data)
    kind = event.get("type")
    if kind != name and name not in ("", "message"):  # The frame's name wins, and every reader must see that.
        kind = event["type"] = name
        if name != "error":  # llama-server puts the kind of error there.
            data = msgspec.json.encode(event)
    if not (isinstance(kind, str) and kind.isprintable()):
        raise BrokenStream("an event has no type")
    return event, data.replace(b"\n", b" ")  # Between JSON tokens, the only place where a line can break.


def _mended(frame: Frame) -> bytes:
    """What the official SDK bears with: a keep-alive or an error that is not JSON, and half an emoji."""
    if frame.name == "error" and not frame.data.startswith(b"{"):
        return msgspec.json.encode(events.error("api_error", frame.data.decode(errors="replace")))
    return PING if frame.name == "ping" or not frame.data.strip() else _well_formed(frame.data)


def _well_formed(data: bytes) -> bytes:
    try:
        return events.well_formed(data.decode())
    except UnicodeDecodeError as error:
        raise BrokenStream("it is not UTF-8") from error


def _frames_of_whole_message(answer: Answer) -> list[Frame]:
    body = answer.body()
    message = events.decode(_well_formed(body))
    if "error" in message:
        raise errors.from_body(answer.endpoint.without_key(body))
    content = message.get("content")
    if not (isinstance(content, list) and all(isinstance(block, dict) for block in content)):
        raise BrokenStream("it is JSON, but not a message")
    return [Frame(event["type"], msgspec.json.encode(event)) for event in events.events_of(message)]

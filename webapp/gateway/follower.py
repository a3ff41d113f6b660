"""Reads a reply's log as the upstream's own response."""

import base64
import time
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from webapp.errors import Refusal
from webapp.gateway.tool_inputs import WholeToolInputs
from webapp.protocol import events, sse
from webapp.protocol.events import Json
from webapp.replies.log import HEARTBEAT, HEARTBEAT_SECONDS, Log, entry

STOPPED = "The call was stopped."


class Manner(msgspec.Struct):
    """How the caller wants its stream. It is kept in `reply_start`, so that a resumed stream is the same."""

    resumable: bool = False
    whole_tool_inputs: bool = False


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes | Iterator[bytes]


def respond(log: Log, after: int = 0) -> Response:
    """Waits for the upstream's headers, since their status is the response's."""
    for _ in log.follow(1, lambda _frames: b""):
        if len(log.frames) > 1:
            break
    opening, head = [*(entry(frame, 0).data for frame in log.frames[:2]), {}][:2]
    if not head.get("status"):
        raise _no_answer(log)
    headers = head["headers"] | {"rillet-reply-id": opening["reply_id"]}
    if "body" not in head:
        return Response(head["status"], headers, _Stream(log, msgspec.convert(opening, Manner), after).pieces())
    _ending(log)  # So that a caller who has its message finds it in the ledger.
    return whole(head["status"], headers, head["content_type"], base64.b64decode(head["body"]))


def whole(status: int, headers: dict[str, str], content_type: str, body: bytes) -> Response:
    """Passes on anything but a redirect or a web page, which come of a wrong base URL and not of the API."""
    if status < 400 and (status, content_type) != (200, "application/json"):
        raise Refusal(f"The upstream's answer is not the API's (HTTP {status}). Check Rillet's base URL.", 502)
    return Response(status, headers | {"content-type": content_type or "application/octet-stream"}, body)


def _ending(log: Log) -> Json:
    *_, last = log.follow(len(log.frames), lambda frames: frames[-1])
    return entry(last, 0).data


def _no_answer(log: Log) -> Refusal:
    error = _ending(log)["error"]
    if error is None:
        return Refusal(STOPPED, 410)  # A status that no SDK retries.
    return Refusal(error["message"], 504 if error["type"] == "stalled" else 502)


class _Stream:
    """A resumable stream numbers the events that it sends, and resumes by going through them again."""

    def __init__(self, log: Log, manner: Manner, after: int) -> None:
        self._log, self._after, self._numbered = log, after, manner.resumable
        self._tool_inputs = WholeToolInputs() if manner.whole_tool_inputs else None
        self._count = 0
        self._last = b""
        self._spoke_at = time.monotonic()

    def pieces(self) -> Iterator[bytes]:
        return self._log.follow(2, self._join)

    def _join(self, logged: list[bytes]) -> bytes:
        if logged[0] is self._log.ending:
            return self._last_word(entry(logged[0], 0).data)
        frames = [frame[frame.index(b"\n") + 1 :] for frame in logged]  # Without the log's ids.
        if self._tool_inputs:
            frames = [converted for frame in frames for converted in self._tool_inputs.convert(frame)]
            if not frames:
                return self._heartbeat()
        self._last = frames[-1]
        if self._numbered:
            numbered = enumerate(frames, self._count + 1)
            self._count += len(frames)
            return b"".join(b"id: %d\n%b" % each for each in numbered if each[0] > self._after)
        return b"".join(frames)

    def _heartbeat(self) -> bytes:
        """A long input is held back for minutes, which a proxy would take for a dead connection."""
        if time.monotonic() < self._spoke_at + HEARTBEAT_SECONDS:
            return b""
        self._spoke_at = time.monotonic()
        return HEARTBEAT

    def _last_word(self, ending: Json) -> bytes:
        """The SDKs take a stream that simply ends for a whole message, so a broken one ends with an error."""
        told = self._last.startswith((b"event: message_stop\n", b"event: error\n"))
        if told and self._count >= self._after:
            return b""
        message = (ending["error"] or {}).get("message", STOPPED)
        return b"" if ending["status"] == "complete" else sse.encode(events.error("api_error", message))

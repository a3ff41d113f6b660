"""Reads a recorded stream into frames, keeping their bytes exactly."""

import re
from typing import NamedTuple

from webapp.protocol.events import BrokenStream, Json, decode
from webapp.protocol.sse import SseParser

FRAME_END = re.compile(rb"(?<=\n\n)|(?<=\n\r\n)|(?<=\r\r)(?!\n)")


class RawFrame(NamedTuple):
    data: bytes
    event: Json
    """Empty if the frame is a comment or cannot be read: broken streams are worth replaying too."""


def responses_in(recording: bytes) -> list[list[RawFrame]]:
    """One response, unless this is a reply downloaded from Rillet, which has one for each of its rounds."""
    frames = [RawFrame(data, _event_in(data)) for data in FRAME_END.split(recording) if data]
    if next((frame.event.get("type") for frame in frames if frame.event), None) != "reply_start":
        return [frames]
    rounds: list[list[RawFrame]] = [[]]
    for frame in frames:
        kind = str(frame.event.get("type"))
        if kind == "reply_round":
            rounds.append([])
        elif kind == "reply_retry":
            rounds[-1].clear()
        elif frame.event and not kind.startswith("reply_"):
            rounds[-1].append(frame)
    return [frames for frames in rounds if frames] or [[]]


def _event_in(data: bytes) -> Json:
    try:
        return decode(SseParser().feed(data)[0].data)
    except (IndexError, BrokenStream):
        return {}

"""Server-sent events, framed as the HTML standard says."""

import codecs

import msgspec

from webapp.protocol.events import BrokenStream, Json

MAX_FRAME_BYTES = 32 << 20  # A fetched PDF arrives whole, as base64, in one event.


class Frame(msgspec.Struct):
    name: str  # Empty if the frame had no `event:` line.
    data: bytes


class SseParser:
    """Turns bytes, cut anywhere, into frames, in linear time. An unfinished frame is never given out."""

    def __init__(self, limit: int = MAX_FRAME_BYTES) -> None:
        self._limit = limit
        self._unfinished_line = bytearray()
        self._at_start = True
        self._after_cr = False
        self._name = b""
        self._data = bytearray()

    def feed(self, chunk: bytes) -> list[Frame]:
        frames = []
        for line in self._finished_lines(chunk):
            if line:
                field, _, value = line.partition(b":")
                if field == b"data":
                    self._data += value.removeprefix(b" ") + b"\n"
                elif field == b"event":
                    self._name = value.removeprefix(b" ")
                continue
            if self._data:
                frames.append(Frame(self._name.decode(errors="replace"), bytes(self._data[:-1])))
                self._data.clear()
            self._name = b""
        if len(self._unfinished_line) + len(self._data) > self._limit:
            raise BrokenStream(f"an event is larger than {self._limit:,} bytes")
        return frames

    def _finished_lines(self, chunk: bytes) -> list[bytes]:
        if not chunk:
            return []
        if self._after_cr:  # That CR ended its line already, so an LF after it ends nothing.
            chunk = chunk.removeprefix(b"\n")
        self._after_cr = chunk.endswith(b"\r")
        lines = chunk.splitlines()  # On bytes this splits at CR, LF and CRLF only, never at U+2028.
        rest = lines.pop() if lines and not chunk.endswith((b"\n", b"\r")) else b""
        if lines and (self._unfinished_line or self._at_start):
            lines[0] = bytes(self._unfinished_line) + lines[0]
            self._unfinished_line.clear()
            if self._at_start:
                lines[0] = lines[0].removeprefix(codecs.BOM_UTF8)
                self._at_start = False
        self._unfinished_line += rest
        return lines


def encode(event: Json) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (event["type"].encode(), msgspec.json.encode(event))

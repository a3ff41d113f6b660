"""A reply's events in memory, already framed as the SSE that followers are sent."""

import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import gevent
import msgspec
from gevent.event import Event

from webapp.protocol.events import Json
from webapp.store.replies import Chunk

HEARTBEAT_SECONDS = 10
HEARTBEAT = b": heartbeat\n\n"
EVENTS_PER_WRITE = 200  # Bounds what a follower that does not read can hold.
GATHER_SECONDS = 0.033  # Two frames of a screen, which is how often the page paints.
OPENING_EVENTS = 12  # Enough to hold a reply's first words, which never wait.


class Entry(NamedTuple):
    id: int
    ms: int
    event: str
    data: Json

    @property
    def typed(self) -> Json:
        """The event under its frame's name, which an error's own data may not give."""
        return self.data | {"type": self.event}


def frame(event_id: int, name: str, data: bytes) -> bytes:
    return b"id: %d\nevent: %b\ndata: %b\n\n" % (event_id, name.encode(), data)


def entry(framed: bytes, ms: int) -> Entry:
    event_id, name, data = (line.partition(b" ")[2] for line in framed.split(b"\n", 2))
    return Entry(int(event_id), ms, name.decode(), msgspec.json.decode(data))


class Log:
    """Event `n` is `frames[n - 1]`. The `reply_end` is kept apart, since a follower gets it whatever it has seen."""

    def __init__(self) -> None:
        self.frames: list[bytes] = []
        self.times: list[int] = []  # Milliseconds from the reply's start.
        self.ending: bytes | None = None
        self._changed = Event()

    def append(self, name: str, data: bytes, ms: int) -> None:
        self.frames.append(frame(len(self.frames) + 1, name, data))
        self.times.append(ms)
        self._changed.set()

    def end(self, ending: bytes) -> None:
        if self.ending is None:
            self.ending = ending
            self._changed.set()

    def follow(
        self, after: int, join: Callable[[list[bytes]], bytes] = b"".join, *, gather: bool = False
    ) -> Iterator[bytes]:
        """A follower is only this cursor. One that is ahead of the log waits for it.

        Each write wakes a browser's main thread. With `gather`, events that outrun the screen share one.
        """
        yield b""  # Sends the response's headers, even if there is no event for it yet.
        while True:
            if unsent := self.frames[after : after + EVENTS_PER_WRITE]:
                after += len(unsent)
                yield join(unsent)
                if gather and after > OPENING_EVENTS and len(unsent) < EVENTS_PER_WRITE and self.ending is None:
                    gevent.sleep(GATHER_SECONDS)
            elif self.ending is not None:
                yield join([self.ending])
                return
            else:
                self._changed.clear()
                if not self._changed.wait(HEARTBEAT_SECONDS):
                    yield HEARTBEAT

    def entries(self, after: int = 0) -> Iterator[Entry]:
        yield from map(entry, self.frames[after:], self.times[after:])
        if self.ending is not None:
            last = entry(self.ending, self.times[-1] if self.times else 0)
            yield last._replace(ms=(last.data["summary"] or {}).get("duration_ms", 0))

    def chunk(self, reply_id: str, after: int) -> Chunk:
        events = msgspec.msgpack.encode((self.frames[after:], self.times[after:]))
        return Chunk(reply_id, len(self.frames), events)

    def add_chunk(self, chunk: Chunk) -> None:
        frames, times = msgspec.msgpack.decode(chunk.events)
        self._catch_up(chunk.last_event - len(frames), frames, times)

    def compressed(self, ending: bytes) -> bytes:
        return zlib.compress(msgspec.msgpack.encode((self.frames, self.times, ending)), level=3)

    def add_compressed(self, stored: bytes) -> None:
        frames, times, ending = msgspec.msgpack.decode(zlib.decompress(stored))
        self._catch_up(0, frames, times)
        self.end(ending)

    def _catch_up(self, start: int, frames: list[bytes], times: list[int]) -> None:
        known = len(self.frames) - start
        self.frames += frames[known:]
        self.times += times[known:]
        self._changed.set()

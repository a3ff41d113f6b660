"""Writes one reply's log from the upstream, whether or not anybody follows it."""

import itertools
import logging
import time
from collections.abc import Callable
from typing import Protocol

import gevent
import msgspec
from gevent.queue import SimpleQueue

from webapp.protocol.events import BrokenStream, Json
from webapp.protocol.sse import Frame
from webapp.replies import ending
from webapp.replies.ending import Cause
from webapp.replies.log import Log
from webapp.replies.pace import Pace
from webapp.replies.transcript import Transcript
from webapp.upstream import errors, stream
from webapp.upstream.client import Answer
from webapp.upstream.errors import UpstreamError

logger = logging.getLogger("rillet")

MAX_REPLY_BYTES = 128 << 20
FRAME_OVERHEAD_BYTES = 100


class Policy(Protocol):
    """What differs between kinds of reply. The producer does the rest."""

    patience: int  # How many times the usual silence to bear.

    def send(self, transcript: Transcript) -> Answer:
        """Makes the next upstream request."""

    def retry(self, error: UpstreamError, transcript: Transcript) -> tuple[float, bool] | None:
        """After a failure before any content: the seconds to wait, and whether to make the history portable."""

    def goes_on(self, producer: "Producer") -> bool:
        """After a whole message: runs what it asked for, and says whether another round follows."""


class Producer:
    def __init__(self, opening: Json, policy: Policy, pace: Pace, stall_seconds: int) -> None:
        self.log = Log()
        self.transcript = Transcript()
        self.decisions: SimpleQueue[Json] = SimpleQueue()
        self.awaits_user: Callable[[], bool] = lambda: False  # And nothing else.
        self._policy, self._pace, self._stall_seconds = policy, pace, stall_seconds
        self._began = time.monotonic()
        self._silent_seconds: int | None = None  # None while we are not waiting for the upstream.
        self._bytes = 0
        self._halted_by: Cause | None = None
        self._work = gevent.Greenlet(self._run)
        self.emit("reply_start", **opening)

    @property
    def elapsed_ms(self) -> int:
        return int(1000 * (time.monotonic() - self._began))

    def start(self, on_end: Callable[[Cause], None]) -> None:
        def cause(result: object) -> Cause:
            return result if isinstance(result, Cause) else self._halted_by or ending.OUR_BUG

        self._work.link(lambda work: on_end(cause(work.value)))
        self._work.start()

    def halt(self, cause: Cause) -> None:
        """Unwinds the work wherever it waits, which closes the upstream's connection."""
        self._halted_by = self._halted_by or cause
        self._work.kill(block=False)

    def second_passed(self) -> None:
        """Silence is counted in seconds that the process was awake, so that a sleep is not taken for a stall."""
        if self._silent_seconds is not None:
            self._silent_seconds += 1
            if self._silent_seconds > self._stall_seconds * self._policy.patience:
                gevent.get_hub().loop.run_callback(self._stall)

    def _stall(self) -> None:
        if self._silent_seconds:  # Unless the upstream spoke at the last moment.
            self._work.throw(UpstreamError("stalled"))

    def emit(self, kind: str, **fields: object) -> None:
        event = {"type": kind, **fields}
        self._record(event, msgspec.json.encode(event), self.elapsed_ms)

    def _run(self) -> Cause:
        try:
            self._round_with_retries()
            while self._policy.goes_on(self):
                self._round_with_retries()
        except UpstreamError as error:
            return ending.because_of(error)
        except Exception:
            logger.exception("A reply failed")
            return ending.OUR_BUG
        return ending.COMPLETE

    def _round_with_retries(self) -> None:
        for attempt in itertools.count(1):
            try:
                return self._round()
            except UpstreamError as error:
                if self.transcript.rounds[-1].answered or not (retry := self._policy.retry(error, self.transcript)):
                    raise
                delay, portable = retry
                reason = error.as_json()
                self.emit(
                    "reply_retry",
                    attempt=attempt,
                    delay_ms=int(1000 * delay),
                    error=reason,
                    portable=portable,
                )
            gevent.sleep(delay)
        return None

    def _round(self) -> None:
        self._silent_seconds = 0
        try:
            self._read(self._open())
        except BrokenStream as error:
            raise UpstreamError("broken_stream", str(error)) from error
        finally:
            self._silent_seconds = None

    def _open(self) -> Answer:
        try:
            answer = self._policy.send(self.transcript)
        except (UpstreamError, BrokenStream):
            self.emit("reply_round", status=None, request_id=None, headers={})
            raise
        request_id = answer.headers.get("request-id")
        self.emit("reply_round", status=answer.status, request_id=request_id, headers=answer.headers, **answer.kept)
        return answer

    def _read(self, answer: Answer) -> None:
        try:
            turn_ends, turn_events = 0.0, 0
            for frames in stream.frames_by_read(answer):
                self._silent_seconds = 0
                now = time.monotonic()
                if now > turn_ends:  # Before relaying, so that what arrives meanwhile joins the same write.
                    turn_ends, turn_events = self._pace.give_way(turn_events), 0
                turn_events += len(frames)
                ms = int(1000 * (now - self._began))
                for frame in frames:
                    if self._relay(frame, ms, answer) == "message_stop":
                        gevent.spawn(answer.recycle)
                        return
            raise UpstreamError("cut_off")
        except BaseException:
            answer.close()
            raise

    def _relay(self, frame: Frame, ms: int, answer: Answer) -> str:
        event, data = stream.event_in(frame)
        kind: str = event["type"]
        if kind == "error":
            data = answer.endpoint.without_key(data)
            self._record(event, data, ms)
            raise errors.from_body(data)
        if not kind.startswith("reply_"):  # Those names are ours alone.
            self._bytes += len(data) + FRAME_OVERHEAD_BYTES
            if self._bytes > MAX_REPLY_BYTES:
                raise BrokenStream(f"the reply is larger than {MAX_REPLY_BYTES:,} bytes")
            self._record(event, data, ms)
        return kind

    def _record(self, event: Json, data: bytes, ms: int) -> None:
        self.transcript.add(event, ms)  # First, so that an event that cannot be folded is never logged.
        self.log.append(event["type"], data, ms)

"""Plays a script onto a connection: paced, held, stalled or cut, and aware of the client hanging up."""

import contextlib
import socket
import time
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import gevent
import msgspec
from flask import Response

from webapp.hang_up import on_hang_up
from webapp.mock.errors import ApiError, status_of
from webapp.mock.script import Script
from webapp.mock.stage import Cue, Exchange, Stage
from webapp.protocol import sse
from webapp.protocol.events import Json

SOCKET = "rillet.socket"
RESET = ApiError(400, "The mock was reset while this reply was under way.").body


class _Over(Exception):
    """The client has gone, or the mock was reset."""


class Playback(Response):
    """A response that writes itself, since an iterable can neither send bare headers nor cut the line.

    Asked for a whole message, it goes through the same steps in silence, so it takes as long as the stream.
    """

    def __init__(self, stage: Stage, exchange: Exchange, cue: Cue, script: Script, *, stream: bool) -> None:
        super().__init__(status=script.scenario.status)
        self._stage, self._exchange, self._cue, self._script = stage, exchange, cue, script
        self._scenario = script.scenario
        self._streams = stream and script.message is not None
        self._write: Callable[[bytes], object] | None = None
        exchange.holds_left = len(self._scenario.holds) + self._scenario.hold_headers

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._socket, self._start_response = environ[SOCKET], start_response
        try:
            with on_hang_up(self._socket, lambda: self._exchange.end("hung_up")):
                self._play()
                self._exchange.end("complete")
        except (_Over, OSError):
            self._exchange.end("hung_up")
            with contextlib.suppress(OSError):
                if self._exchange.state == "reset":
                    self._fail(RESET)  # A broken line would make the client retry, into the next test.
                else:
                    self._cut()
        return ()

    def _play(self) -> None:
        scenario, script = self._scenario, self._script
        self._wait(seconds=scenario.delay)
        if scenario.hold_headers:
            self._hold()
        if scenario.hang_up:
            return self._cut()
        if self._streams or scenario.body is not None:
            self._begin(scenario.status, "text/event-stream" if self._streams else "application/json")
        due = time.monotonic()
        for step in script.steps():
            if isinstance(step, bytes):
                self._wait(seconds=due - time.monotonic())
                due = max(due + scenario.pace, time.monotonic() - scenario.pace)
                if self._write:
                    self._write(step)
            elif step == "hold":
                self._hold()
            elif step == "stall":
                self._wait(seconds=scenario.stall_for)
            elif step == "error":
                return self._fail(script.error)
            elif step == "end" and self._write:
                return None
            else:
                return self._cut()
        return None if self._write else self._send_whole()

    def _send_whole(self) -> None:
        script = self._script
        failure = next((event for _, event in script.frames if event.get("type") == "error"), None)
        if script.message is None:
            self._send_json(self._scenario.status, script.error | {"request_id": self.headers["request-id"]})
        elif failure:
            self._fail(failure)
        else:
            self._send_json(self._scenario.status, script.message)

    def _fail(self, body: Json) -> None:
        if self._write:
            self._write(sse.encode(body))
        else:
            error = body.get("error")
            self._send_json(status_of(error if isinstance(error, dict) else body), body)

    def _send_json(self, status: int, body: Json) -> None:
        data = msgspec.json.encode(body)
        self.content_length = len(data)
        self._begin(status, "application/json")(data)

    def _begin(self, status: int, media_type: str) -> Callable[[bytes], object]:
        self.status_code = self._exchange.status = status
        self.mimetype = media_type
        scripted = {name: str(value) for name, value in self._scenario.headers.items()}
        self.headers.update({"cache-control": "no-cache", **scripted})
        self._write = write = self._start_response(self.status, self.headers.to_wsgi_list())
        write(b"")
        return write

    def _cut(self) -> None:
        self._exchange.end("cut")
        if not self._write:
            self._start_response(self.status, [])
        self._socket.shutdown(socket.SHUT_RDWR)

    def _hold(self) -> None:
        while not self._cue.releases.acquire(blocking=False):
            self._held_until(self._cue.releases)
        self._exchange.holds_left -= 1

    def _held_until(self, signal: Any) -> None:
        self._stop_if_over()
        self._exchange.state = "held"
        gevent.wait([self._exchange.over, signal], count=1)
        self._stop_if_over()
        self._exchange.state = "streaming"

    def _wait(self, seconds: float | None) -> None:
        if seconds is None or seconds > 0:
            self._exchange.over.wait(seconds)
        else:
            gevent.sleep(0)
        if not self._stage.flowing.is_set():
            self._held_until(self._stage.flowing)
        self._stop_if_over()

    def _stop_if_over(self) -> None:
        if self._exchange.over.is_set():
            raise _Over

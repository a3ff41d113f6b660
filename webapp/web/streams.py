"""Puts each streamed response under the watch, which hangs up on it once its reader has lost access."""

import contextlib
import socket
from collections.abc import Iterable, Iterator
from typing import cast

import flask
from flask import g

from webapp.accounts.members import still_active
from webapp.accounts.watch import Ticket, Watch
from webapp.web.context import services


def install(app: flask.Flask) -> None:
    @app.after_request
    def watch_stream(response: flask.Response) -> flask.Response:
        # A response of known length is a file that is in memory already.
        if response.is_streamed and response.content_length is None and (ticket := _ticket()):
            pieces, client = (
                cast(Iterable[bytes], response.response),
                flask.request.environ["gunicorn.socket"],
            )
            response.response = _Watched(pieces, client, services().watch, ticket)
        return response


def _ticket() -> Ticket | None:
    usual = Ticket(still_active, g.owner_id) if "owner_id" in g else None
    ticket: Ticket | None = g.get("ticket", usual)
    return ticket


class _Watched:
    """The server iterates over the pieces themselves, so this adds nothing to the way of each."""

    def __init__(self, pieces: Iterable[bytes], client: socket.socket, watch: Watch, ticket: Ticket) -> None:
        self._pieces, self._client, self._watch = pieces, client, watch
        watch.add(self._hang_up, ticket)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._pieces)

    def close(self) -> None:
        self._watch.remove(self._hang_up)
        if hasattr(self._pieces, "close"):
            self._pieces.close()

    def _hang_up(self) -> None:
        with contextlib.suppress(OSError):  # The client was first.
            self._client.shutdown(socket.SHUT_RDWR)

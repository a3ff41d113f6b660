"""Notices that a client has gone even while nothing is being written to it."""

import contextlib
import socket
from collections.abc import Callable, Iterator

import gevent
import gevent.socket


@contextlib.contextmanager
def on_hang_up(client: socket.socket, react: Callable[[], None]) -> Iterator[None]:
    watcher = gevent.spawn(_watch, client, react)
    try:
        yield
    finally:
        watcher.kill()  # Before the server reads the connection's next request.


def _watch(client: socket.socket, react: Callable[[], None]) -> None:
    with contextlib.suppress(OSError):
        gevent.socket.wait_read(client.fileno())
        if client.recv(1, socket.MSG_PEEK):
            return  # The next request, sent early.
    react()

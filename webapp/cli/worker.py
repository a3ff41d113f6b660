"""gunicorn's gevent worker, made to wait for replies rather than for connections when it stops."""

import functools
import os
import signal
import socket
import subprocess
import sys
import time
from subprocess import DEVNULL
from typing import Any

import gevent
import gevent.socket
from gevent.event import Event
from gevent.pool import Pool
from gevent.server import StreamServer
from gevent.threadpool import ThreadPool
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

from webapp import locks
from webapp.cli.memory import Memory

CLIENT_PATIENCE_SECONDS = 60  # A client that neither reads nor sends for this long is dropped. It can resume.
LAST_WRITES_SECONDS = 1
DNS_THREADS = 4
ACCEPTS_PER_TURN = 4  # So that a burst of new requests neither holds up running streams nor lands on one worker.


class Client(gevent.socket.socket):
    def sendall(self, data: Any, flags: int = 0) -> None:
        """The time limit is for each step. gevent's is for the whole, which cuts a large answer on a slow line."""
        sent = self.send(data, flags)
        while sent < len(data):
            sent += self.send(memoryview(data)[sent:], flags)


class Worker(GeventWorker):  # type: ignore[misc]
    def patch(self) -> None:
        super().patch()
        locks.install()

    def init_signals(self) -> None:
        self._leave, self._hurry = Event(), Event()
        self._requests = 0
        super().init_signals()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
            gevent.signal_handler(number, self._leave.set)
        gevent.signal_handler(signal.SIGQUIT, self._hurry.set)
        gevent.signal_handler(signal.SIGHUP, lambda: None)  # The supervisor gets it too, and decides.

    def run(self) -> None:
        memory = Memory()
        # Else a lookup queues behind exports and searches, in the hub's ten threads.
        gevent.get_hub().resolver.pool = ThreadPool(DNS_THREADS)  # type: ignore[attr-defined]
        [listener] = self.sockets
        listener.setblocking(True)
        server = StreamServer(listener, functools.partial(self.handle, listener), spawn=Pool(self.worker_connections))
        server.max_accept = ACCEPTS_PER_TURN
        server.start()
        while not self._leave.wait(1) and os.getppid() == self.ppid:
            memory.tidy(self._requests)
        self.alive = False
        server.stop_accepting()
        gevent.sleep()  # The handler of a connection that was just accepted begins by asking the listener its name.
        server.close()
        self.wsgi.extensions["rillet"].replies.drain(self._hurry)
        deadline = time.monotonic() + LAST_WRITES_SECONDS
        while self._requests and time.monotonic() < deadline:
            gevent.sleep(0.01)

    def handle(self, listener: socket.socket, client: socket.socket, address: Any) -> None:
        AsyncWorker.handle(self, listener, Client(fileno=client.detach()), address)

    def handle_request(self, listener_name: Any, request: Any, client: Client, address: Any) -> None:
        self._requests += 1
        client.settimeout(CLIENT_PATIENCE_SECONDS)
        try:
            super().handle_request(listener_name, request, client, address)
            client.settimeout(None)  # Between requests, gunicorn's `keepalive` is the limit.
        except TimeoutError:
            raise StopIteration from None  # gunicorn's way to close a connection quietly.
        finally:
            self._requests -= 1

    @staticmethod
    def open_browser(url: str) -> None:
        # In a process of its own, so that the browser neither holds up the server nor dies with it.
        command = [sys.executable, "-I", "-m", "webbrowser", "-t", url]
        subprocess.Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)

"""A network between the browser and the server that can fail in the ways that real ones do."""

import contextlib
import socket
import socketserver
import threading
from urllib.parse import urlsplit


class Proxy(socketserver.ThreadingTCPServer):
    """Forwards TCP on loopback to `server`, which may be replaced while it runs."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Link)
        self.server = server
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.sent = bytearray()
        self.links = set()
        self.online = True
        self.lose_answer_to = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        for link in list(self.links):
            link.hang_up()

    def fall_silent(self):
        """The open connections stay open, but nothing more comes back on those that carry a stream."""
        for link in list(self.links):
            link.silent = link.streaming

    def inject(self, data):
        """Adds a chunk to each open stream, which must be idle."""
        for link in list(self.links):
            if link.streaming:
                link.request.sendall(b"%x\r\n%s\r\n" % (len(data), data))

    @contextlib.contextmanager
    def offline(self):
        self.online = False
        self.cut()
        try:
            yield
        finally:
            self.online = True


class _Link(socketserver.BaseRequestHandler):
    silent = streaming = doomed = False

    def handle(self):
        proxy = self.server
        with contextlib.suppress(OSError):
            if not proxy.online:
                return
            address = urlsplit(proxy.server.url)
            with socket.create_connection((address.hostname, address.port)) as self.far:
                proxy.links.add(self)
                threading.Thread(target=self._bring_answers, daemon=True).start()
                try:
                    while data := self.request.recv(65536):
                        proxy.sent += data
                        self.doomed |= bool(proxy.lose_answer_to and data.startswith(proxy.lose_answer_to))
                        self.far.sendall(data)
                finally:
                    proxy.links.discard(self)
                    self.hang_up()

    def _bring_answers(self):
        with contextlib.suppress(OSError):
            while (data := self.far.recv(65536)) and not self.doomed:
                if data.startswith(b"HTTP/"):
                    self.streaming = b"text/event-stream" in data
                if not self.silent:
                    self.request.sendall(data)
        self.hang_up()

    def hang_up(self):
        for end in (self.request, self.far):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

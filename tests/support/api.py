"""A client for the replies API that reads streams one event at a time."""

import contextlib
import http.client
import json
from urllib.parse import urlsplit

import psutil

from webapp.testing.calls import PATIENCE, wait_for


class Stream:
    def __init__(self, connection, response):
        assert response.status == 200, response.read()
        self.headers = response.headers
        self.events, self.ids, self.heartbeats = [], [], 0
        self._connection, self._response = connection, response

    def next(self):
        """The next event, or None after a heartbeat."""
        lines = []
        while (line := self._response.readline()) != b"\n":
            if not line.endswith(b"\n"):
                raise ConnectionError("The stream broke off.")
            lines.append(line.decode().removesuffix("\n"))
        if lines[0].startswith(":"):
            self.heartbeats += 1
            return None
        names, (event_id, name, data) = zip(*(line.split(": ", 1) for line in lines), strict=True)
        assert names == ("id", "event", "data")
        self.ids.append(int(event_id))
        self.events.append(json.loads(data) | {"event": name})
        return self.events[-1]

    def until(self, kind=None, *, text=None):
        while not (self.of(kind) if kind else text in self.text):
            assert not self.of("reply_end"), self.events[-1]
            self.next()
        return self

    def of(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def finish(self):
        """The `reply_end` event, after which nothing may come."""
        while not (self.events and self.events[-1]["event"] == "reply_end"):
            self.next()
        assert self._response.read() == b""
        self.close()
        return self.events[-1]

    def close(self):
        self._response.close()
        self._connection.close()

    @property
    def id(self):
        return self.until("reply_start").events[0]["reply_id"]

    @property
    def conversation_id(self):
        return self.until("reply_start").events[0]["conversation_id"]

    @property
    def text(self):
        return "".join(event["delta"].get("text", "") for event in self.of("content_block_delta"))


class Api:
    """With `worker`, every request goes to that one of the server's workers."""

    def __init__(self, server, worker=None, headers=None):
        self.server, self.worker, self.headers = server, worker, headers or {}

    def connect(self):
        connection = http.client.HTTPConnection(urlsplit(self.server.url).netloc, timeout=PATIENCE)
        if self.worker:
            with paused(*(worker for worker in workers_of(self.server) if worker != self.worker)):
                connection.request("GET", "/healthz")
                connection.getresponse().read()
        return connection

    def send(self, method, path, body=None, headers=None):
        connection = self.connect()
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, self.headers | (headers or {}))
        return connection, connection.getresponse()

    def request(self, method, path, body=None, headers=None):
        """The status and the JSON."""
        connection, response = self.send(method, path, body, headers)
        with contextlib.closing(connection):
            return response.status, json.load(response)

    def call(self, method, path, body=None):
        status, answer = self.request(method, path, body)
        assert status < 300, answer
        return answer

    def ask(self, text="Hi", headers=None, **fields):
        return Stream(*self.send("POST", "/api/replies", {"text": text, **fields}, headers))

    def follow(self, reply_id, after=None):
        headers = {"Last-Event-ID": str(after)} if after else {}
        return Stream(*self.send("GET", f"/api/replies/{reply_id}/events", None, headers))

    def stop(self, reply_id):
        self.call("POST", f"/api/replies/{reply_id}/stop")

    def read(self, reply_id):
        return self.call("GET", f"/api/replies/{reply_id}")

    def ended(self, reply_id):
        """The stored reply, once it has ended."""
        self.follow(reply_id).finish()
        return self.read(reply_id)


def text_of(reply):
    blocks = [block for message in reply["messages"] for block in message["content"]]
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def workers_of(server):
    return psutil.Process(server.process.pid).children()


def each_worker(server, count=2):
    """A client for each worker."""
    until(lambda: len(workers_of(server)) == count, f"there are {count} workers")
    return [Api(server, worker) for worker in workers_of(server)]


def until(condition, what):
    wait_for(lambda: condition() or None, lambda: f"it is not yet true that {what}")


@contextlib.contextmanager
def paused(*processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()

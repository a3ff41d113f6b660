"""A program's view of the gateway, and a member's view of what it used."""

import contextlib
import json

import anthropic

from tests.support.api import Api

MODEL = "claude-sonnet-5-6"  # $2 for a million tokens in, and $10 out.
QUESTION = {"model": MODEL, "max_tokens": 1000, "messages": [{"role": "user", "content": "Hi"}]}
STREAMED = QUESTION | {"stream": True}
RESUMABLE = {"Rillet-Resumable": "true"}


class Wire:
    """A response, read one frame at a time."""

    def __init__(self, connection, response):
        self.status, self.headers, self.frames = response.status, response.headers, []
        self._connection, self._response = connection, response

    def until(self, text):
        while not (self.frames and text in self.frames[-1]["data"]):
            assert self._next(), f"The stream ended without {text!r}."
        return self

    def finish(self):
        while self._next():
            pass
        self.close()
        return self

    def read(self):
        with contextlib.closing(self):
            return self._response.read()

    def error(self):
        body = json.loads(self.read())
        assert body["type"] == "error"
        assert body["error"]["message"]
        return self.status, body["error"]["type"]

    def close(self):
        self._response.close()
        self._connection.close()

    @property
    def events(self):
        return [json.loads(frame["data"]) for frame in self.frames]

    def _next(self):
        frame = {}
        while (line := self._response.readline().decode()) not in ("\n", ""):
            frame.update([line.removesuffix("\n").split(": ", 1)])
        if "data" in frame:
            self.frames.append(frame)
        return bool(line)


class App:
    """A program with a key of its own."""

    def __init__(self, owner, name="A program", **limits):
        self.owner, self.key = owner, owner.call("POST", "/api/keys", {"name": name, **limits})
        self.api = self.through(owner.server)

    def through(self, server, worker=None):
        return Api(server, worker, {"x-api-key": self.key["secret"], "anthropic-version": "2023-06-01"})

    @property
    def sdk(self):
        return sdk(self.owner.server, self.key["secret"])

    def post(self, body=STREAMED, headers=None, path="/v1/messages"):
        return Wire(*self.api.send("POST", path, body, headers))

    def resume(self, wire, api=None):
        path = f"/v1/replies/{wire.headers['rillet-reply-id']}/events"
        return Wire(*(api or self.api).send("GET", path, None, {"Last-Event-ID": wire.frames[-1]["id"]}))

    def usage(self):
        return self.owner.call("GET", f"/api/usage?key={self.key['id']}")["total"]


def sdk(server, secret):
    return anthropic.Anthropic(base_url=server.url, api_key=secret, max_retries=0)


def costing(dollars):
    """The `usage` of a mock reply that costs this much."""
    none = dict.fromkeys(["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"], 0)
    return none | {"output_tokens": round(dollars * 100_000)}

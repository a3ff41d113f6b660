"""Builds Messages requests and sends them straight to the mock."""

import requests

from webapp.protocol.events import decode
from webapp.protocol.sse import SseParser

HEADERS = {"x-api-key": "any", "anthropic-version": "2023-06-01"}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def _message(role, content):
    return {"role": role, "content": [text(item) if isinstance(item, str) else item for item in content]}


def user(*content):
    return _message("user", content)


def assistant(*content):
    return _message("assistant", content)


def body(*messages, **fields):
    return {
        "model": "claude-sonnet-5-6",
        "max_tokens": 4096,
        "messages": list(messages or [user("Hi")]),
        **fields,
    }


def post(mock, *messages, **fields):
    """With `stream=True` the response is left unread."""
    url, stream = f"{mock.url}/v1/messages", fields.get("stream", False)
    return requests.post(url, json=body(*messages, **fields), headers=HEADERS, stream=stream, timeout=30)


def events_in(data):
    return [decode(frame.data) for frame in SseParser().feed(data)]


def text_in(data):
    return "".join(event.get("delta", {}).get("text", "") for event in events_in(data))


def read_until(response, words):
    """The bytes of a stream, up to the read that completes these words."""
    data = b""
    while words not in text_in(data):
        more = response.raw.read1(65536)
        assert more, f"the stream ended before {words!r}"
        data += more
    return data

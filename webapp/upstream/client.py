"""One request to the upstream, and its answer as bytes."""

import io
from collections.abc import Iterator, Mapping
from contextlib import suppress

import gevent
import requests
import urllib3

from webapp.protocol import events
from webapp.protocol.events import BrokenStream, Json
from webapp.upstream import errors
from webapp.upstream.connections import Pool
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError

READ_BYTES = 1 << 16
MAX_BODY_BYTES = 32 << 20
KEPT_HEADERS = ("request-id", "retry-after", "x-should-retry", "anthropic-ratelimit-")

_pool = Pool()


class Answer:
    """A response whose headers have arrived. Reading has no time limit: the caller sets one."""

    def __init__(self, endpoint: Endpoint, response: requests.Response) -> None:
        self.endpoint = endpoint
        self.status = response.status_code
        self.content_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        self.headers = {name: value for name, value in response.headers.lower_items() if name.startswith(KEPT_HEADERS)}
        self.kept: Json = {}  # See `keep_unless_stream`.
        self._raw: urllib3.HTTPResponse = response.raw

    def chunks(self) -> Iterator[bytes]:
        try:
            # Unlike `iter_content`, this gives each piece as it comes, whether or not the body is chunked.
            while chunk := self._raw.read1(READ_BYTES, decode_content=True):
                yield chunk
        except urllib3.exceptions.DecodeError as error:
            raise BrokenStream("it cannot be decompressed") from error
        except urllib3.exceptions.HTTPError as error:
            raise UpstreamError("cut_off") from error

    def body(self) -> bytes:
        if self.kept:
            return bytes(self.kept["body"])
        whole = bytearray()
        for chunk in self.chunks():
            whole += chunk
            if len(whole) > MAX_BODY_BYTES:
                raise BrokenStream(f"it is larger than {MAX_BODY_BYTES:,} bytes")
        return bytes(whole)

    def keep_unless_stream(self) -> None:
        """Reads a whole message or an error now, and keeps it for whoever passes it on as it came."""
        if self.status == 200 and self.content_type == "text/event-stream":
            return
        body = b""
        try:
            body = self.body()
        except (UpstreamError, BrokenStream):
            if self.status == 200:  # Otherwise the status says enough.
                raise
        finally:
            self.close()
        self.kept = {"content_type": self.content_type, "body": self.endpoint.without_key(body)}

    def raise_for_status(self) -> None:
        if self.status != 200:
            body = b""
            with suppress(UpstreamError, BrokenStream):  # The status says enough.
                body = self.body()
            raise errors.from_body(self.endpoint.without_key(body), self.status, self.headers)

    def close(self) -> None:
        self._raw.close()
        self._raw.release_conn()

    def recycle(self) -> None:
        """Reads the little that follows the last event, so that the connection can be used again."""
        with gevent.Timeout(1, False), suppress(UpstreamError, BrokenStream):
            next(self.chunks(), None)
        self.close()


def send(endpoint: Endpoint, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None) -> Answer:
    """A POST if there is a body, else a GET."""
    all_headers = {"user-agent": "rillet", **endpoint.secret_headers, **(headers or endpoint.public_headers)}
    request = requests.PreparedRequest()
    # As a file it is written in pieces, each with its own time limit, so a large body survives a slow line.
    pieces = io.BytesIO(body) if body else None
    try:
        request.prepare("GET" if body is None else "POST", endpoint.base_url + path, all_headers, data=pieces)
        response = _pool.open(request, endpoint.base_url)
    except (OSError, urllib3.exceptions.HTTPError) as error:
        raise UpstreamError("unreachable", _root_cause(error)) from error
    return Answer(endpoint, response)


def fetch_json(endpoint: Endpoint, path: str, body: bytes | None = None, *, seconds: float) -> Json:
    with gevent.Timeout(seconds, UpstreamError("timeout_error")):
        answer = send(endpoint, path, body)
        try:
            answer.raise_for_status()
            return events.decode(answer.body())
        except BrokenStream as error:
            raise UpstreamError("broken_stream", str(error)) from error
        finally:
            answer.close()


def _root_cause(error: BaseException) -> str:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or type(error).__name__

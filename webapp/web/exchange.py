"""Reading requests and writing responses."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

import flask
import msgspec
from flask.json.provider import JSONProvider
from werkzeug.routing import BaseConverter

from webapp import values
from webapp.errors import Refusal

Body = TypeVar("Body")

MAX_JSON_BYTES = 16_000_000
LONE_SURROGATE = re.compile(rb"\\ud[89ab]..(?!\\ud[c-f])", re.IGNORECASE)  # msgspec calls this "truncated".


class FastJson(JSONProvider):
    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return msgspec.json.encode(obj).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return msgspec.json.decode(s)


class IdConverter(BaseConverter):
    regex = values.ID_PATTERN


def read_body(limit: int) -> bytes:
    limit = min(limit, flask.g.get("body_limit", limit))  # Lower for those who have no account.
    size = f"{limit / 1e6:g} MB" if limit >= 1e6 else f"{limit / 1e3:g} kB"
    too_large = Refusal(f"The request is larger than the limit of {size}.", 413)
    if (flask.request.content_length or 0) > limit:
        raise too_large
    body = flask.request.stream.read(limit + 1)  # A chunked body names no length beforehand.
    if len(body) > limit:
        raise too_large
    return body


def read_json(kind: type[Body]) -> Body:
    """The content type is not checked: `curl -d` gets it wrong, and the guards refuse other sites."""
    body = read_body(MAX_JSON_BYTES)
    try:
        return msgspec.json.decode(body.decode("utf-8-sig"), type=kind)
    except msgspec.ValidationError as error:
        raise Refusal(f"The request is not valid: {error}.") from None
    except (ValueError, RecursionError) as error:
        cause = "it has half an emoji (a lone surrogate)" if LONE_SURROGATE.search(body) else error
        raise Refusal(f"The request is not well-formed JSON in UTF-8: {cause}.") from None


def whole_number(name: str, text: str | None) -> int:
    """An absent number is zero."""
    try:
        return values.whole_number(0, 2**31 - 1)(text or "0")
    except ValueError as error:
        raise Refusal(f"`{name}` {error}.") from None


def last_event_id() -> int:
    return whole_number("Last-Event-ID", flask.request.headers.get("Last-Event-ID"))


def idempotency_key() -> str | None:
    key = flask.request.headers.get("Idempotency-Key")
    if key is not None and not re.fullmatch(r"[ -~]{1,255}", key):
        raise Refusal("`Idempotency-Key` must be 1 to 255 ASCII characters.")
    return key


def streamed(pieces: Iterator[bytes], mimetype: str = "text/event-stream") -> flask.Response:
    # These headers keep proxies, nginx among them, from holding pieces back.
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    return flask.Response(pieces, mimetype=mimetype, headers=headers, direct_passthrough=True)

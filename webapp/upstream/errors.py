"""What went wrong upstream: in plain words, and whether asking again can help."""

from collections.abc import Mapping
from contextlib import suppress

from webapp.protocol import events
from webapp.protocol.events import BrokenStream, Json

MAX_DETAIL_CHARS = 1000

WORDS = {
    "invalid_request_error": "The API refused the request.",
    "authentication_error": "The API key was not accepted.",
    "billing_error": "The account has a billing problem.",
    "permission_error": "This key is not allowed to do that.",
    "not_found_error": "The model or the base URL was not found.",
    "request_too_large": "The request is too large. Later ones leave out this message's attachments.",
    "attachment_error": "An attachment could not be used. Later requests leave out this message's attachments.",
    "context_full": "This chat is too long for the model.",
    "rate_limit_error": "The rate limit was reached.",
    "spend_limit_error": "The account's spend limit was reached.",
    "budget_spent": "The monthly budget is spent.",
    "budget_held": "What is left of the monthly budget is taken up by other replies.",
    "overloaded_error": "The model is overloaded just now.",
    "timeout_error": "The API took too long to answer.",
    "api_error": "The API had an error of its own.",
    "redirect": "The base URL redirects. Rillet does not follow, since the key would go along: use the final URL.",
    "unreachable": "The API could not be reached. Check the connection and the base URL.",
    "broken_stream": "The answer is not a valid Messages stream. Check the base URL.",
    "cut_off": "The connection to the API broke before the reply ended.",
    "stalled": "The API went silent before the reply ended.",
}
TYPE_BY_STATUS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    408: "timeout_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "overloaded_error",
    504: "timeout_error",
    529: "overloaded_error",
}
# Causes that call for another next step than the rest of their type, by code, type or words.
TYPE_BY_SIGN = {
    "spend_limit_reached": "spend_limit_error",
    "prompt is too long": "context_full",
    "exceed_context_size_error": "context_full",
    "media_processing_failed": "attachment_error",
    "image_dimensions_too_large": "attachment_error",
    "document_text_limit_exceeded": "attachment_error",
}
TRANSIENT = {"rate_limit_error", "overloaded_error", "timeout_error", "api_error"}
TRANSIENT |= {"unreachable", "cut_off", "stalled", "budget_held"}


class UpstreamError(Exception):
    def __init__(
        self, kind: str, detail: str = "", status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(WORDS[kind])
        self.kind, self.detail, self.status, self.headers = (
            kind,
            detail[:MAX_DETAIL_CHARS],
            status,
            headers or {},
        )

    @property
    def transient(self) -> bool:
        advice = self.headers.get("x-should-retry")
        return advice == "true" if advice in ("true", "false") else self.kind in TRANSIENT or self.status == 409

    @property
    def in_full(self) -> str:
        return f"{self} ({self.detail})" if self.detail else str(self)

    def as_json(self) -> Json:
        return {"type": self.kind, "message": str(self), "status": self.status, "detail": self.detail}


def from_body(body: bytes, status: int | None = None, headers: Mapping[str, str] | None = None) -> UpstreamError:
    """The error in a response or, without a status, in an `error` event. A proxy's may be HTML or empty."""
    error: Json = {}
    with suppress(BrokenStream):
        outer = events.decode(body)
        inner = outer.get("error", outer)  # llama-server's events hold the bare inner object.
        error = inner if isinstance(inner, dict) else {"message": inner}
    signs = [kind for sign, kind in TYPE_BY_SIGN.items() if sign in str(error)]
    if signs:
        kind = signs[0]
    elif status is None:
        kind = named if (named := str(error.get("type"))) in WORDS else "api_error"
    else:
        by_class = {3: "redirect", 4: "invalid_request_error"}.get(status // 100, "api_error")
        kind = TYPE_BY_STATUS.get(status, by_class)
    return UpstreamError(kind, str(error.get("message") or (f"HTTP {status}" if status else "")), status, headers)

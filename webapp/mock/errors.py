"""The API's errors: a status, a type and a message."""

from webapp.protocol import events
from webapp.protocol.events import Json

BY_STATUS = {
    400: ("invalid_request_error", "The request is not valid."),
    401: ("authentication_error", "invalid x-api-key"),
    402: ("billing_error", "Your credit balance is too low."),
    403: ("permission_error", "Your API key does not have permission to use this resource."),
    404: ("not_found_error", "Not found"),
    409: ("conflict_error", "The request conflicts with another."),
    413: ("request_too_large", "Request exceeds the maximum allowed number of bytes."),
    429: ("rate_limit_error", "This request would exceed your rate limit."),
    500: ("api_error", "Internal server error"),
    504: ("timeout_error", "The request timed out."),
    529: ("overloaded_error", "Overloaded"),
}


class ApiError(Exception):
    def __init__(self, status: int, message: str | None = None, **fields: object) -> None:
        kind, usual = BY_STATUS.get(status) or BY_STATUS[400 if status < 500 else 500]
        super().__init__(message or usual)
        self.status = status
        self.body = events.error(kind, str(self))
        self.body["error"] |= fields


def invalid(path: str, problem: str, **fields: object) -> ApiError:
    return ApiError(400, f"{path}: {problem}", **fields)


def status_of(error: Json) -> int:
    """The status that an error of this type has when it comes before the stream."""
    return next((status for status, (kind, _) in BY_STATUS.items() if kind == error.get("type")), 500)

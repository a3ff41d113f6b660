"""Failures whose message is fit to show as it is."""

ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "unavailable_error",
}


class Refusal(Exception):
    """A request that Rillet will not or cannot carry out, with the HTTP status that says whose fault it is."""

    def __init__(self, message: str, status: int = 400, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers or {}
        self.type = ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")


class SetupError(Exception):
    """Rillet cannot start. The message is one line that says what to do."""

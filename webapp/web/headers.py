"""The headers that make the browser enforce our rules."""

import flask

CONTENT_POLICY = "; ".join(
    [
        "default-src 'none'",
        *(f"{kind}-src 'self'" for kind in ("script", "style", "font", "connect", "manifest")),
        "img-src 'self' blob: data: https:",  # The page gives a remote image its `src` only on a click.
        "require-trusted-types-for 'script'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
DEFAULTS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def install(app: flask.Flask) -> None:
    @app.after_request
    def add_defaults(response: flask.Response) -> flask.Response:
        own = set(response.headers.keys())
        response.headers.extend([header for header in DEFAULTS.items() if header[0] not in own])
        return response

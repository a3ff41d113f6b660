"""Who gets in."""

from urllib.parse import urlsplit

import flask

from webapp.accounts.members import LOCAL_OWNER
from webapp.errors import Refusal
from webapp.loopback import is_loopback

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
PROXY_HEADERS = ("FORWARDED", "VIA", "X_FORWARDED_FOR", "X_FORWARDED_HOST", "X_FORWARDED_PROTO", "X_REAL_IP")


def install(app: flask.Flask) -> None:
    app.before_request(_admit)


def _admit() -> None:
    request = flask.request
    if request.endpoint == "pages.health":
        return
    if not _from_this_machine(request):
        raise Refusal(
            "Without an account, Rillet serves only its own machine. Create one: rillet users add", 403
        )
    if request.method not in SAFE_METHODS and _from_another_site(request):
        raise Refusal("Rillet takes no changes from other sites.", 403)
    if request.blueprint != "gateway":  # Its routes ask for an app key.
        flask.g.owner_id, flask.g.admin = LOCAL_OWNER, True


def _from_this_machine(request: flask.Request) -> bool:
    # HTTP/1.0 is the only sign that a bare nginx `proxy_pass` gives.
    proxied = request.environ["SERVER_PROTOCOL"] == "HTTP/1.0"
    proxied |= any(f"HTTP_{name}" in request.environ for name in PROXY_HEADERS)
    try:
        host = urlsplit(f"//{request.host}").hostname  # Another name means DNS rebinding.
    except ValueError:
        return False
    return is_loopback(request.remote_addr) and is_loopback(host) and not proxied


def _from_another_site(request: flask.Request) -> bool:
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    return request.origin is not None and request.origin.partition("://")[2].lower() != request.host.lower()

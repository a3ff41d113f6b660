"""Where a request comes from. A forwarding header is believed only from a proxy that the operator named."""

import functools
import ipaddress
import logging
from urllib.parse import urlsplit

from flask import request

from webapp.loopback import is_loopback, parse_address
from webapp.web.context import services

PROXY_HEADERS = ("FORWARDED", "VIA", "X_FORWARDED_FOR", "X_FORWARDED_HOST", "X_FORWARDED_PROTO", "X_REAL_IP")


def is_this_machine() -> bool:
    try:
        host = urlsplit(f"//{request.host}").hostname  # Another name means DNS rebinding.
    except ValueError:
        return False
    return is_loopback(request.remote_addr) and is_loopback(host) and not _shows_a_proxy()


def is_another_site() -> bool:
    site = request.headers.get("Sec-Fetch-Site", "none")
    if site not in ("same-origin", "none"):
        return True
    if request.origin is None or (site == "same-origin" and _shows_a_proxy()):
        return False  # A proxy may have changed the `Host`, but the browser knows which it asked for.
    host = _forwarded("Host") or [request.host]
    return request.origin.partition("://")[2].lower() != host[-1].lower()


def is_secure() -> bool:
    """The `Origin` may count whoever sends it, since it can only make the sender's own cookie stricter."""
    return _forwarded("Proto")[-1:] == ["https"] or (request.origin or "").startswith("https://")


def client() -> str:
    """The client's address, for counting. With IPv6 it is the /64, all of which one client can use."""
    hops = _forwarded("For")
    if not hops and request.headers.get("X-Forwarded-For"):
        _warn_of_an_unnamed_proxy()
    while len(hops) > 1 and _is_named(hops[-1]):
        hops.pop()  # What stands before the first proxy's own entry is whatever the client sent.
    address = (parse_address(hops[-1]) if hops else None) or parse_address(request.remote_addr)
    return str(ipaddress.ip_network((address, 64), strict=False) if address and address.version == 6 else address)


@functools.cache  # Once for each process.
def _warn_of_an_unnamed_proxy() -> None:
    logging.getLogger("rillet").warning(
        "Ignoring X-Forwarded-For from %s. If that is your proxy, add it to RILLET_TRUSTED_PROXIES, "
        "or else all its clients share the limits of one address.",
        request.remote_addr,
    )


def _shows_a_proxy() -> bool:
    environ = request.environ
    # HTTP/1.0 is the only sign that a bare nginx `proxy_pass` gives.
    return environ["SERVER_PROTOCOL"] == "HTTP/1.0" or any(f"HTTP_{name}" in environ for name in PROXY_HEADERS)


def _forwarded(what: str) -> list[str]:
    values = request.headers.get(f"X-Forwarded-{what}")
    if values and (services().settings.trusted_proxies.any_peer or _is_named(request.remote_addr)):
        return [value.strip() for value in values.split(",")]
    return []


def _is_named(hop: str | None) -> bool:
    address = parse_address(hop)
    return address is not None and any(address in each for each in services().settings.trusted_proxies.networks)

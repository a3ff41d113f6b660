"""The pool of connections to upstreams, with the proxy and the certificates that the environment names."""

import functools
import socket
import ssl
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3.connection import HTTPConnection
from urllib3.util import create_urllib3_context

from webapp.loopback import is_loopback

WRITE_SECONDS = 10  # To connect, and for each piece of a request's body.
IDLE_SECONDS = 60
KEPT_CONNECTIONS = 32
# Probes keep a silent connection known to routers, which would otherwise forget it without a word.
SOCKET_OPTIONS = [
    *HTTPConnection.default_socket_options,
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    (socket.IPPROTO_TCP, getattr(socket, "TCP_KEEPALIVE", None) or socket.TCP_KEEPIDLE, IDLE_SECONDS),
]


class Pool(requests.adapters.HTTPAdapter):
    """requests without its session: it follows no redirect, reads no .netrc and keeps no cookie."""

    def __init__(self) -> None:
        super().__init__(pool_maxsize=KEPT_CONNECTIONS)
        self._used_at = 0.0

    def open(self, request: requests.PreparedRequest, base_url: str) -> requests.Response:
        """Returns once the headers are there, however long that takes."""
        now = time.time()  # Unlike the monotonic clock, it counts a laptop's sleep.
        if now > self._used_at + IDLE_SECONDS:
            self.close()  # A connection made on another network would only ever be silent.
        self._used_at = now
        return self.send(request, True, (WRITE_SECONDS, None), **_route(base_url))

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, _ = super().build_connection_pool_key_attributes(request, verify, cert)
        tls = {"ssl_context": _trusting(verify)} if host["scheme"] == "https" else {}
        return host, {"socket_options": SOCKET_OPTIONS, **tls}

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        if proxy.startswith("https:"):
            options["proxy_ssl_context"] = _trusting(_route(proxy)["verify"])
        return super().proxy_manager_for(proxy, **options)

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context does. requests would load every root certificate again for each connection."""


@functools.lru_cache(maxsize=8)
def _route(base_url: str) -> dict[str, Any]:
    """This machine needs no proxy."""
    found = requests.Session().merge_environment_settings(base_url, {}, None, None, None)
    return {
        "verify": found["verify"],
        "proxies": {} if is_loopback(urlsplit(base_url).hostname) else found["proxies"],
    }


@functools.cache
def _trusting(bundle: str | bool) -> ssl.SSLContext:
    """A bundle that the environment names, or else the system's certificates and those that come with requests."""
    context = create_urllib3_context()
    if not isinstance(bundle, str):
        context.load_default_certs()
        bundle = requests.utils.DEFAULT_CA_BUNDLE_PATH
    context.load_verify_locations(**{"capath" if Path(bundle).is_dir() else "cafile": bundle})
    return context

"""The socket that Rillet listens on, and room for those of its streams."""

import contextlib
import errno
import resource
import socket

from webapp.errors import SetupError

BACKLOG = 4096
MOST_OPEN_FILES = 10_240  # A stream takes two. macOS allows no more than this.


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SetupError(f"Port {port} is in use. Stop what is using it, or pass another --port.") from error
        raise SetupError(f"Cannot listen on {host} port {port} ({error}). Check --host and --port.") from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def allow_more_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else hard
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

"""nginx on a free port, with its default buffering."""

import contextlib
import shutil
import socket
import subprocess
from types import SimpleNamespace

import pytest

from tests.support.api import until

needs_nginx = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not on PATH")


@contextlib.contextmanager
def nginx(folder, location, http=""):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
        http {{ access_log off; gzip on; {temporary} {http}
                server {{ listen 127.0.0.1:{port}; {location} }} }}"""
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            until((folder / "nginx.pid").exists, "nginx listens")
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}")
        finally:
            process.terminate()

"""The client against a real socket, with and without TLS."""

import contextlib
import shutil
import socket
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from webapp.settings import Settings
from webapp.upstream import client, connections
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError

TRUST = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


class SlowReader(BaseHTTPRequestHandler):
    """Answers with the port that the request came from."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        left = int(self.headers["content-length"])
        while (piece := self.rfile.read(min(left, 200_000))) and (left := left - len(piece)):
            time.sleep(0.01)  # The fault itself: a slow line.
        self.wfile.write(b'HTTP/1.1 200 OK\r\ncontent-length: 15\r\n\r\n{"port": %5d}' % self.client_address[1])


@contextlib.contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowReader) as server:
        server.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 200_000)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def post(url, body=b"{}"):
    return client.fetch_json(Endpoint(url, "key"), "/", body, seconds=30)["port"]


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """A certificate for 127.0.0.1 that nothing trusts yet, and a server's context that shows it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not on PATH")
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out own.pem"
    names = ["-subj", "/CN=own", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    for variable in TRUST:
        monkeypatch.delenv(variable, raising=False)
    connections._trusting.cache_clear()
    return tmp_path / "own.pem", tls


def test_an_unknown_certificate_is_refused(certificate):
    with serving(certificate[1]) as url, pytest.raises(UpstreamError) as refusal:
        post(url)
    assert "CERTIFICATE_VERIFY_FAILED" in refusal.value.detail


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_named_certificate_is_read_once_and_holds_for_its_own_host_only(certificate, monkeypatch, variable):
    file, tls = certificate
    monkeypatch.setenv(variable, str(file))
    with serving(tls) as first, serving(tls) as second:
        post(first)
        file.unlink()
        post(second)
        with pytest.raises(UpstreamError) as refusal:
            post(first.replace("127.0.0.1", "localhost"))
    assert "Hostname mismatch" in refusal.value.detail


def test_a_large_request_may_take_longer_than_any_one_write(monkeypatch):
    monkeypatch.setattr(connections, "WRITE_SECONDS", 0.8)
    with serving() as url:
        assert post(url, b" " * 25_000_000)


def test_only_the_stall_limit_bounds_the_wait_for_an_answer(monkeypatch, claude_mock):
    monkeypatch.setattr(connections, "WRITE_SECONDS", 0.3)
    claude_mock.queue(path="/v1/models", delay=0.4)
    assert client.fetch_json(Endpoint(claude_mock.url, "key"), "/v1/models", seconds=30)["data"]
    assert Settings().stall_seconds >= 300  # What the official SDK allows.


def test_a_connection_is_used_again_but_not_after_a_sleep(monkeypatch):
    with serving() as url:
        port = post(url)
        assert post(url) == port
        later = time.time() + connections.IDLE_SECONDS + 1
        monkeypatch.setattr(time, "time", lambda: later)
        assert post(url) != port

import socket
from urllib.parse import urlsplit

import pytest

BODIES = {
    "malformed": (b'{"text": ', 400, "not well-formed JSON"),
    "empty": (b"", 400, "not well-formed JSON"),
    "not UTF-8": (b'{"text": "\xff"}', 400, "UTF-8"),
    "not an object": (b"[]", 400, "Expected `object`"),
    "a wrong type": (b'{"text": 5}', 400, "$.text"),
    "a misspelt field": (b'{"text": "Hi", "conversation": "x"}', 400, "unknown field `conversation`"),
    "a bad setting": (b'{"text": "Hi", "settings": {"max_tokens": 0}}', 400, "$.settings.max_tokens"),
    "blank text": (b'{"text": " \\n\\u3000"}', 400, "empty"),
    "a lone surrogate": (b'{"text": "a \\ud83d b"}', 400, "surrogate"),
    "deep nesting": (b'{"text": "Hi", "settings": ' + b"[" * 200_000, 400, "not valid"),
    "a NUL in an id": (b'{"text": "Hi", "conversation_id": "\\u0000"}', 400, "$.conversation_id"),
    "an unknown conversation": (b'{"text": "Hi", "conversation_id": "none"}', 404, "no such conversation"),
    "too much text": (b'{"text": "' + b"a" * 4_000_001 + b'"}', 400, "4000000"),
}


@pytest.mark.parametrize(("body", "status", "cause"), BODIES.values(), ids=BODIES)
def test_a_bad_body_is_refused_with_its_cause(api, claude_mock, body, status, cause):
    got, answer = api.request("POST", "/api/replies", body)
    assert got == status
    assert cause in answer["error"]["message"]
    assert not claude_mock.requests()
    assert api.call("GET", "/api/conversations")["conversations"] == []


def test_an_oversized_body_is_refused_before_it_is_read(api):
    status, answer = api.request("POST", "/api/replies", b"", {"Content-Length": "16000001"})
    assert (status, answer["error"]["message"]) == (413, "The request is larger than the limit of 16 MB.")


def test_an_oversized_body_that_names_no_length_is_refused(api):
    assert api.request("POST", "/api/replies", iter([b" " * 16_000_001]))[0] == 413


def test_a_bom_and_a_nul_are_only_text(api, claude_mock):
    _, response = api.send("POST", "/api/replies", b'\xef\xbb\xbf{"text": "a\\u0000b"}\r\n')
    assert b'"status":"complete"' in response.read()
    assert claude_mock.requests()[0].body["messages"][0]["content"][0]["text"] == "a\0b"


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/api/replies/none", {}, 404),
        ("/api/replies/%00/events", {}, 404),
        ("/api/replies", {}, 405),
        ("/api/conversations?cursor=x", {}, 400),
        ("/api/conversations/none?last=-1", {}, 400),
    ],
)
def test_a_bad_address_gets_the_error_shape(api, path, headers, status):
    got, answer = api.request("GET", path, None, headers)
    assert (got, answer["type"]) == (status, "error")
    if "%00" in path:
        assert answer["error"]["message"] == "There is nothing at this address."


@pytest.mark.parametrize("headers", [{"Last-Event-ID": "x"}, {"Last-Event-ID": "9" * 5000}, {"Idempotency-Key": "é"}])
def test_a_bad_header_is_named(api, headers):
    status, answer = api.request("POST", "/api/replies", {"text": "Hi"}, headers)
    assert status == 400
    assert next(iter(headers)) in answer["error"]["message"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=127.0.0.1"},
        {"X-Real-IP": "127.0.0.1"},
    ],
)
def test_another_host_or_a_proxy_is_told_to_create_an_account(api, headers):
    status, answer = api.request("GET", "/api/conversations", None, headers)
    assert status == 403
    assert "rillet users add" in answer["error"]["message"]
    assert api.request("GET", "/healthz", None, headers)[0] == 200


@pytest.mark.parametrize(
    "request_line", ["HTTP/1.0\r\nHost: localhost", "HTTP/1.1\r\nHost: [", "HTTP/1.1\r\nHost: a b"]
)
def test_a_bare_proxy_or_a_broken_host_is_refused(api, request_line):
    address = urlsplit(api.server.url)
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(f"GET /api/conversations {request_line}\r\n\r\n".encode())
        assert client.recv(100).split()[1] in (b"400", b"403")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_changes_nothing(api, claude_mock, headers):
    assert api.request("POST", "/api/replies", {"text": "Hi"}, headers)[0] == 403
    assert not claude_mock.requests()


def test_the_page_itself_may(api):
    own = {"Origin": api.server.url, "Sec-Fetch-Site": "same-origin"}
    assert api.ask(headers=own).finish()["status"] == "complete"

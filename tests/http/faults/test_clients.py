"""Clients that gunicorn's and gevent's defaults would turn away."""

import socket
from urllib.parse import quote

import gevent
import gevent.socket

from webapp.chat.search.words import MAX_QUERY_CHARS
from webapp.cli.worker import Client


def test_the_longest_search_with_the_cookies_of_other_local_apps(api):
    path = f"/api/conversations?q={quote('𠮷' * MAX_QUERY_CHARS)}"
    assert api.request("GET", path, headers={"Cookie": f"other={'x' * 30_000}"})[0] == 200


def test_an_answer_may_take_longer_than_the_time_limit_while_it_is_being_read():
    answer = bytes(range(256)) * 1000
    near, far = gevent.socket.socketpair()

    def read_slowly():
        while piece := far.recv(8000):
            gevent.sleep(0.025)  # The fault itself: a slow line.
            yield piece

    with far:
        reader = gevent.spawn(b"".join, read_slowly())
        with Client(fileno=near.detach()) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4000)
            client.settimeout(0.6)
            client.sendall(answer)
        assert reader.get() == answer

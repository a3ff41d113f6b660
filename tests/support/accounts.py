"""Members of a running Rillet, each as a client that carries their cookie."""

import contextlib
import itertools
from http.cookies import SimpleCookie

from tests.support.api import Api
from tests.support.databases import give_schema, transaction
from tests.support.exports import run_rillet
from webapp.testing import RilletProcess

PASSWORD = "a long way downstream"

_numbers = itertools.count(1)


def users(data_dir, *arguments, lines=()):
    text = "".join(f"{line}\n" for line in lines)
    return run_rillet("users", *arguments, "--data-dir", data_dir, input=text, encoding="utf-8")


def add_user(data_dir, name, *options):
    give_schema(data_dir)
    done = users(data_dir, "add", name, *options, lines=[PASSWORD])
    assert done.returncode == 0, done.stderr


def cookie_from(api, method, path, body=None, headers=None):
    connection, response = api.send(method, path, body, headers)
    with contextlib.closing(connection):
        assert response.status == 200, response.read()
        [cookie] = SimpleCookie(response.headers["Set-Cookie"]).values()
    return cookie


class Person(Api):
    def __init__(self, server, cookie, worker=None):
        super().__init__(server, worker, {"Cookie": f"{cookie.key}={cookie.value}"})
        self.cookie = cookie

    def on(self, worker):
        return Person(self.server, self.cookie, worker)

    @property
    def account(self):
        return self.call("GET", "/api/account")

    @property
    def is_signed_in(self):
        return {200: True, 401: False}[self.request("GET", "/api/account")[0]]

    @property
    def titles(self):
        return [each["title"] for each in self.call("GET", "/api/conversations")["conversations"]]

    def invite(self, **fields):
        return self.call("POST", "/api/invitations", fields)["path"]

    def reset_link_for(self, member):
        return self.call("POST", f"/api/members/{member.account['id']}/reset")["path"]

    def change(self, member_id, **changes):
        self.call("PATCH", f"/api/members/{member_id}", changes)

    def new_member(self):
        return join(self.server, self.invite(), new_name())


def new_name():
    return f"Member {next(_numbers)}"


def sign_in(server, name, password=PASSWORD):
    return Person(server, cookie_from(Api(server), "POST", "/api/session", {"name": name, "password": password}))


def join(server, link, name="", password=PASSWORD):
    return Person(server, cookie_from(Api(server), "POST", f"/api{link}", {"name": name, "password": password}))


def is_cut_off(stream):
    """Whether the server hangs up on it, with no ending, before its second heartbeat."""
    try:
        while stream.heartbeats < 2 and not stream.of("reply_end"):
            stream.next()
    except ConnectionError:
        return True
    return False


def sql(server, statement, *parameters):
    with transaction(server.data_dir) as run:
        return run(statement, *parameters)


@contextlib.contextmanager
def team(data_dir, *arguments, env):
    """The administrator, Ada, of a new Rillet."""
    add_user(data_dir, "Ada")
    with RilletProcess(data_dir, *arguments, env=env) as server:
        yield sign_in(server, "Ada")
        assert "Traceback" not in server.output(), server.output()

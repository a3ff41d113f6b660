import os
import pty
import re
import subprocess

import pytest

from tests.support.accounts import PASSWORD, add_user, is_cut_off, join, sign_in, users
from tests.support.api import Api, until
from tests.support.databases import environment_for
from webapp.testing.processes import RILLET, clean_environment

ELSEWHERE = {"Host": "rillet.example"}


def test_the_first_account_takes_over_and_closes_the_door_at_once(start_rillet, claude_mock):
    server = start_rillet()
    alone = Api(server)
    claude_mock.queue("One two", hold_after="One")
    stream = alone.ask("Before there were accounts").until(text="One")
    assert "/join/" not in server.output()

    add_user(server.data_dir, "Ada")

    assert alone.request("GET", "/api/conversations")[0] == 401
    assert is_cut_off(stream)
    ada = sign_in(server, "Ada")
    assert ada.account["admin"]
    assert ada.titles == ["Before there were accounts"]
    assert ada.request("GET", "/api/conversations", None, ELSEWHERE)[0] == 200


def test_beyond_loopback_a_printed_link_lets_its_holder_in_and_nobody_else(start_rillet):
    def start():
        started = start_rillet("--host", "0.0.0.0", data_dir=folder)
        until(lambda: "/join/" in started.output(), "the link is printed")
        return started, re.search(r"/join/\S+", started.output())[0]

    folder = None
    server, link = start()
    folder = server.data_dir
    _, link_of_another_instance = start()
    remote, choice = Api(server, headers=ELSEWHERE), {"name": "Ada", "password": PASSWORD}
    for method, path in [
        ("GET", "/sign-in"),
        ("GET", f"{link}x"),
        ("POST", f"/api{link}x"),
        ("GET", "/v1/models"),
    ]:
        status, answer = remote.request(method, path, choice if method == "POST" else None)
        assert (status, "rillet users add" in answer["error"]["message"]) == (403, True)
    assert b"Create the first account" in remote.send("GET", link)[1].read()

    remote.call("POST", f"/api{link}", choice)

    assert sign_in(server, "Ada").account["admin"]
    for spent in (link, link_of_another_instance):
        assert remote.request("POST", f"/api{spent}", choice | {"name": "Eve"})[0] == 404


def test_a_terminal_is_asked_twice_and_does_not_show_the_password(server):
    screen, terminal = pty.openpty()
    command = [*RILLET, "users", "add", "--data-dir", server.data_dir]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    env, shown = clean_environment(environment_for(server.data_dir)), ""
    with subprocess.Popen(command, env=env, start_new_session=True, **streams):
        os.close(terminal)
        for prompt, answer in [
            ("Name:", "Tess"),
            ("Password:", PASSWORD),
            ("confirmation:", PASSWORD),
            ("Added", ""),
        ]:
            while prompt not in shown:
                shown += os.read(screen, 1000).decode()
            if answer:
                os.write(screen, f"{answer}\n".encode())
    os.close(screen)
    assert PASSWORD not in shown
    assert not sign_in(server, "Tess").account["admin"]


def test_a_script_may_give_its_lines_as_a_windows_editor_saves_them(server):
    done = users(server.data_dir, "add", lines=["\ufeffZoë Day\r", " pass wörd \r"])
    assert done.stdout == "Added Zoë Day as a member.\n"
    assert sign_in(server, " ZOE\u0308  day", " pass wo\u0308rd ").account["name"] == "Zoë Day"


@pytest.mark.parametrize(
    ("arguments", "lines", "cause"),
    [
        (["add", "ADA"], [PASSWORD], "is taken"),
        (["add", "Bo"], [], "line of standard input"),
        (["add", "Bo"], ["short"], "8 to 1,000 characters"),
        (["password", "Nobody"], [PASSWORD], "No member is called"),
        (["disable", "Ada"], [], "last administrator"),
    ],
)
def test_a_refused_command_says_why_in_one_line(server, arguments, lines, cause):
    done = users(server.data_dir, *arguments, lines=lines)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_the_operator_can_disable_enable_and_set_a_password(server, admin):
    before = join(server, admin.invite(), "Olga")
    users(server.data_dir, "password", "olga", lines=["another password"])
    assert not before.is_signed_in
    users(server.data_dir, "disable", "Olga")
    assert "Olga\tmember\tdisabled\n" in users(server.data_dir, "list").stdout
    users(server.data_dir, "enable", "Olga")
    assert sign_in(server, "Olga", "another password").is_signed_in

import os
import pty
import subprocess

import pytest

from tests.support.accounts import PASSWORD, join, sign_in, users
from tests.support.databases import environment_for
from webapp.testing.processes import RILLET, clean_environment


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
    assert (done.stdout, done.stderr) == ("Added Zoë Day as a member.\n", "")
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


@pytest.mark.sqlite_only("PostgreSQL needs no folder")
def test_a_wrong_folder_does_not_pass_for_an_empty_installation(tmp_path):
    folder = tmp_path / "typo"
    listed = users(folder, "list")
    assert (listed.returncode, "holds no Rillet database" in listed.stderr, folder.exists()) == (1, True, False)
    assert users(folder, "add", "Ada", lines=[PASSWORD]).stderr.startswith(f"Started a new database in {folder}.")

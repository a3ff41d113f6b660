import contextlib
import shlex
import socket
import sqlite3
import stat
import subprocess
from dataclasses import fields
from pathlib import Path

import pytest

from tests.support.api import Api, each_worker, until
from webapp.settings import Settings
from webapp.testing.processes import RILLET, clean_environment

ROOT = Path(__file__).parents[3]


def refusal(data_dir, *args, **env):
    command = [*RILLET, "--no-browser", "--port", "0", "--data-dir", data_dir, *args]
    result = subprocess.run(command, env=clean_environment(env), capture_output=True, text=True, timeout=60)
    assert (result.returncode != 0, result.stdout) == (True, "")
    [line] = result.stderr.splitlines()
    return line


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert "pass another --port" in refusal(tmp_path, "--port", str(other.getsockname()[1]))


@pytest.mark.parametrize(
    ("args", "env", "advice"),
    [
        (["--workers", "0"], {}, "--workers must be a whole number from 1 to 64"),
        ([], {"RILLET_DEMO": "maybe"}, "RILLET_DEMO must be true or false"),
        ([], {"ANTHROPIC_BASE_URL": "localhost:8080"}, "ANTHROPIC_BASE_URL must be a URL like"),
        ([], {"ANTHROPIC_API_KEY": "secret\nkey"}, "ANTHROPIC_API_KEY must be one line"),
        ([], {"DATABASE_URL": "postgres://ada:my@secret@127.0.0.1/chats"}, "%40 in place of each @"),
        ([], {"ANTHROPIC_CUSTOM_HEADERS": "secret"}, "ANTHROPIC_CUSTOM_HEADERS must be lines"),
    ],
)
def test_a_bad_setting(tmp_path, args, env, advice):
    line = refusal(tmp_path, *args, **env)
    assert advice in line
    assert "secret" not in line


def test_a_misspelt_setting_is_pointed_out(tmp_path):
    env = dict.fromkeys(["RILLET_TRUSTED_PROXY", "RILLET_PORT", "RILLET_WORKERS", "RILLET_TEST_ACCOUNT"], "1")
    command = [*RILLET, "keys", "list", "--data-dir", tmp_path]
    lines = subprocess.run(command, env=clean_environment(env), capture_output=True, text=True).stderr.splitlines()
    assert lines[:-1] == [
        "RILLET_PORT is not a setting. Did you mean PORT?",
        "RILLET_TRUSTED_PROXY is not a setting. Did you mean RILLET_TRUSTED_PROXIES?",
    ]
    assert "holds no Rillet database" in lines[-1]


def test_an_option_before_a_command_is_not_ignored(tmp_path):
    assert "Put them after `export`" in refusal(tmp_path, "export")


def test_an_unwritable_data_folder(tmp_path):
    (tmp_path / "file").touch()
    assert "pass another --data-dir" in refusal(tmp_path / "file/data")


def test_a_postgres_that_is_not_there(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        line = refusal(tmp_path, DATABASE_URL=f"postgres://ada:secret@127.0.0.1:{closed.getsockname()[1]}/chats")
    assert ("Check DATABASE_URL" in line, "secret" in line) == (True, False)


def test_a_damaged_database(tmp_path):
    (tmp_path / "rillet.db").write_text("Not a database. " * 100)
    assert "file is not a database" in refusal(tmp_path)


def test_a_database_from_a_later_release(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "rillet.db")) as database:
        database.execute("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    assert "Upgrade Rillet" in refusal(tmp_path)


def test_a_first_start_opens_the_browser_and_keeps_its_data_private(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {shlex.quote(str(opened))}\n')
    browser.chmod(0o700)
    command = [*RILLET, "--port", "0", "--workers", "2", "--data-dir", tmp_path / "data"]
    with subprocess.Popen(command, env=clean_environment({"BROWSER": str(browser)}), stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().split()[-1].decode()
            until(lambda: opened.exists() and opened.read_text(), "the browser has opened")
            modes = {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("data/*")}
        finally:
            server.terminate()
    assert url.startswith("http://127.0.0.1:")
    assert opened.read_text().split() == [url]
    assert (stat.S_IMODE((tmp_path / "data").stat().st_mode), modes) == (0o700, {0o600})


def test_the_procfile_serves_with_every_worker(start_rillet):
    process_type, program, *args = shlex.split((ROOT / "Procfile").read_text())
    assert (process_type, program) == ("web:", "rillet")
    for api in each_worker(start_rillet(*args, "--host", "127.0.0.1", env={"RILLET_WORKERS": "2"})):
        assert api.ask().finish()["status"] == "complete"


def test_past_its_limit_of_replies_the_server_refuses_at_once(start_rillet, claude_mock):
    api = Api(start_rillet(env={"RILLET_MAX_REPLIES": 1}))
    claude_mock.queue("One two", hold_after="One")
    api.ask().until(text="One")
    assert api.request("POST", "/api/replies", {"text": "Hi"})[0] == 429
    assert len(api.call("GET", "/api/conversations")["conversations"]) == 1


def test_every_setting_is_documented():
    manual = (ROOT / "docs/settings.md").read_text()
    assert [entry.name for entry in fields(Settings) if f"`{entry.metadata['variable']}`" not in manual] == []

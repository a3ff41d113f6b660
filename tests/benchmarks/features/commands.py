"""On the command line, while the server runs."""

import secrets
import subprocess

from tests.benchmarks.features.feature import Features
from tests.support.accounts import PASSWORD
from webapp.testing import MockProcess, RilletProcess
from webapp.testing.processes import RILLET, clean_environment

feature = Features("command")


def environment(site):
    return {"DATABASE_URL": site.settings.database_url}


def run(site, *arguments):
    command = [*RILLET, *map(str, arguments), "--data-dir", site.settings.data_dir]
    options = {"input": PASSWORD, "env": clean_environment(environment(site)), "capture_output": True, "text": True}
    with site.timing():
        done = subprocess.run(command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def running(*arguments):
    feature(" ".join(["rillet", *arguments[:2]]))(lambda site: run(site, *arguments))


@feature("rillet, until it answers")
def _(site):
    with site.timing(), RilletProcess(site.settings.data_dir, env=environment(site)):
        pass


@feature("rillet mock, until it answers")
def _(site):
    with site.timing(), MockProcess():
        pass


feature("rillet users add")(lambda site: run(site, "users", "add", secrets.token_hex(4)))
running("users", "list")
running("users", "password", "Member 4")
running("users", "disable", "Member 4")
running("users", "enable", "Member 4")
running("keys", "add", "Script")
running("keys", "list")


@feature("rillet keys revoke")
def _(site):
    run(site, "keys", "revoke", site.ada.call("POST", "/api/keys", {"name": "Brief"})["id"])


@feature("rillet export", "conversations")
def _(site):
    run(site, "export", site.settings.data_dir / "export.json")


@feature("rillet import", "conversations")
def _(site):
    path, count = site.settings.data_dir / "conversations.json", site.size.conversations
    path.write_bytes(site.writer.export(count))
    assert f"{count:,} imported" in run(site, "import", path)

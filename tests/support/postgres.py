"""A PostgreSQL server of the tests' own."""

import contextlib
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.api import until

DEBIANS = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
INITDB = shutil.which("initdb", path=os.pathsep.join([*DEBIANS, os.environ["PATH"]]))

needs_postgres = pytest.mark.skipif(not INITDB, reason="PostgreSQL's initdb is not on PATH")


class Postgres:
    def __init__(self, durable=False, saved=None):
        """It starts empty, or as a copy of the folder that another server was `saved` in."""
        self._made = set()
        self._options = [] if durable else ["-F"]
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder = tempfile.mkdtemp(prefix="rillet-postgres-")
        if saved:
            shutil.copytree(saved, self._folder, dirs_exist_ok=True)
        if self._user:
            for path in (self._folder, *Path(self._folder).rglob("*")):
                shutil.chown(path, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        if not saved:
            self._spawn("initdb", "-U", "rillet", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync").wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self.process = self._spawn("postgres", "-h", "127.0.0.1", "-p", str(self._port), "-k", "", *self._options)
        until(self._answers, "PostgreSQL has started")

    def crash(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def stop_and_save(self, folder):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()
        shutil.copytree(self._folder, folder, ignore=shutil.ignore_patterns("postmaster.*"))

    def database(self, purpose, like=None):
        """The URL of a database. The first time that it is asked for, it is empty, or a copy of the one for `like`."""
        if purpose not in self._made:
            template = _name(like) if like else "template1"
            with self._connect() as connection, contextlib.suppress(psycopg.errors.DuplicateDatabase):
                connection.execute(f"CREATE DATABASE {_name(purpose)} TEMPLATE {template}")
            self._made.add(purpose)
        return self._url(_name(purpose))

    def _url(self, name):
        return f"postgres://rillet@127.0.0.1:{self._port}/{name}"

    def _connect(self):
        return psycopg.connect(self._url("postgres"), autocommit=True)

    def _answers(self):
        with contextlib.suppress(psycopg.OperationalError), self._connect():
            return True
        return False

    def _spawn(self, program, *args):
        command = [Path(INITDB).resolve().with_name(program), "-D", self._folder, *args]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, user=self._user, cwd=self._folder, **quiet)


def _name(purpose):
    return f"db{hashlib.sha256(str(purpose).encode()).hexdigest()[:16]}"

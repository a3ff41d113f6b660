"""Runs gunicorn, with the one configuration that the command and the Procfile share."""

import contextlib
import logging
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

import click
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from webapp import data_folder
from webapp.cli.memory import run_apart
from webapp.cli.sockets import BACKLOG, allow_more_open_files, listen, url_of
from webapp.cli.worker import Worker
from webapp.errors import Refusal, SetupError
from webapp.loopback import is_loopback
from webapp.settings import Settings

FIRST_ACCOUNT = """Other machines are refused until there is an account. This link makes the first, once, within a day:
  {link}
From another machine, change its start to this server's address."""


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket, *, open_browser: bool) -> None:
        self._settings, self._open_browser = settings, open_browser
        self._url = url_of(listener)
        self._open_to_others = not is_loopback(listener.getsockname()[0]) and not settings.public_demo
        self._listener_fd = listener.detach()
        super().__init__()

    def load_config(self) -> None:
        for name, value in {
            "bind": f"fd://{self._listener_fd}",
            "backlog": BACKLOG,
            "workers": self._settings.workers,
            "worker_class": Worker,
            "worker_connections": 4 * self._settings.max_replies + 100,
            "timeout": 0,  # Else gunicorn would kill a worker, and its replies, when the machine wakes.
            "graceful_timeout": self._settings.shutdown_seconds + 8,
            "keepalive": 100,  # Longer than a load balancer's, or it would send on a connection as that closes.
            "limit_request_line": 8190,  # The longest search is 6,000 bytes once escaped.
            "limit_request_field_size": 65_536,  # A browser sends the cookies of every other app on localhost.
            "control_socket_disable": True,
            "forwarded_allow_ips": "",  # Else loopback is believed. See webapp.web.origins.
            "loglevel": "warning",
            "post_worker_init": self._announce,
        }.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from webapp.app import create_app  # In the worker, after gevent has patched it.
        from webapp.store.migrate import open_database

        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("rillet").setLevel(logging.INFO)
        logging.getLogger("urllib3").setLevel(logging.ERROR)
        if run_apart(lambda: self._start(open_database)) != 0:  # Alembic would keep 10 MB for good.
            sys.exit(Arbiter.APP_LOAD_ERROR)
        return self._start(create_app)

    def _start(self, part: Callable[[Settings], Any]) -> Any:
        try:
            return part(self._settings)
        except SetupError as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(Arbiter.APP_LOAD_ERROR)

    def _announce(self, worker: Worker) -> None:
        if worker.age == 1:
            click.echo(f"Rillet is at {self._url}")
            if self._open_to_others:
                self._offer_first_account(worker.wsgi.extensions["rillet"].database)
            if self._open_browser:
                worker.open_browser(self._url)

    def _offer_first_account(self, database: Any) -> None:
        from webapp.accounts import links

        with contextlib.suppress(Refusal):  # The database is away. The 403 still says how to get an account.
            if link := links.for_setup(database):
                click.echo(FIRST_ACCOUNT.format(link=self._url + link["path"]))


class Supervisor(Arbiter):  # type: ignore[misc]
    _under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN

    def handle_hup(self) -> None:
        """The terminal was closed. gunicorn would start new workers, and keep the port with no window to stop it in."""
        if not self._under_nohup:
            self.handle_term()

    def handle_int(self) -> None:
        """Ctrl-C gives replies their time too. A second one does not."""
        self.handle_term()


def serve(settings: Settings, *, open_browser: bool) -> None:
    if not settings.database_url:
        data_folder.prepare(settings.data_dir)
    listener = listen(settings.host, settings.port)
    allow_more_open_files()
    supervisor = Supervisor(Server(settings, listener, open_browser=open_browser))
    supervisor.log.error_log.addFilter(_adds_something)
    supervisor.run()


def _adds_something(record: logging.LogRecord) -> bool:
    """A worker that cannot start has said why, in one line. gunicorn would add three."""
    echoes = (f"exited with code {Arbiter.APP_LOAD_ERROR}.", "Shutting down: Master", "App failed to load.")
    return not record.getMessage().endswith(echoes)

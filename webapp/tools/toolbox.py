"""All the tools that a process can offer. Servers start on first use, and follow changes to mcp.json."""

import importlib
import logging
from pathlib import Path
from typing import TYPE_CHECKING

import gevent
from gevent.lock import Semaphore

from webapp.threads import in_thread
from webapp.tools import config, names
from webapp.tools.clock import CLOCK
from webapp.tools.tool import Tool

if TYPE_CHECKING:
    from webapp.tools.server import Server

logger = logging.getLogger("rillet")


class Toolbox:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / config.FILE_NAME
        self._version: object = None
        self._configs: dict[str, config.ServerConfig] = {}
        self._config_problems: list[str] = []
        self._servers: dict[str, Server] = {}
        self._turn = Semaphore()

    def has_servers(self) -> bool:
        self._read_config()
        return bool(self._configs)

    def tools(self) -> dict[str, Tool]:
        """Sorted by name, so that the prompt's prefix is the same from turn to turn."""
        self._read_config()
        self._start_servers()
        for server in self._servers.values():
            server.ready()
        listed = [tool for server in self._servers.values() for tool in server.tools]
        unlisted = [name for name, server in self._servers.items() if not server.has_listed]
        offered = [CLOCK, *names.kept_apart(listed, unlisted)]
        return {tool.name: tool for tool in sorted(offered, key=lambda tool: tool.name)}

    def problems(self) -> list[str]:
        return self._config_problems + [text for server in self._servers.values() for text in server.problems]

    def close(self) -> None:
        gevent.joinall([gevent.spawn(server.close) for server in self._servers.values()])

    def _read_config(self) -> None:
        try:
            status = self._path.stat()
            version: object = (status.st_ino, status.st_ctime_ns, status.st_size, status.st_mode)
        except OSError as error:
            version = error.errno
        if version != self._version:
            self._version = version
            self._configs, self._config_problems = config.read(self._path)
            for problem in self._config_problems:
                logger.warning("%s", problem)

    def _start_servers(self) -> None:
        with self._turn:
            if self._configs == {name: server.config for name, server in self._servers.items()}:
                return
            module = in_thread(lambda: importlib.import_module("webapp.tools.server"))  # It takes a second.
            kept = {}
            for name, server in self._servers.items():
                if server.config == self._configs.get(name):
                    kept[name] = server
                else:
                    gevent.spawn(server.close)
            self._servers = {
                name: kept.get(name) or module.Server(name, wanted) for name, wanted in self._configs.items()
            }

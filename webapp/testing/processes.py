"""The mock and Rillet as child processes, since gevent must never patch the process that tests them."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from webapp.testing.calls import PATIENCE, call, wait_for
from webapp.testing.control import MockControl

RILLET = (sys.executable, "-P", "-c", "from webapp.cli import main; main(prog_name='rillet')")
SETTING = re.compile(r"ANTHROPIC_.*|RILLET_.*|DATABASE_URL|PORT")
ADDRESS = re.compile(r" is at (http://\S+)\s")

# Kills a process group once its own input closes, which happens however the process that holds the pipe ends.
LIFELINE = ("/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"')

Environment = Mapping[str, str | int | Path | None]


def clean_environment(changes: Environment | None = None) -> dict[str, str]:
    """This process's environment without the developer's own keys and settings. None removes a variable."""
    inherited = {name: value for name, value in os.environ.items() if not SETTING.fullmatch(name)}
    return {name: str(value) for name, value in {**inherited, **(changes or {})}.items() if value is not None}


class ServerProcess:
    """A `rillet` command in a process group of its own. Entering it waits until it answers."""

    url: str
    process: subprocess.Popen[bytes]

    def __init__(self, *args: str | Path, env: Environment | None = None) -> None:
        self._command = [*RILLET, *map(str, args)]
        self._env = clean_environment(env)
        self._last_output: str | None = None

    def __enter__(self) -> Self:
        self._log, self._last_output = tempfile.TemporaryFile(), None
        self.process = subprocess.Popen(
            self._command,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._lifeline = subprocess.Popen(
            [*LIFELINE, str(self.process.pid)], stdin=subprocess.PIPE, start_new_session=True
        )
        try:
            self.url = wait_for(self._address, lambda: f"the server has not started:\n{self.output()}", 2 * PATIENCE)
            call("GET", f"{self.url}/healthz")
        except BaseException as error:
            self.__exit__()
            error.add_note(f"The server's output:\n{self.output()}")
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        with self._lifeline:
            self._lifeline.kill()
        self._last_output = self.output()
        self._log.close()

    def output(self) -> str:
        """All that it has written to stdout and stderr."""
        if self._last_output is not None:
            return self._last_output
        log = self._log.fileno()
        return os.pread(log, os.fstat(log).st_size, 0).decode(errors="replace")

    def stop(self) -> int:
        """Ask it to shut down, as a service manager would, and return its exit status."""
        self.process.terminate()
        return self.process.wait(2 * PATIENCE)

    def kill(self) -> None:
        """End it and its workers at once, as a crash would."""
        if self._last_output is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _address(self) -> str | None:
        if self.process.poll() is not None:
            raise RuntimeError(f"The server exited with status {self.process.returncode}.")
        found = ADDRESS.search(self.output())
        return found[1] if found else None


class MockProcess(ServerProcess, MockControl):
    """`rillet mock` on a free port, with any further arguments."""

    def __init__(self, *args: str | Path, env: Environment | None = None) -> None:
        super().__init__("mock", "--port", "0", *args, env=env)


class RilletProcess(ServerProcess):
    """`rillet` on a free port. Pass `env=mock.env` to point it at a mock; otherwise it runs the demo."""

    def __init__(self, data_dir: str | Path, *args: str | Path, env: Environment | None = None) -> None:
        super().__init__("--port", "0", "--no-browser", "--data-dir", data_dir, *args, env=env)
        self.data_dir = Path(data_dir)

    def clear(self) -> None:
        """Stop every reply and delete every conversation."""
        for query in ("", "?archived=1"):
            while listed := call("GET", f"{self.url}/api/conversations{query}")["conversations"]:
                for conversation in listed:
                    if conversation["running"]:
                        call("POST", f"{self.url}/api/replies/{conversation['running']}/stop")
                    call("DELETE", f"{self.url}/api/conversations/{conversation['id']}")

"""Runs a `rillet` command in a fork of a process that has imported it, since importing is most of a command's time.

Not for serving, where gevent must patch before anything is imported.
"""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from webapp.cli import SUBCOMMANDS, main

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [__name__, "alembic.command", *(f"{SUBCOMMANDS}.{name}" for name in ("export", "import_", "keys", "users"))]
)


def run(arguments, *, env, timeout, input="", cwd=None, text=False, encoding=None, check=False):
    """As `subprocess.run` would, with the output captured."""
    with tempfile.TemporaryDirectory() as folder:
        stdin, *outputs = streams = [Path(folder, name) for name in ("in", "out", "err")]
        stdin.write_bytes(input.encode())
        child = _forks.Process(target=_become_the_command, args=(arguments, env, cwd or Path.cwd(), streams))
        child.start()
        child.join(timeout)
        if child.is_alive():
            child.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        written = [file.read_bytes().decode() if text or encoding else file.read_bytes() for file in outputs]
    done = subprocess.CompletedProcess(arguments, child.exitcode, *written)
    if check:
        done.check_returncode()
    return done


def _become_the_command(arguments, env, cwd, streams):
    gc.freeze()
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, file in enumerate(streams):
        os.dup2(os.open(file, os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0)
    try:
        main(arguments, prog_name="rillet")
    finally:
        gc.collect()  # Closes the database, as leaving the interpreter would.

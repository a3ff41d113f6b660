"""The server's side of an import or a whole export.

Each runs in a child process. In a thread, its Python work would still compete with the streams for the GIL.
"""

import functools
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import IO

import gevent
import msgspec
from gevent.queue import Queue

from webapp.chat.titles import title_from
from webapp.errors import Refusal
from webapp.settings import Settings
from webapp.threads import in_thread

MAX_UPLOAD_BYTES = 20_000_000_000
MOST_AT_ONCE = 4
CHUNK_BYTES = 1 << 17
CRASHED = {
    "type": "api_error",
    "message": "The import stopped early; Rillet's log says why. What it added is kept.",
}

_children: set[subprocess.Popen[bytes]] = set()


def start_import(settings: Settings, owner_id: str, name: str, body: IO[bytes], length: int) -> Iterator[bytes]:
    """Lines of JSON. The import goes on even if nobody reads them."""
    _check_size(length)
    _check_room()
    try:
        # Nameless, so that a crash leaves nothing.
        with tempfile.TemporaryFile(dir=settings.scratch_dir) as upload:
            while chunk := body.read(CHUNK_BYTES):
                _check_size(upload.tell() + len(chunk))
                in_thread(functools.partial(upload.write, chunk))
            upload.flush()
            child = _start(settings, "import", owner_id, title_from(name or "The file"), stdin=upload)
    except OSError as error:
        raise Refusal(f"The upload could not be received ({error.strerror or error}).", 507) from error
    lines: Queue[bytes] = Queue()

    def relay() -> None:
        with child:
            for line in child.stdout or ():
                lines.put(line)
        if child.returncode:
            lines.put(msgspec.json.encode({"done": True, "error": CRASHED}) + b"\n")
        lines.put(b"")

    gevent.spawn(relay)
    return iter(lines.get, b"")


def start_export(settings: Settings, owner_id: str) -> Iterator[bytes]:
    def pieces() -> Iterator[bytes]:
        with _start(settings, "export", owner_id) as child:  # It ends by itself once its pipe is closed.
            while child.stdout and (piece := child.stdout.read(CHUNK_BYTES)):
                yield piece
                gevent.sleep()
        if child.returncode:  # Breaks the download, so that half an export is not taken for a whole one.
            raise RuntimeError(f"The export ended with status {child.returncode}.")

    _check_room()
    return pieces()


def _start(
    settings: Settings, job: str, *arguments: str, stdin: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "webapp.transfer", job, str(settings.data_dir), *arguments]
    child = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE)
    _children.add(child)
    return child


def _check_room() -> None:
    _children.difference_update([child for child in _children if child.poll() is not None])
    if len(_children) >= MOST_AT_ONCE:
        raise Refusal(f"{MOST_AT_ONCE} imports or exports are running already. Try again when one has ended.", 429)


def _check_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise Refusal(f"The file is larger than the limit of {MAX_UPLOAD_BYTES / 1e9:g} GB.", 413)

"""One file of a delivery, wherever it lies."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from webapp.transfer.json_items import Unreadable
from webapp.transfer.records import Broken

CHUNK_BYTES = 1 << 18
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
OWN_NAMES = ("conversations", "projects", "rillet", "artifact.json")


class Parcel(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]
    chosen: bool = False  # By the user, rather than found in an archive or a folder.
    zipped: bool = False

    @property
    def expected(self) -> bool:
        """Whether it is a problem if this cannot be read."""
        return self.chosen or self.name.lower().startswith(OWN_NAMES) or self.path.endswith(f"/projects/{self.name}")

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def chunks(self) -> Iterator[bytes]:
        try:
            with self.open() as stream:
                while chunk := stream.read(CHUNK_BYTES):
                    yield chunk
        except ZIP_ERRORS as error:
            raise Unreadable(f"cannot be read ({getattr(error, 'strerror', None) or error})") from error

    def verify(self) -> None:
        """A zip's checksum comes last, and garbled text that was imported by then would never be replaced."""
        for _ in self.chunks() if self.zipped else ():
            pass

    def read(self, most_bytes: int) -> bytes:
        if self.size > most_bytes:
            raise Broken(f"It is larger than the limit of {most_bytes / 1e6:g} MB.")
        try:
            return b"".join(self.chunks())
        except Unreadable as error:
            raise Broken(f"It {error}.") from error

"""An export as it arrives: JSON, zips, zips in zips, or a folder of them. No entry's name is ever used as a path."""

import contextlib
import functools
import io
import re
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from webapp.errors import Refusal
from webapp.transfer.json_items import Unreadable
from webapp.transfer.parcel import ZIP_ERRORS, Parcel

MAX_UNPACKED_BYTES = 20_000_000_000
MAX_RATIO, RATIO_FREE_BYTES = 200, 100_000_000
MAX_ZIP_DEPTH = 3
MAX_ENTRIES = 100_000
MAX_DIRECTORY_BYTES = 20_000_000

ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")
ASSET_ID = re.compile(r"file[-_][A-Za-z0-9]{6,}")
# Accounts, sign-ins and the like. They are left unread.
NOT_CHATS = re.compile(
    r"(^|/)(__macosx/|artifacts/[^/]+/data/|(memories|feedback)/(?!conversations)[^/]*$|\.[^/]*$|(users?|user_settings"
    r"|login_history|memories|ads|message_feedback|shared_conversations|group_chats|library_files"
    r"|conversation_asset_file_names)\.json$)"
)
FRAME_FILE = re.compile(r"/artifacts/([^/]+)/(page\.md|versions/.*[^/])$")


class Delivery(contextlib.ExitStack):
    """Gathers everything before anything is imported, so that one past the limits is refused at once."""

    def __init__(self, scratch: Path | None) -> None:
        super().__init__()
        self.documents: list[Parcel] = []
        self.assets: dict[str, Parcel] = {}  # ChatGPT's uploads and images, by id.
        self.frames: dict[str, dict[str, Parcel]] = {}  # The files of claude.ai's artifacts, by id and then path.
        self._scratch = scratch
        self._entries = self._packed_bytes = self._unpacked_bytes = 0

    def add_path(self, path: Path) -> None:
        try:
            if not path.is_dir():
                return self.add_file(path.name, self.enter_context(path.open("rb")))
            for inner in filter(Path.is_file, path.rglob("*")):
                self._packed_bytes += (size := inner.stat().st_size)
                name = f"{path.resolve().name}/{inner.relative_to(path).as_posix()}"
                self._sort(Parcel(name, size, functools.partial(io.FileIO, inner)), depth=0)
        except OSError as error:
            raise Refusal(f"Cannot read {error.filename or path} ({error.strerror or error}).") from error

    def add_file(self, name: str, file: IO[bytes]) -> None:
        """One that the user chose, so its name does not count."""
        self._packed_bytes += (size := file.seek(0, io.SEEK_END))
        if not size:
            raise Refusal(f"{name} is empty. Download it again.")
        file.seek(0)
        is_zip = file.read(4).startswith(ZIP_START)
        file.seek(0)
        if is_zip:
            self._add_zip(name, file, depth=1)
        else:
            self._count(size)
            self.documents.append(Parcel(name, size, lambda: file, chosen=True))

    def in_order(self) -> list[Parcel]:
        """Projects come before the conversations that may name them, and numbered parts by their numbers."""

        def key(parcel: Parcel) -> tuple[bool, str]:
            return "projects" not in parcel.path.lower(), re.sub(r"\d+", lambda n: n[0].zfill(9), parcel.path)

        return sorted(self.documents, key=key)

    def _add_zip(self, name: str, file: IO[bytes], depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            raise Refusal(f"The export has zips inside zips more than {MAX_ZIP_DEPTH} deep.", 413)
        try:
            archive = self.enter_context(zipfile.ZipFile(_ModestReader(file)))
        except ZIP_ERRORS:
            raise Refusal(f"{name} is a zip that is cut short or damaged. Download it again.") from None
        for entry in archive.infolist():
            # Other methods than these unpack without a bound on memory.
            if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal(f"{name} has a password or an unusual compression. Unpack it, and import that.")
            path = entry.filename.replace("\\", "/")
            opener = functools.partial(archive.open, entry)
            parcel = Parcel(f"{name}/{path}", entry.file_size, opener, zipped=True)
            try:
                opener().close()
            except ZIP_ERRORS:  # Its name cannot be trusted, so it may have held conversations.
                self.documents.append(parcel._replace(chosen=True))
                self._count_entry()
            else:
                self._sort(parcel, depth)

    def _sort(self, parcel: Parcel, depth: int) -> None:
        self._count_entry()
        path = parcel.path.lower()
        if NOT_CHATS.search(path):
            return
        if frame := FRAME_FILE.search("/" + parcel.path):
            self._count(parcel.size)
            self.frames.setdefault(frame[1], {})[frame[2]] = parcel
        elif asset_id := ASSET_ID.match(parcel.name):
            self.assets[asset_id[0]] = parcel
        elif path.endswith(".json"):
            self._count(parcel.size)
            self.documents.append(parcel)
        elif path.endswith((".zip", ".dms")):
            self._add_zip(parcel.path, self._seekable(parcel, depth), depth + 1)

    def _seekable(self, parcel: Parcel, depth: int) -> IO[bytes]:
        if depth == 0:
            return self.enter_context(parcel.open())
        self._count(parcel.size)
        copy = self.enter_context(tempfile.TemporaryFile(dir=self._scratch))  # noqa: SIM115
        try:
            copy.writelines(parcel.chunks())
            copy.flush()
        except (Unreadable, OSError) as error:
            raise Refusal(f"{parcel.path} cannot be unpacked: {error}.") from error
        return copy

    def _count_entry(self) -> None:
        self._entries += 1
        if self._entries > MAX_ENTRIES:
            raise _too_many_entries()

    def _count(self, size: int) -> None:
        self._unpacked_bytes += size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise Refusal(f"The export unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB.", 413)
        if self._unpacked_bytes > max(RATIO_FREE_BYTES, MAX_RATIO * self._packed_bytes):
            raise Refusal(f"The export unpacks to more than the limit of {MAX_RATIO} times its size.", 413)


class _ModestReader(io.BufferedReader):
    """zipfile reads an archive's whole directory at once, however large the archive says that it is."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(io.FileIO(file.fileno(), closefd=False))

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_DIRECTORY_BYTES:
            raise _too_many_entries()
        return super().read(size)


def _too_many_entries() -> Refusal:
    return Refusal(f"The export holds more than the limit of {MAX_ENTRIES:,} files.", 413)

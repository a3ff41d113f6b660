"""Taking a file in, and giving it back."""

import re
import unicodedata

from gevent.lock import Semaphore

from webapp.errors import Refusal
from webapp.media import content
from webapp.media.kinds import Unusable
from webapp.store import files
from webapp.store.columns import new_id
from webapp.store.database import Database
from webapp.store.files import File

MAX_UPLOAD_BYTES = 50_000_000
MAX_NAME_CHARS = 200
UNSAFE_IN_NAMES = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_decoders = Semaphore(2)  # A large photo takes hundreds of megabytes while it is open.


def upload(database: Database, owner_id: str, name: str, raw: bytes) -> File:
    def prepare_and_store(threaded: Database) -> File:
        file, data = prepared(name, raw)
        with threaded.write() as connection:
            files.add(connection, owner_id, file, data)
        return file

    with _decoders:
        return database.offload(prepare_and_store)


def prepared(name: str, raw: bytes) -> tuple[File, bytes]:
    """The file as it is kept and sent. This happens once, so every turn sends the same bytes."""
    name = unicodedata.normalize("NFC", UNSAFE_IN_NAMES.sub("", name))
    name = re.split(r"[/\\]", name)[-1].strip()[-MAX_NAME_CHARS:] or "Untitled"
    try:
        media = content.prepare(raw)
    except Unusable as error:
        raise Refusal(f"“{name}” {error}") from error
    return File(new_id(), name, media.media_type, len(media.data), media.pages), media.data


def download(database: Database, owner_id: str, file_id: str) -> tuple[File, bytes]:
    def load(threaded: Database) -> tuple[File, bytes]:
        with threaded.read() as connection:
            file = files.find(connection, owner_id, [file_id]).get(file_id)
            if file is None:
                raise Refusal("There is no such file.", 404)
            return file, files.data_of(connection, owner_id, file_id)

    return database.offload(load)


def forget_unused(database: Database) -> None:
    def forget(threaded: Database) -> None:
        with threaded.write() as connection:
            files.forget_unused(connection)

    database.offload(forget)

"""An imported file is checked as an upload is."""

from webapp.chat.files import prepared
from webapp.errors import Refusal
from webapp.media.kinds import is_image
from webapp.store.files import File
from webapp.transfer.records import Broken, FileRecord

SIGNATURE_BYTES = 3


def checked(name: str, raw: bytes) -> tuple[File, bytes]:
    try:
        return prepared(name, raw)
    except Refusal as error:
        raise Broken(str(error)) from error


def restored(record: FileRecord) -> tuple[File, bytes]:
    """An image that Rillet has prepared once keeps its bytes, since thinking was signed over them."""
    file, data = checked(record.name, record.data)
    if is_image(file.media_type) and data[:SIGNATURE_BYTES] == record.data[:SIGNATURE_BYTES]:
        return file._replace(size=len(record.data)), record.data
    return file, data

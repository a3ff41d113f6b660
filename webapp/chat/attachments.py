"""Stored files as the blocks of a request, and how much of them a request may hold."""

import math
from collections.abc import Sequence

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.media.kinds import TEXT, Media, is_image
from webapp.protocol.events import Json
from webapp.store import files
from webapp.store.files import File
from webapp.upstream.models import Model

MAX_ENCODED_BYTES = 30_000_000  # Leaves the conversation's text some of a request's 32 MB.
SMALL_CONTEXT = 200_000
MOST_BYTES_PER_TOKEN = 5
GONE = {"type": "text", "text": "[A file that was attached here has been deleted.]"}


def blocks(connection: sa.Connection, owner_id: str, file_ids: Sequence[str], *, documents: bool) -> list[Json]:
    """Without `documents`, for an upstream that would drop them silently, a text file goes as plain text."""
    found = files.find(connection, owner_id, file_ids)
    return [
        _block(found[file_id], files.data_of(connection, owner_id, file_id), documents) if file_id in found else GONE
        for file_id in file_ids
    ]


def _block(file: File, data: bytes, documents: bool) -> Json:
    source = Media(file.media_type, data).source()
    if is_image(file.media_type):
        return {"type": "image", "source": source}
    if file.media_type == TEXT and not documents:
        return {"type": "text", "text": f"The attached file “{file.name}”:\n\n{source['data']}"}
    return {"type": "document", "source": source, "title": file.name, "citations": {"enabled": True}}


def most_pictures(model: Model) -> int:
    """The API's limit on a request's images, and also on its PDF pages."""
    return 100 if (model.max_input_tokens or math.inf) <= SMALL_CONTEXT else 600


def check_room(attached: Sequence[File], model: Model) -> None:
    """Every request carries all the files of its branch, so they count together."""
    text_bytes = sum(file.size for file in attached if file.media_type == TEXT)
    encoded_bytes = text_bytes + sum(4 * file.size // 3 for file in attached if file.media_type != TEXT)
    images = sum(is_image(file.media_type) for file in attached)
    pages = sum(file.pages for file in attached)
    most = most_pictures(model)
    if pages and not model.documents:
        raise Refusal(f"{model.name} cannot read PDFs. Attach the text instead, or choose another model.")
    if encoded_bytes > MAX_ENCODED_BYTES:
        excess = f"{encoded_bytes / 1e6:.1f} MB once encoded; the limit is {MAX_ENCODED_BYTES / 1e6:g} MB"
    elif images > most:
        excess = f"{images} images; {model.name} takes {most}"
    elif pages > most:
        excess = f"{pages:,} PDF pages; {model.name} takes {most}"
    elif text_bytes > MOST_BYTES_PER_TOKEN * (model.max_input_tokens or math.inf):
        excess = f"{text_bytes:,} bytes of text; {model.name} takes {model.max_input_tokens:,} tokens in all"
    else:
        return
    raise Refusal(f"This chat's attachments would come to {excess}. Attach less, or start a new chat.", 413)

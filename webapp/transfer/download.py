"""One conversation as a file to save."""

import re
from typing import NamedTuple

from webapp.errors import Refusal
from webapp.store import conversations
from webapp.store.database import Database
from webapp.transfer import export, markdown

FORMATS = {
    "markdown": (markdown.document, "md", "text/markdown"),
    "json": (export.one_conversation, "json", "application/json"),
}


class Download(NamedTuple):
    name: str
    media_type: str
    data: bytes


def conversation_file(database: Database, owner_id: str, conversation_id: str, format_name: str) -> Download:
    if format_name not in FORMATS:
        raise Refusal(f"`format` must be {' or '.join(FORMATS)}.")
    write, extension, media_type = FORMATS[format_name]

    def build(threaded: Database) -> Download:
        with threaded.read() as connection:
            conversation = conversations.get(connection, owner_id, conversation_id)
            stem = "-".join(re.findall(r"\w+", conversation.title))[:60] or "conversation"
            return Download(f"{stem}.{extension}", media_type, write(connection, conversation))

    return database.offload(build)

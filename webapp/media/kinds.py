"""The three kinds of content that the API takes: text, PDFs and images."""

import base64
from typing import NamedTuple

from webapp.protocol.events import Json

TEXT, PDF = "text/plain", "application/pdf"


class Unusable(Exception):
    """The message finishes a sentence that starts with the file's name."""


class Media(NamedTuple):
    media_type: str
    data: bytes
    pages: int = 0

    def source(self) -> Json:
        if self.media_type == TEXT:
            return {"type": "text", "media_type": TEXT, "data": self.data.decode()}
        return {"type": "base64", "media_type": self.media_type, "data": base64.b64encode(self.data).decode()}


def is_image(media_type: str) -> bool:
    return media_type.startswith("image/")

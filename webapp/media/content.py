"""Tells what a file is from its content. Pillow and pypdf load only when one needs them."""

import json
import re

from webapp.media.kinds import TEXT, Media, Unusable

MAX_TEXT_BYTES = 5_000_000  # More than a context of a million tokens holds.
PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}(?=%PDF-)")
ZIP_START = b"PK\x03\x04"


def prepare(data: bytes) -> Media:
    if start := PDF_START.match(data):
        from webapp.media import pdfs

        return pdfs.prepare(data[start.end() :])
    if (text := _decoded(data)) is not None:
        return _text(text)
    from webapp.media import images

    if image := images.prepare(data):
        return image
    if data.startswith(ZIP_START):
        raise Unusable("is an archive or an office document. Unpack it, or save it as PDF or CSV.")
    raise Unusable("is not an image, a PDF or a text file.")


def _decoded(data: bytes) -> str | None:
    """None if it is binary. An old code page cannot be told from its neighbours, so none is guessed."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if b"\0" in data:
            return None
        line = data.count(b"\n", 0, error.start) + 1
        raise Unusable(f"is not UTF-8 text (see line {line:,}). Save it again as UTF-8.") from None
    return None if "\0" in text else text


def _text(text: str) -> Media:
    if not text.strip():
        raise Unusable("is empty.")
    data = text.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if len(data) > MAX_TEXT_BYTES:
        raise Unusable(f"is larger than the limit of {MAX_TEXT_BYTES / 1e6:g} MB for a text file.")
    return Media(TEXT, data)

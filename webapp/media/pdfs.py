"""PDFs, which are checked but never changed."""

import io
import logging

import pypdf

from webapp.media.kinds import PDF, Media, Unusable

MAX_PAGES = 600
MAX_BYTES = 22_000_000  # As base64, nearly all that a request may hold.
ENCRYPTED = "is encrypted, which the API does not accept. Print it to a new PDF and attach that."

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It would log each flaw that it works around.


def prepare(data: bytes) -> Media:
    if len(data) > MAX_BYTES:
        raise Unusable(f"is larger than the limit of {MAX_BYTES / 1e6:g} MB for a PDF.")
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        pages = None if reader.is_encrypted else len(reader.pages)
    except pypdf.errors.DependencyError:  # It wanted a cipher.
        pages = None
    except Exception as error:  # A damaged file can raise anything at all.
        raise Unusable("is a damaged or incomplete PDF.") from error
    if pages is None:
        raise Unusable(ENCRYPTED)
    if not 0 < pages <= MAX_PAGES:
        raise Unusable(f"has {pages:,} pages. A PDF must have from 1 to {MAX_PAGES}.")
    return Media(PDF, data, pages)

"""Images and documents: the bytes must be what the label says, and within the limits."""

import base64
import io
import re

from webapp.mock.errors import ApiError, invalid
from webapp.mock.models import Model
from webapp.mock.prompt import Part, message_parts, text_tokens, with_nested
from webapp.protocol.events import Json

IMAGE_FORMATS = {"image/jpeg": "JPEG", "image/png": "PNG", "image/gif": "GIF", "image/webp": "WEBP"}
LARGEST_IMAGE = 10 * 1024 * 1024  # as base64
MANY_IMAGES = 20


def check_attachments(request: Json, model: Model) -> None:
    everything = [inner for part in message_parts(request) for inner in with_nested(part)]
    images = [part for part in everything if part.type == "image"]
    documents = [part for part in everything if part.type == "document"]
    most = 600 if model.context > 200_000 else 100
    if len(images) > most:
        raise _refuse(images[most], f"a request may hold at most {most} images")
    for image in images:
        _check_image(image, longest_side=2000 if len(images) > MANY_IMAGES else 8000)
    pages = 0
    for document in documents:
        pages += _check_document(document, model)
        if pages > most:
            raise _refuse(document, f"a request may hold at most {most} PDF pages")
    if len({bool((part.block.get("citations") or {}).get("enabled")) for part in documents}) > 1:
        raise ApiError(400, "Citations must be enabled on all documents or on none.")


def _refuse(part: Part, problem: str, code: str = "media_processing_failed") -> ApiError:
    return invalid(part.path, problem, details={"error_code": code, "paths": [part.path]})


def _decode(part: Part) -> bytes:
    try:
        return base64.b64decode(part.block["source"]["data"], validate=True)
    except ValueError:
        raise _refuse(part, "invalid base64 data") from None


def _check_image(part: Part, longest_side: int) -> None:
    from PIL import Image  # Slow to import, and most requests hold no image.

    source = part.block["source"]
    if source["type"] in ("url", "file"):
        return
    if source.get("media_type") not in IMAGE_FORMATS:
        raise _refuse(part, f"media_type should be one of {', '.join(IMAGE_FORMATS)}")
    if len(source["data"]) > LARGEST_IMAGE:
        raise _refuse(part, f"image exceeds the maximum: {len(source['data'])} bytes > {LARGEST_IMAGE} bytes")
    too_large = _refuse(part, f"image dimensions exceed {longest_side} pixels", "image_dimensions_too_large")
    try:
        with Image.open(io.BytesIO(_decode(part)), formats=[IMAGE_FORMATS[source["media_type"]]]) as image:
            if max(image.size) > longest_side:
                raise too_large
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        raise _refuse(part, f"the data is not a valid {source['media_type']} image") from None


def _check_document(part: Part, model: Model) -> int:
    """Returns the number of PDF pages that can be seen without unpacking the file."""
    source = part.block["source"]
    if source["type"] == "text":
        if not source["data"]:
            raise _refuse(part, "the document is empty")
        if text_tokens(source["data"]) > model.context:
            raise _refuse(part, "the document's text is too long", "document_text_limit_exceeded")
    if source["type"] != "base64":
        return 0
    data = _decode(part)
    if source["media_type"] != "application/pdf" or b"%PDF-" not in data[:1024]:
        raise _refuse(part, "the data is not a valid application/pdf document")
    if re.search(rb"/Encrypt\s*(?:<<|\d+\s+\d+\s+R)", data):
        raise _refuse(part, "the PDF is password protected")
    return len(re.findall(rb"/Type\s*/Page\b", data))

"""MCP's tools and results in the Messages API's terms. One that the API refused would break the conversation."""

import base64
import re
from collections.abc import Iterator

import jsonschema
import msgspec
from mcp import types

from webapp.media.kinds import Unusable
from webapp.protocol.events import Json
from webapp.tools.tool import Result, text_block

MAX_RESULT_CHARS = 100_000
MAX_RESULT_IMAGES = 10
PROPERTY_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
NO_FORMATS = jsonschema.FormatChecker(formats=())  # Patterns are JavaScript's, which Python may not know.


def schema_problem(schema: Json) -> str | None:
    try:
        jsonschema.Draft202012Validator.check_schema(schema, format_checker=NO_FORMATS)
    except jsonschema.SchemaError as error:
        return f"its input schema is not valid JSON Schema 2020-12 at {error.json_path}"
    if schema.get("type") != "object" or schema.keys() & {"oneOf", "anyOf", "allOf"}:
        return "the API takes only a plain object as a tool's input"
    if odd := [name for name in schema.get("properties", ()) if not PROPERTY_NAME.fullmatch(name)]:
        return f"the API does not take a property named “{odd[0]}”"
    return None


def result(answer: types.CallToolResult) -> Result:
    """Slow when there are images."""
    parts = answer.content
    if not parts and answer.structured_content is not None:
        parts = [types.TextContent(text=msgspec.json.encode(answer.structured_content).decode())]
    # The API takes no image in an error.
    blocks = list(_shortened(_blocks(parts, most_images=0 if answer.is_error else MAX_RESULT_IMAGES)))
    return Result(blocks or [text_block("[The tool gave no output.]")], answer.is_error)


def _blocks(parts: list[types.ContentBlock], most_images: int) -> Iterator[Json]:
    for part in parts:
        match part.resource if isinstance(part, types.EmbeddedResource) else part:
            case types.TextContent(text=text) | types.TextResourceContents(text=text):
                yield text_block(text)
            case types.ResourceLink(name=name, uri=uri):
                yield text_block(f"{name}: {uri}")
            case (
                types.ImageContent(data=data, mime_type=kind) | types.BlobResourceContents(blob=data, mime_type=kind)
            ) if most_images and (kind or "").startswith("image/"):
                most_images -= 1
                yield _image(data)
            case other:
                yield text_block(f"[Content of type {getattr(other, 'mime_type', None)} was left out.]")


def _image(encoded: str) -> Json:
    from webapp.media import images

    try:
        image = images.prepare(base64.b64decode(encoded))
    except (Unusable, ValueError):
        image = None
    return {"type": "image", "source": image.source()} if image else text_block("[An unreadable image was left out.]")


def _shortened(blocks: Iterator[Json]) -> Iterator[Json]:
    room = MAX_RESULT_CHARS
    for block in blocks:
        if block["type"] != "text":
            yield block
            continue
        if (kept := block["text"][: max(room, 0)]).strip():
            yield text_block(NOT_TEXT.sub("\ufffd", kept))
        room -= len(block["text"])
    if room < 0:
        yield text_block(f"[The result was cut here. {-room:,} more characters were left out.]")

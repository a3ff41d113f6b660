"""ChatGPT's own marks in a reply's text, as Markdown."""

import re
from typing import Any

import msgspec

from webapp.transfer.artifacts import Artifact
from webapp.transfer.markup import fenced, link

MARKER = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】†]{1,20}†[^【】]{0,200}】|[\ue200-\ue206]")
ENTITY_NAME = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"')


def with_citations(text: str, references: list[Any] | None, citations: list[Any] | None) -> str:
    """Each marker becomes the link that it stood for, or goes."""
    by_marker, by_position = {}, {}
    for each in (*(references or ()), *(citations or ())):
        match each:
            case {"matched_text": str(marker), "alt": str(markdown)}:
                by_marker[marker] = markdown
            case {"start_ix": int(position), "metadata": {"url": str(url), **rest}}:
                by_position[position] = f" ({link(str(rest.get('title') or url), url)})"

    def resolve(marker: re.Match[str]) -> str:
        entity = ENTITY_NAME.match(marker[0])
        return by_marker.get(marker[0]) or by_position.get(marker.start()) or (entity[1] if entity else "")

    return MARKER.sub(resolve, text)


def canvas(call: str) -> str:
    """The text that a call wrote to the Canvas. An update shows only its new text."""
    try:
        fields = msgspec.json.decode(call)
    except (msgspec.DecodeError, RecursionError):
        return fenced(call) if call.strip() else ""
    match fields:
        case {"content": str(text)}:
            _, _, language = str(fields.get("type")).partition("/")
            return Artifact(str(fields.get("name") or "Canvas"), language or "markdown", text).markdown
        case {"updates": list(updates)}:
            texts = (each.get("replacement") for each in updates if isinstance(each, dict))
            return "\n\n".join(["**Canvas, updated**", *(fenced(text) for text in texts if isinstance(text, str))])
    return ""

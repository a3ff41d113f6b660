"""The artifacts of claude.ai's `frames` zip. Each becomes a conversation, with a reply for each version.

They come in a download of their own, and many belong to no chat, so they cannot go inside the one that made them.
"""

import contextlib
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct

from webapp.media import content
from webapp.media.kinds import TEXT, Unusable
from webapp.protocol.events import Json
from webapp.transfer.artifacts import MOST_CHARS, Artifact
from webapp.transfer.dates import Date, seconds
from webapp.transfer.foreign import Message, assemble
from webapp.transfer.intake import derived_id
from webapp.transfer.markup import escaped
from webapp.transfer.parcel import Parcel
from webapp.transfer.records import Broken, ConversationRecord

PAGE = "page.md"  # A document has only its present text.
# A version is one HTML file, or a folder in which some files are claude.ai's own.
VERSION_FILE = re.compile(r"versions/([^/]+)(?:\.html|/(?!SKILL\.md$|artifact-type/)(.+))")
PROMPT = "prompt"


class Version(Struct):
    id: str
    title: str | None = None
    created_at: Date = None


class Frame(Struct):
    id: str
    versions: list[Version] | None
    active_version: str | None = None
    updated_at: Date = None


def conversation(fields: Json, frames: Mapping[str, Mapping[str, Parcel]]) -> ConversationRecord:
    frame = msgspec.convert(fields, Frame, strict=False)
    parcels = frames.get(frame.id, {})
    versions = {each.id: each for each in sorted(frame.versions or (), key=lambda each: seconds(each.created_at) or 0)}
    active = versions.get(frame.active_version or "") or next(reversed(versions.values()), Version(""))
    title = active.title or "Untitled"
    files: dict[str, dict[str, Parcel]] = {active.id: {}}  # It comes first, so it has the room that it needs.
    for path, parcel in sorted(parcels.items(), reverse=True):
        if found := VERSION_FILE.fullmatch(path):
            files.setdefault(found[1], {})[found[2] or "index.html"] = parcel
    reader, replies = _Reader(), []
    if PAGE in parcels:
        text = reader.text(PAGE, parcels[PAGE], as_code=False)
        replies.append(_reply(derived_id(text), frame.updated_at, [text]))
    for version_id, its_files in files.items():
        if texts := [reader.text(name, parcel) for name, parcel in sorted(its_files.items())]:
            replies.append(_reply(f"version {version_id}", versions.get(version_id, active).created_at, texts))
    if not replies:
        raise Broken("the export does not hold this artifact's files")
    prompt = Message(PROMPT, None, True, None)
    prompt.say(f"[The artifact “{title}”, from claude.ai.]")
    dates = (None, frame.updated_at)
    return assemble(derived_id("claude.ai", frame.id), f"Artifact: {title}", dates, [prompt, *replies], replies[0].id)


def _reply(message_id: str, created_at: Date, texts: list[str]) -> Message:
    reply = Message(message_id, PROMPT, False, seconds(created_at))
    for text in texts:
        reply.say(text)
    return reply


class _Reader:
    def __init__(self) -> None:
        self._room = MOST_CHARS

    def text(self, name: str, parcel: Parcel, *, as_code: bool = True) -> str:
        """The file, or a line that says why not."""
        try:
            if parcel.size > self._room:
                raise Broken("The artifact is too large.")
            self._room -= parcel.size
            text = _decoded(parcel.read(content.MAX_TEXT_BYTES))
        except Broken as error:
            return f"[“{escaped(name)}” was not imported. {error}]"
        return Artifact(name, PurePosixPath(name).suffix, text).markdown if as_code else text


def _decoded(raw: bytes) -> str:
    with contextlib.suppress(Unusable):
        if (media := content.prepare(raw)).media_type == TEXT:
            return media.data.decode()
    raise Broken("It holds no text.")

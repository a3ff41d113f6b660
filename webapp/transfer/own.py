"""Reads one of Rillet's own records, and checks what the rest of Rillet takes for granted of a stored reply."""

import zlib
from typing import Any

import msgspec
from msgspec import Struct, field

from webapp.chat.options import Id
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.transfer.records import VERSION, Answer, AnyRecord, Broken, ConversationRecord

# The largest reply and its tools' results, once as messages and once as a log in base64, come to about 400 MB.
MAX_RECORD_BYTES = 500_000_000


def opens_a_record(start: object) -> bool:
    """Judges by the fields that have been read so far. `type` comes first or, if they were sorted, after `rillet`."""
    return isinstance(start, dict) and ("rillet" in start or start.get("type") == "conversation")


def read(fields: Json) -> AnyRecord:
    if fields["rillet"] != VERSION:
        raise Refusal(f"This export has format {fields['rillet']!r:.20}, not {VERSION}. Upgrade Rillet.")
    record: AnyRecord = msgspec.convert(fields, AnyRecord)
    for turn in record.turns if isinstance(record, ConversationRecord) else ():
        if isinstance(turn, Answer):
            msgspec.convert(turn.outcome, _Outcome)
            msgspec.convert(turn.request, _Request | None)
            if turn.log:
                _check_log(turn.log)
    return record


# Each of these may have any other fields.


class _Block(Struct):
    type: str
    text: Any = None
    thinking: Any = ""

    def __post_init__(self) -> None:
        if self.type in ("text", "thinking") and not isinstance(getattr(self, self.type), str):
            raise ValueError(f"A {self.type} block has no {self.type}")


class _ResultBlock(_Block):
    text: str | None = None


class _Message(Struct):
    content: list[_Block]


class _Result(Struct):
    content: list[_ResultBlock]


class _Outcome(Struct):
    messages: list[_Message]
    finished_messages: int
    tool_results: dict[str, _Result]
    error: Json | None
    summary: Json | None
    portable_before: int | None = None


class _Tool(Struct):
    name: str


class _Parameters(Struct):
    tools: list[_Tool] = field(default_factory=list)


class _Request(Struct):
    url: str
    headers: dict[str, Any]
    auth: str
    parameters: _Parameters
    documents: bool
    project_files: list[Id]


def _check_log(log: bytes) -> None:
    try:
        unpacker = zlib.decompressobj()
        unpacked = unpacker.decompress(log, MAX_RECORD_BYTES)
        msgspec.msgpack.decode(unpacked, type=tuple[list[bytes], list[int], bytes])
    except (zlib.error, msgspec.DecodeError):
        raise Broken("the log of a reply is damaged") from None
    if not unpacker.eof:
        raise Broken("the log of a reply is cut short")

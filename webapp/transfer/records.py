"""Rillet's export format: a JSON array of records, in which each refers only to those before it.

The exports of other products are converted to these records too, so there is one way into the store.
"""

import zlib
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from webapp.accounts.team import Rules
from webapp.chat.options import Id, Options
from webapp.chat.preferences import Preferences
from webapp.errors import Refusal
from webapp.protocol.events import Json

VERSION = 1
# The largest reply and its tools' results, once as messages and once as a log in base64, come to about 400 MB.
MAX_RECORD_BYTES = 500_000_000
SO_FAR = "-so-far"  # Ends the id of a reply that was running, so that a later export still adds the whole one.

Time = Annotated[float, Meta(ge=0, lt=1e11)]
Status = Literal["complete", "stopped", "failed", "interrupted"]


class Broken(ValueError):
    """One record cannot be imported. The message says why."""


class Record(Struct, kw_only=True, tag_field="type"):
    rillet: int = VERSION
    owner: Id | UnsetType = UNSET  # Only in the export of an installation that has accounts.


class Account(Struct):
    id: Id
    name: str
    admin: bool
    disabled: bool
    created_at: Time
    password_hash: Annotated[str, Meta(pattern=r"\Ascrypt:\d+:\d+:\d+\$\w+\$[0-9a-f]+\Z")]


class AccountsRecord(Record, tag="accounts"):
    accounts: list[Account]
    rules: Rules


class RowsRecord(Record, tag="rows"):
    table: str
    rows: list[Json]


class PreferencesRecord(Record, tag="preferences"):
    preferences: Preferences


class FileRecord(Record, tag="file"):
    id: Id
    name: str
    data: bytes


class ProjectRecord(Record, tag="project"):
    id: Id
    name: str
    instructions: str = ""
    files: list[Id] = field(default_factory=list)


class Prompt(Struct, tag_field="role", tag="user"):
    id: Id
    parent_id: Id | None
    created_at: Time
    text: str
    files: list[Id] = field(default_factory=list)


class Answer(Struct, tag_field="role", tag="assistant"):
    id: Id
    parent_id: Id | None
    created_at: Time
    outcome: Json
    status: Status = "complete"
    cost: float | None = None
    request: Json | None = None
    log: bytes | None = None


class ConversationRecord(Record, tag="conversation"):
    """A long conversation is several of these in a row, each with some of its turns, parents first."""

    id: Id
    title: str
    created_at: Time
    updated_at: Time
    leaf_id: Id | None
    project_id: Id | None = None
    pinned: bool = False
    archived: bool = False
    settings: Options = field(default_factory=Options)
    turns: list[Prompt | Answer] = field(default_factory=list)


OwnRecord = PreferencesRecord | FileRecord | ProjectRecord | ConversationRecord
AnyRecord = OwnRecord | AccountsRecord | RowsRecord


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


# What the rest of Rillet takes for granted of a stored reply. It may have any other fields.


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

"""Rillet's export format: a JSON array of records, in which each refers only to those before it.

The exports of other products are converted to these records too, so there is one way into the store.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from webapp.accounts.team import Rules
from webapp.chat.options import Id, Options
from webapp.chat.preferences import Preferences
from webapp.protocol.events import Json

VERSION = 1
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

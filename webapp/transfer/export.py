"""Writes conversations in Rillet's own format, a record at a time."""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import msgspec
import sqlalchemy as sa

from webapp.accounts.members import LOCAL_OWNER
from webapp.chat import preferences
from webapp.chat.options import Options
from webapp.protocol.events import Json
from webapp.replies.ending import reply_end
from webapp.replies.log import Log
from webapp.replies.mirrors import catch_up
from webapp.replies.transcript import Transcript
from webapp.store import conversations, files, members, projects, transfer, turns
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.transfer import WholeTurn
from webapp.transfer import installation
from webapp.transfer.records import (
    SO_FAR,
    Answer,
    ConversationRecord,
    FileRecord,
    PreferencesRecord,
    ProjectRecord,
    Prompt,
    Record,
    Status,
)
from webapp.transfer.trees import parents_first

RECORD_BYTES = 4_000_000  # Keeps each record far below what an import takes.
TURNS_PER_READ = 50
UNFINISHED = {"type": "exported", "message": "This reply was still being written when it was exported."}


def file_name() -> str:
    return time.strftime("rillet-%Y-%m-%d-%H%M%S.json")


def everything(database: Database, owner_id: str) -> Iterator[bytes]:
    with database.read() as connection:
        yield from _as_array(_Reader(connection, owner_id).everything())


def whole_installation(database: Database) -> Iterator[bytes]:
    def records(connection: sa.Connection) -> Iterator[Record]:
        everyone = members.everyone(connection)
        yield from installation.read(connection, everyone)
        if not everyone:
            yield from _Reader(connection, LOCAL_OWNER).everything()
        for member in everyone:
            for record in _Reader(connection, member.id).everything():
                yield msgspec.structs.replace(record, owner=member.id)

    with database.read() as connection:
        yield from _as_array(records(connection))


def one_conversation(connection: sa.Connection, conversation: Conversation) -> bytes:
    return b"".join(_as_array(_Reader(connection, conversation.owner_id).conversation(conversation)))


def read_turns(connection: sa.Connection, turn_ids: Sequence[str]) -> Iterator[Prompt | Answer]:
    for start in range(0, len(turn_ids), TURNS_PER_READ):
        for row in transfer.whole_turns(connection, turn_ids[start : start + TURNS_PER_READ]):
            yield _turn(connection, row)


def _turn(connection: sa.Connection, row: WholeTurn) -> Prompt | Answer:
    place = (row.id, row.parent_id, row.created_at)
    if row.content:
        return Prompt(*place, row.content["text"], row.content["files"])
    if row.outcome:
        return Answer(*place, row.outcome, cast(Status, row.status), row.cost, row.request, row.log)
    catch_up(connection, row.id, log := Log())
    outcome = Transcript.of(log.entries()).contents() | {"error": UNFINISHED, "summary": None}
    ended = log.compressed(reply_end(len(log.frames) + 1, "interrupted", outcome))
    return Answer(row.id + SO_FAR, *place[1:], outcome, "interrupted", None, row.request, ended)


def _as_array(records: Iterable[Record]) -> Iterator[bytes]:
    for separator, record in zip(itertools.chain([b"[\n"], itertools.repeat(b",\n")), records, strict=False):
        yield separator + msgspec.json.encode(record)
    yield b"\n]\n"


class _Reader:
    def __init__(self, connection: sa.Connection, owner_id: str) -> None:
        self._connection, self._owner_id = connection, owner_id
        self._written_files: set[str] = set()

    def everything(self) -> Iterator[Record]:
        yield PreferencesRecord(preferences.Preferences(**preferences.chosen(self._connection, self._owner_id)))
        for project in projects.of_owner(self._connection, self._owner_id):
            yield from self._files(project.files)
            yield ProjectRecord(project.id, project.name, project.instructions, list(project.files))
        for conversation_id in conversations.ids(self._connection, self._owner_id):
            if conversation := conversations.find(self._connection, self._owner_id, conversation_id):
                yield from self.conversation(conversation)

    def conversation(self, conversation: Conversation) -> Iterator[Record]:
        fields: Json = conversation._asdict() | {"settings": Options(**conversation.settings)}
        del fields["owner_id"]
        record, size = ConversationRecord(**fields), 0
        for turn in read_turns(self._connection, list(parents_first(turns.tree(self._connection, conversation.id)))):
            if size > RECORD_BYTES:
                yield record
                record, size = ConversationRecord(**fields), 0
            if isinstance(turn, Prompt):
                yield from self._files(turn.files)
            if conversation.leaf_id in (turn.id, turn.id.removesuffix(SO_FAR)):
                record.leaf_id = turn.id
            record.turns.append(turn)
            size += len(msgspec.json.encode(turn))
        yield record

    def _files(self, file_ids: Sequence[str]) -> Iterator[FileRecord]:
        for file in files.find(self._connection, self._owner_id, file_ids).values():
            if file.id not in self._written_files:
                self._written_files.add(file.id)
                yield FileRecord(file.id, file.name, files.data_of(self._connection, self._owner_id, file.id))

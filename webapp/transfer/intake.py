"""Adds records to one owner's store. What is there already is never changed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import msgspec
import sqlalchemy as sa

from webapp.chat import preferences
from webapp.chat.search import index
from webapp.chat.search.words import words_in
from webapp.chat.titles import MAX_NAME_CHARS, title_from
from webapp.store import conversations, files, projects, search, transfer, turns
from webapp.store.batches import Batches
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.files import File
from webapp.store.projects import Project
from webapp.store.search import Entry
from webapp.store.transfer import WholeTurn
from webapp.transfer.records import (
    SO_FAR,
    Answer,
    Broken,
    ConversationRecord,
    PreferencesRecord,
    ProjectRecord,
    Prompt,
)

BATCH_CHARS, BATCH_TURNS = 200_000, 100

Result = Literal["imported", "updated", "skipped"]
Batch = list[tuple[WholeTurn, Entry]]


def derived_id(*parts: str) -> str:
    """The same for the same parts, which is how a second import knows what the first one added."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


class Intake:
    def __init__(self, database: Database, owner_id: str) -> None:
        self._database, self._owner_id = database, owner_id
        self._batches = Batches(database)

    def add_preferences(self, record: PreferencesRecord) -> None:
        with self._batches.write() as connection:
            chosen_here = preferences.chosen(connection, self._owner_id)
            preferences.save(connection, self._owner_id, msgspec.to_builtins(record.preferences) | chosen_here)

    def add_file(
        self,
        file_id: str,
        prepare: Callable[[], tuple[File, bytes]],
        admit: Callable[[File], None] = lambda _: None,
    ) -> None:
        """Either function may raise `Broken`. A file that is here already is not prepared again."""
        with self._database.read() as connection:
            file_id = self._id_here(connection, "files", file_id)
            here = files.find(connection, self._owner_id, [file_id]).get(file_id)
        if here:
            return admit(here)
        file, data = prepare()
        admit(file)
        with self._batches.write() as connection:
            return files.add(connection, self._owner_id, file._replace(id=file_id), data)

    def add_project(self, record: ProjectRecord) -> bool:
        """True if it is new. One that is here gains the files that it lacks."""
        with self._batches.write() as connection:
            project_id = self._id_here(connection, "projects", record.id)
            here = projects.find(connection, self._owner_id, project_id)
            name = title_from(record.name, MAX_NAME_CHARS)
            project = here or Project(project_id, self._owner_id, name, record.instructions)
            file_ids = dict.fromkeys([*project.files, *self._files_here(connection, record.files)])
            projects.put(connection, project._replace(files=list(file_ids)))
        return here is None

    def add_conversation(self, record: ConversationRecord) -> Result:
        with self._database.read() as connection:
            conversation = self._conversation_here(connection, record)
            known = set(turns.tree(connection, conversation.id))
        if known:
            with self._batches.write() as connection:
                conversations.restore(connection, self._owner_id, conversation.id)
        result: Result = "updated" if known else "imported"
        new_turns = list(_new_turns(record, conversation, known))
        for batch in self._batched(conversation, new_turns):
            with self._batches.write() as connection:
                self._write(connection, conversation, batch)
        return result if new_turns else "skipped"

    def _conversation_here(self, connection: sa.Connection, record: ConversationRecord) -> Conversation:
        conversation_id = self._id_here(connection, "conversations", record.id)
        project_id = record.project_id and self._id_here(connection, "projects", record.project_id)
        return Conversation(
            conversation_id,
            self._owner_id,
            title_from(record.title, MAX_NAME_CHARS),
            record.settings.applied_to({}),
            record.created_at,
            record.updated_at,
            _turn_id_here(record, conversation_id, record.leaf_id),
            project_id if project_id and projects.find(connection, self._owner_id, project_id) else None,
            record.pinned,
            record.archived,
        )

    def _batched(self, conversation: Conversation, new_turns: Sequence[Prompt | Answer]) -> Iterator[Batch]:
        """The slow work is done here, between the transactions."""
        batch: Batch = []
        size = 0
        with self._database.read() as connection:
            for count, new_turn in enumerate(new_turns, 1):
                turn = self._whole_turn(connection, new_turn)
                words = words_in(index.text_of(connection, self._owner_id, turn))
                batch.append((turn, Entry(conversation.id, turn.id, words)))
                size += len(words) + len(turn.log or b"")
                if size > BATCH_CHARS or len(batch) == BATCH_TURNS or count == len(new_turns):
                    yield batch
                    batch, size = [], 0

    def _whole_turn(self, connection: sa.Connection, turn: Prompt | Answer) -> WholeTurn:
        if isinstance(turn, Prompt):
            content = {"text": turn.text, "files": self._files_here(connection, turn.files)}
            return WholeTurn(turn.id, turn.parent_id, turn.created_at, content)
        if turn.request and turn.request["project_files"]:
            turn.request["project_files"] = [
                self._id_here(connection, "files", each) for each in turn.request["project_files"]
            ]
        return WholeTurn(**msgspec.structs.asdict(turn))

    def _write(self, connection: sa.Connection, imported: Conversation, batch: Batch) -> None:
        """Leaves a conversation that can be used as it is, should the import stop here."""
        new_turns = [turn for turn, _ in batch]
        here = conversations.find(connection, self._owner_id, imported.id, lock=True)
        if here is None:
            conversations.insert(connection, here := imported._replace(leaf_id=new_turns[-1].id))
        transfer.add_turns(connection, here, new_turns)
        search.add(connection, [entry for _, entry in batch])
        index.add_titles(connection)
        # A conversation that has gone on in Rillet since the export keeps its branch.
        if imported.updated_at >= here.updated_at:
            has_leaf = any(turn.id == imported.leaf_id for turn in new_turns)
            leaf_id = imported.leaf_id if has_leaf else here.leaf_id
            conversations.update(connection, here, updated_at=imported.updated_at, leaf_id=leaf_id)

    def _files_here(self, connection: sa.Connection, file_ids: Sequence[str]) -> list[str]:
        """Without those that could not be imported."""
        ids_here = [self._id_here(connection, "files", file_id) for file_id in file_ids]
        found = files.find(connection, self._owner_id, ids_here)
        return [file_id for file_id in ids_here if file_id in found]

    def _id_here(self, connection: sa.Connection, table: str, record_id: str) -> str:
        """Ids are kept, so that links go on working, unless another member has imported the same."""
        taken = transfer.is_anothers(connection, table, self._owner_id, record_id)
        return derived_id(self._owner_id, record_id) if taken else record_id


def _new_turns(record: ConversationRecord, here: Conversation, known: set[str]) -> Iterator[Prompt | Answer]:
    for turn in record.turns:
        turn_id, parent_id = (_turn_id_here(record, here.id, each) for each in (turn.id, turn.parent_id))
        if parent_id is not None and parent_id not in known:
            raise Broken(f"turn {turn.id} does not come after its parent")
        if turn_id is not None and known.isdisjoint((turn_id, turn_id.removesuffix(SO_FAR))):
            known.add(turn_id)
            yield msgspec.structs.replace(turn, id=turn_id, parent_id=parent_id)


def _turn_id_here(record: ConversationRecord, conversation_id: str, turn_id: str | None) -> str | None:
    return derived_id(conversation_id, turn_id) if turn_id and conversation_id != record.id else turn_id

"""Fits records into one owner's store. What is there already is never changed."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from webapp.chat import preferences
from webapp.chat.titles import MAX_NAME_CHARS, title_from
from webapp.store import conversations, files, projects, transfer, turns
from webapp.store.batches import Batches
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.files import File
from webapp.store.projects import Project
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
from webapp.transfer.report import Flaw, Result


class Arrival(NamedTuple):
    """A conversation under the ids that it has here, with those of its turns that are still to be stored."""

    record_id: str
    conversation: Conversation
    turns: list[WholeTurn]
    result: Result
    flaws: set[Flaw]


def derived_id(*parts: str) -> str:
    """The same for the same parts, which is how a second import knows what the first one added."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


class Intake:
    def __init__(self, database: Database, owner_id: str) -> None:
        self.database, self._owner_id = database, owner_id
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
        with self.database.read() as connection:
            file_id = self._id_here(connection, "files", file_id)
            here = files.find(connection, self._owner_id, [file_id]).get(file_id)
        if here:
            return admit(here)
        file, data = prepare()
        admit(file)
        with self._batches.write() as connection:
            return files.add(connection, self._owner_id, file._replace(id=file_id), data)

    def add_project(self, record: ProjectRecord) -> tuple[bool, int]:
        """Whether it is new, and how many of its files are missing. One that is here gains those that it lacks."""
        with self._batches.write() as connection:
            project_id = self._id_here(connection, "projects", record.id)
            here = projects.find(connection, self._owner_id, project_id)
            name = title_from(record.name, MAX_NAME_CHARS)
            project = here or Project(project_id, self._owner_id, name, record.instructions)
            found = self._files_here(connection, record.files)
            projects.put(connection, project._replace(files=list(dict.fromkeys([*project.files, *found]))))
        return here is None, len(record.files) - len(found)

    def reply_lengths(self, record_id: str, turn_ids: Mapping[str, str]) -> dict[str, int]:
        """How many blocks each of these turns has, under its key, if it is a reply that is here already."""
        with self.database.snapshot() as connection:
            conversation_id = self._id_here(connection, "conversations", record_id)
            known = turns.tree(connection, conversation_id)
            keys = {_turn_id_here(record_id, conversation_id, turn_id): key for key, turn_id in turn_ids.items()}
            found = turns.load(connection, [turn_id for turn_id in known if turn_id in keys])
        return {
            keys[turn.id]: sum(len(message["content"]) for message in turn.outcome["messages"])
            for turn in found
            if turn.outcome
        }

    def arrival(self, record: ConversationRecord) -> Arrival:
        with self.database.read() as connection:
            conversation = self._conversation_here(connection, record)
            is_stored = transfer.owner_of(connection, "conversations", conversation.id) is not None
            is_here = is_stored and conversations.find(connection, self._owner_id, conversation.id) is not None
            if is_stored and not is_here:
                self._restore(conversation.id)
            known = set(turns.tree(connection, conversation.id))  # Only now is none of them about to be erased.
            new = list(_new_turns(record, conversation, known))
            whole = [self._whole_turn(connection, turn) for turn in new]
        result: Result = "imported" if known and not is_here else "updated" if new else "skipped"
        flaws = set()
        if new and not _is_among(conversation.leaf_id, known):
            flaws.add(Flaw.NO_BRANCH)
        found = [turn.content["files"] for turn in whole if turn.content]
        if sum(map(len, found)) < sum(len(turn.files) for turn in new if isinstance(turn, Prompt)):
            flaws.add(Flaw.NO_FILE)
        return Arrival(record.id, conversation, whole, result, flaws)

    def _restore(self, conversation_id: str) -> None:
        """One that has been erased whole meanwhile is simply new."""
        with self._batches.write() as connection:
            conversations.restore(connection, self._owner_id, conversation_id)
            is_back = conversations.find(connection, self._owner_id, conversation_id)
            if not is_back and transfer.owner_of(connection, "conversations", conversation_id):
                raise Broken("it was deleted and is still being erased. Import it again in a minute")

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
            _turn_id_here(record.id, conversation_id, record.leaf_id),
            project_id if project_id and projects.find(connection, self._owner_id, project_id) else None,
            record.pinned,
            record.archived,
        )

    def _whole_turn(self, connection: sa.Connection, turn: Prompt | Answer) -> WholeTurn:
        if isinstance(turn, Prompt):
            content = {"text": turn.text, "files": self._files_here(connection, turn.files)}
            return WholeTurn(turn.id, turn.parent_id, turn.created_at, content)
        if turn.request and turn.request["project_files"]:
            turn.request["project_files"] = [
                self._id_here(connection, "files", each) for each in turn.request["project_files"]
            ]
        return WholeTurn(**msgspec.structs.asdict(turn))

    def _files_here(self, connection: sa.Connection, file_ids: Sequence[str]) -> list[str]:
        """Without those that could not be imported."""
        ids_here = [self._id_here(connection, "files", file_id) for file_id in file_ids]
        found = files.find(connection, self._owner_id, ids_here)
        return [file_id for file_id in ids_here if file_id in found]

    def _id_here(self, connection: sa.Connection, table: transfer.Owned, record_id: str) -> str:
        """Ids are kept, so that links go on working, unless another member has imported the same."""
        taken = transfer.owner_of(connection, table, record_id) not in (None, self._owner_id)
        return derived_id(self._owner_id, record_id) if taken else record_id


def _new_turns(record: ConversationRecord, here: Conversation, known: set[str]) -> Iterator[Prompt | Answer]:
    if len({turn.id for turn in record.turns}) < len(record.turns):
        raise Broken("two of its turns have the same id")
    for turn in record.turns:
        turn_id, parent_id = (_turn_id_here(record.id, here.id, each) for each in (turn.id, turn.parent_id))
        if parent_id is not None and parent_id not in known:
            raise Broken(f"turn {turn.id} does not come after its parent")
        if turn_id is not None and not _is_among(turn_id, known):
            known.add(turn_id)
            yield msgspec.structs.replace(turn, id=turn_id, parent_id=parent_id)


def _is_among(turn_id: str | None, known: set[str]) -> bool:
    return turn_id is not None and (turn_id in known or turn_id.removesuffix(SO_FAR) in known)


def _turn_id_here(record_id: str, conversation_id: str, turn_id: str | None) -> str | None:
    return derived_id(conversation_id, turn_id) if turn_id and conversation_id != record_id else turn_id

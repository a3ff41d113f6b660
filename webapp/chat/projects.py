"""Projects group conversations, and give them shared instructions and files."""

from typing import Annotated

import msgspec
import sqlalchemy as sa
from msgspec import UNSET, Meta, UnsetType

from webapp.chat.deletion import owe_purge
from webapp.chat.options import Id, Text
from webapp.chat.titles import name_from
from webapp.protocol.events import Json
from webapp.store import files, projects
from webapp.store.columns import new_id
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.projects import Project

MAX_FILES = 1000


class Changes(msgspec.Struct, forbid_unknown_fields=True):
    name: Text | UnsetType = UNSET
    instructions: Text | UnsetType = UNSET
    files: Annotated[list[Id], Meta(max_length=MAX_FILES)] | UnsetType = UNSET


def listing(database: Database, owner_id: str) -> Json:
    with database.read() as connection:
        found = sorted(projects.of_owner(connection, owner_id), key=lambda each: (each.name.casefold(), each.id))
        return {"projects": [_present(connection, project) for project in found]}


def create(database: Database, owner_id: str, changes: Changes) -> Json:
    with database.write() as connection:
        return _save(connection, Project(new_id(), owner_id, name=""), changes)


def change(database: Database, owner_id: str, project_id: str, changes: Changes) -> Json:
    with database.write() as connection:
        return _save(connection, projects.get(connection, owner_id, project_id), changes)


def delete(database: Database, owner_id: str, project_id: str) -> None:
    with database.write() as connection:
        projects.delete(connection, projects.get(connection, owner_id, project_id))
        owe_purge(connection)


def applied(connection: sa.Connection, conversation: Conversation, settings: Json) -> tuple[Json, list[str]]:
    """The settings with the project's instructions ahead of the system prompt, and the ids of its files."""
    if conversation.project_id is None:
        return settings, []
    project = projects.get(connection, conversation.owner_id, conversation.project_id)
    system = f"{project.instructions.strip()}\n\n{settings.get('system', '').strip()}"
    return settings | {"system": system}, list(project.files)


def _save(connection: sa.Connection, before: Project, changes: Changes) -> Json:
    project = before._replace(**msgspec.to_builtins(changes))
    project = project._replace(name=name_from(project.name, "name"), files=list(dict.fromkeys(project.files)))
    projects.put(connection, project)
    if set(before.files) - set(project.files):
        owe_purge(connection)
    return _present(connection, project)


def _present(connection: sa.Connection, project: Project) -> Json:
    found = files.find(connection, project.owner_id, project.files)
    shown = [found[file_id]._asdict() for file_id in project.files]
    return {"id": project.id, "name": project.name, "instructions": project.instructions, "files": shown}

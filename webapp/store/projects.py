"""Projects. None can be loaded without naming its owner."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.store import files
from webapp.store.schema import project_files, projects


class Project(NamedTuple):
    id: str
    owner_id: str
    name: str
    instructions: str = ""
    files: Sequence[str] = ()


def of_owner(connection: sa.Connection, owner_id: str) -> list[Project]:
    return _load(connection, projects.c.owner_id == owner_id)


def find(connection: sa.Connection, owner_id: str, project_id: str) -> Project | None:
    return next(iter(_load(connection, projects.c.owner_id == owner_id, projects.c.id == project_id)), None)


def get(connection: sa.Connection, owner_id: str, project_id: str) -> Project:
    if project := find(connection, owner_id, project_id):
        return project
    raise Refusal("There is no such project.", 404)


def put(connection: sa.Connection, project: Project) -> None:
    """Adds the project, or replaces it."""
    row = {name: getattr(project, name) for name in projects.c.keys()}  # noqa: SIM118 (not a dict)
    this = (projects.c.id == project.id, projects.c.owner_id == project.owner_id)
    if not connection.execute(projects.update().where(*this), row).rowcount:
        connection.execute(projects.insert(), row)
    unlink = project_files.delete().where(project_files.c.project_id == project.id)
    earlier = connection.scalars(unlink.returning(project_files.c.file_id)).all()
    if project.files:
        files.claim(connection, project.owner_id, project.files)
        links = [{"position": at, "file_id": file_id} for at, file_id in enumerate(project.files)]
        connection.execute(project_files.insert().values(project_id=project.id), links)
    files.release(connection, earlier)


def delete(connection: sa.Connection, project: Project) -> None:
    """Its conversations stay, outside any project."""
    connection.execute(projects.delete().where(projects.c.id == project.id))
    files.release(connection, project.files)


def _load(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Project]:
    links = sa.select(project_files).join(projects).where(*conditions).order_by(project_files.c.position)
    file_ids = defaultdict(list)
    for link in connection.execute(links):
        file_ids[link.project_id].append(link.file_id)
    rows = connection.execute(sa.select(projects).where(*conditions))
    return [Project(**row._asdict(), files=file_ids[row.id]) for row in rows]

"""Attached files. None can be loaded without naming its owner, and none changes once it is stored."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.store.columns import metadata, part_of
from webapp.store.lists import one_of

UNUSED_SECONDS = 7 * 24 * 3600  # How long an upload waits in a draft.

files = sa.Table(
    "files",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner_id", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("media_type", sa.Text, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("pages", sa.Integer, nullable=False),
    sa.Column("kept_until", sa.Double, nullable=False),  # After that, only while something refers to it.
)

# Apart from the rest, since SQLite rewrites a whole row to change one column.
file_data = sa.Table(
    "file_data",
    metadata,
    part_of("file_id", "files.id", primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

turn_files = sa.Table(
    "turn_files",
    metadata,
    part_of("turn_id", "turns.id", primary_key=True),
    sa.Column("file_id", sa.Text, sa.ForeignKey("files.id"), primary_key=True),
    sa.Index("turn_files_by_file", "file_id"),
)


class File(NamedTuple):
    id: str
    name: str
    media_type: str
    size: int
    pages: int = 0  # Of a PDF.


def add(connection: sa.Connection, owner_id: str, file: File, data: bytes) -> None:
    fields = {"owner_id": owner_id, "kept_until": time.time() + UNUSED_SECONDS}
    connection.execute(files.insert(), file._asdict() | fields)
    connection.execute(file_data.insert(), {"file_id": file.id, "data": data})


def find(connection: sa.Connection, owner_id: str, file_ids: Sequence[str]) -> dict[str, File]:
    """Those of the files that exist, by id."""
    if not file_ids:
        return {}
    query = sa.select(*files.c[File._fields]).where(files.c.owner_id == owner_id, one_of(files.c.id, file_ids))
    return {row.id: File(*row) for row in connection.execute(query)}


def get(connection: sa.Connection, owner_id: str, file_ids: Sequence[str]) -> list[File]:
    found = find(connection, owner_id, file_ids)
    if not found.keys() >= set(file_ids):
        raise Refusal("An attached file is no longer here. Remove it and attach it again.")
    return [found[file_id] for file_id in file_ids]


def data_of(connection: sa.Connection, owner_id: str, file_id: str) -> bytes:
    query = sa.select(file_data.c.data).join(files).where(files.c.owner_id == owner_id, files.c.id == file_id)
    data: bytes | None = connection.scalar(query)
    if data is None:
        raise Refusal("There is no such file.", 404)
    return data


def claim(connection: sa.Connection, owner_id: str, file_ids: Sequence[str]) -> None:
    """Call before adding rows that refer to the files. From then on they last as long as such a row does."""
    get(connection, owner_id, file_ids)
    connection.execute(files.update().where(one_of(files.c.id, file_ids)).values(kept_until=0))


def attach(connection: sa.Connection, owner_id: str, turn_id: str, file_ids: Sequence[str]) -> None:
    if file_ids:
        claim(connection, owner_id, file_ids)
        rows = [{"turn_id": turn_id, "file_id": file_id} for file_id in set(file_ids)]
        connection.execute(turn_files.insert(), rows)


def release(connection: sa.Connection, file_ids: Sequence[str]) -> None:
    """Call after deleting rows that referred to the files. Those that nothing else uses go too."""
    if file_ids:
        these = one_of(files.c.id, file_ids)
        connection.execute(sa.select(files.c.id).where(these).with_for_update())  # Waits for a `claim` under way.
        forget_unused(connection, these)


def forget_unused(connection: sa.Connection, *among: sa.ColumnElement[bool]) -> None:
    """A file is in use while any table but its own data's has a foreign key to it."""
    tables = (table for table in metadata.tables.values() if table is not file_data)
    keys = [key for table in tables for key in table.foreign_keys if key.target_fullname == "files.id"]
    unused = [~sa.exists().where(key.parent == files.c.id) for key in keys]
    connection.execute(files.delete().where(files.c.kept_until < time.time(), *among, *unused))

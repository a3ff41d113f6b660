"""Opens the database, with its schema up to date."""

from pathlib import Path

import sqlalchemy as sa

from webapp import data_folder
from webapp.errors import SetupError
from webapp.settings import Settings
from webapp.store.database import Database, Unavailable
from webapp.store.locks import exclusively
from webapp.store.postgres import Postgres, require_fit
from webapp.store.sqlite import Sqlite

MIGRATIONS = Path(__file__).with_name("migrations")


def open_database(settings: Settings) -> Database:
    if settings.database_url:
        database: Database = Postgres(settings.database_url)
        name, advice = "the database", "Check DATABASE_URL."
    else:
        path = data_folder.prepare(settings.data_dir)
        database, name, advice = Sqlite(path), str(path), "Restore it, or pass another --data-dir."
    try:
        with database.read() as connection:
            behind = _is_behind(connection)
        if behind:
            with database.write() as connection:
                _upgrade(connection)
    except (Unavailable, sa.exc.DatabaseError) as error:
        cause = (error if isinstance(error, Unavailable) else Unavailable(error.orig)).cause
        raise SetupError(f"Cannot open {name} ({cause}). {advice}") from error
    return database


def _is_behind(connection: sa.Connection) -> bool:
    """Goes by the migrations' file names, so that an ordinary start does not load Alembic."""
    known = sorted(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))
    if not sa.inspect(connection).has_table("alembic_version"):
        if connection.dialect.name == "postgresql":
            require_fit(connection)
        return True
    current = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if current not in known:
        raise SetupError(f"The database has format {current}, newer than {known[-1]}. Upgrade Rillet.")
    return bool(current != known[-1])


def _upgrade(connection: sa.Connection) -> None:
    from alembic import command, config

    exclusively(connection, "migrations", patiently=True)  # Processes that start together take turns.
    options = config.Config(attributes={"connection": connection})
    options.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(options, "head")

"""The database for a command. A forgotten --data-dir or DATABASE_URL must not pass for an empty installation."""

import click

from webapp.data_folder import DATABASE_FILE
from webapp.errors import SetupError
from webapp.settings import Settings
from webapp.store.database import Database
from webapp.store.migrate import open_database


def open_existing(settings: Settings) -> Database:
    if _is_absent(settings):
        raise SetupError(f"{settings.data_dir} holds no Rillet database. Check --data-dir, or set DATABASE_URL.")
    return open_database(settings)


def open_or_start(settings: Settings) -> Database:
    absent, database = _is_absent(settings), open_database(settings)
    if absent:
        advice = "If Rillet has one elsewhere, give its --data-dir or DATABASE_URL."
        click.echo(f"Started a new database in {settings.data_dir}. {advice}", err=True)
    return database


def _is_absent(settings: Settings) -> bool:
    try:
        return not (settings.database_url or (settings.data_dir / DATABASE_FILE).exists())
    except PermissionError:
        return False  # Opening it says what to do about that.

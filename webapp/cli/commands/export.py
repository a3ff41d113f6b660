"""`rillet export`"""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click

from webapp import settings
from webapp.accounts import members
from webapp.cli.database import open_existing
from webapp.cli.options import data_dir_option
from webapp.errors import SetupError
from webapp.transfer import export


@click.command("export")
@click.argument("path", metavar="[FILE]", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--user", metavar="NAME", help="Only this member's conversations and projects.")
@data_dir_option
def command(path: Path | None, user: str | None, data_dir: str | None) -> None:
    """Export the whole installation as JSON, apart from the upstream key.

    Without FILE it goes to standard output or, on a terminal, to a new file in this folder.
    """
    database = open_existing(settings.load(data_dir=data_dir))
    if user is None:
        pieces = export.whole_installation(database)
    else:
        pieces = export.everything(database, members.look_up(database, user).id)
    if path is None and not sys.stdout.isatty():
        sys.stdout.buffer.writelines(pieces)
    else:
        path = path or Path(export.file_name())
        _save(pieces, path)
        click.echo(f"Exported to {path}", err=True)


def _save(pieces: Iterable[bytes], path: Path) -> None:
    """Only its owner can read the file, and an older one of that name stays until this one is whole."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path} ({error.strerror}).") from error

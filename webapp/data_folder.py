"""The folder that holds the database, and with it the chats and the key."""

import os
from pathlib import Path

from webapp.errors import SetupError

DATABASE_FILE = "rillet.db"


def prepare(folder: Path) -> Path:
    """Makes the folder and the database file, readable by their owner alone, and returns the file."""
    database = folder / DATABASE_FILE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that others use too, such as /tmp, is not ours to close; the file's own mode protects it.
        if all(entry.name.startswith(DATABASE_FILE) for entry in folder.iterdir()):
            folder.chmod(0o700)
        if not database.exists():  # Closing a file drops the locks that SQLite holds on it in this process.
            database.touch(mode=0o600)
        database.chmod(0o600)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        problem = f"Cannot write to the data folder {folder} ({error.strerror})."
        raise SetupError(f"{problem} Fix its permissions, or pass another --data-dir.") from error
    return database

"""A name for the content of a static folder. The build hook runs this file too, so it imports nothing of ours."""

import hashlib
import re
from pathlib import Path

CHUNK = re.compile(r".+-[A-Z0-9]{8}\.js")  # Named by its content, so the few entries that import it speak for it.
RECORD = "version.txt"  # In a packed folder: the version of the folder that it was made from.


def version_of(static: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(static.rglob("*.*")):
        if file.is_file() and not CHUNK.fullmatch(file.name):
            digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:12]

"""Exports as claude.ai and ChatGPT deliver them, and the `rillet` commands that move conversations."""

import io
import json
import zipfile
from pathlib import Path

from tests.support import forked
from tests.support.databases import environment_for
from webapp.testing.calls import PATIENCE
from webapp.testing.processes import clean_environment

SAMPLES = Path(__file__).parents[1] / "samples"


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_bytes())


def encoded(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()


def zipped(entries):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, value in entries.items():
            archive.writestr(zipfile.ZipInfo(name), encoded(value), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def frame_files(entries):
    """`sample("frames")` gives a text file as a string."""
    return {
        path: value.encode(errors="replace") if isinstance(value, str) else value for path, value in entries.items()
    }


def claude_chat(uuid, *texts, **fields):
    """A conversation in which the user and Claude say `texts` by turns."""
    messages = [
        {
            "uuid": f"m{at}",
            "sender": "assistant" if at % 2 else "human",
            "content": [{"type": "text", "text": text}],
        }
        for at, text in enumerate(texts)
    ]
    return {
        "uuid": uuid,
        "name": uuid,
        "created_at": "2026-10-01T09:00:00Z",
        "chat_messages": messages,
        **fields,
    }


def run_rillet(*arguments, **options):
    arguments = list(map(str, arguments))
    database = environment_for(arguments[arguments.index("--data-dir") + 1]) if "--data-dir" in arguments else {}
    return forked.run(arguments, env=clean_environment(database), timeout=4 * PATIENCE, **options)

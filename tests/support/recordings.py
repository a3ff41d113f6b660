"""Streams that were recorded from Claude. They are other projects' data, so they live outside this one."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared/streams"
RECORDINGS = sorted(FOLDER.glob("*.sse"))

needs_recordings = pytest.mark.skipif(not RECORDINGS, reason="there are no recordings in ../shared/streams")


def expected_message(recording):
    """What the official SDK makes of it, or None where the SDK raises."""
    file = recording.with_suffix(".expected.json")
    return json.loads(file.read_bytes()) if file.exists() else None


def without_nulls(value):
    if isinstance(value, dict):
        return {name: without_nulls(item) for name, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value

"""Scenario files: TOML or JSON with a `scenario` list, or a recorded stream as it is."""

import base64
import json
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from webapp.mock.scenario import Scenario
from webapp.mock.script import rehearse


class ScenarioFileError(Exception):
    """The message names the file and the place in it."""


def load_scenarios(path: Path) -> list[Scenario]:
    try:
        entries = _read_entries(path)
    except (OSError, ValueError, RecursionError) as error:
        raise ScenarioFileError(f"{path}: {error}") from None
    scenarios = []
    for number, entry in enumerate(entries, 1):
        try:
            scenarios.append(_scenario(entry, path.parent))
        except (OSError, ValueError) as error:
            raise ScenarioFileError(f"{path}: scenario {number}: {error}") from None
    return scenarios


def _read_entries(path: Path) -> list[Any]:
    suffix = path.suffix.lower()
    if suffix == ".sse":
        return [{"sse_file": path.name}]
    if suffix not in (".toml", ".json"):
        raise ValueError("a scenario file's name ends in .toml, .json or .sse")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; save it as UTF-8") from None
    document = tomllib.loads(text) if suffix == ".toml" else json.loads(text)
    if not isinstance(document, dict) or set(document) != {"scenario"} or not isinstance(document["scenario"], list):
        raise ValueError("it should hold only a list named `scenario` ([[scenario]] tables in TOML)")
    return document["scenario"]


def _scenario(entry: Any, folder: Path) -> Scenario:
    if isinstance(entry, dict) and "sse_file" in entry:
        recording = (folder / str(entry.pop("sse_file"))).read_bytes()
        entry.update(sse=base64.b64encode(recording).decode(), base64=True)
    scenario = msgspec.convert(entry, Scenario)
    rehearse(scenario)
    return scenario

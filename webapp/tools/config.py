"""Reads mcp.json. It names commands that Rillet runs, so nobody but the operator may be able to write it."""

import json
import os
import re
import stat
from pathlib import Path
from typing import Any

import msgspec

from webapp.values import header_value

FILE_NAME = "mcp.json"
MAX_BYTES = 1_000_000
VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS")


class ServerConfig(msgspec.Struct):
    """Other programs' fields are ignored, so that their files can be copied."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = {}
    type: str = ""
    disabled: bool = False

    def __post_init__(self) -> None:
        if self.type.lower() == "sse":
            raise ValueError("the old SSE transport is not supported; give its streamable HTTP URL")
        if bool(self.command) == bool(self.url):
            raise ValueError("it needs either a `command` or a `url`")
        if self.url and not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("its `url` must start with http:// or https://")
        for name, value in self.headers.items():
            try:
                self.headers[name] = header_value(value.strip())
            except ValueError as error:
                raise ValueError(f"its header {name} {error}") from None


def read(path: Path) -> tuple[dict[str, ServerConfig], list[str]]:
    """The usable servers by name, and what is wrong with the rest."""
    try:
        entries = _entries(path)
    except FileNotFoundError:
        return {}, []
    except OSError as error:
        return {}, [f"{FILE_NAME} is not used: {error.strerror}."]
    except (ValueError, RecursionError) as error:
        return {}, [f"{FILE_NAME} is not used: {error}."]
    servers, problems = {}, []
    for name, entry in sorted(entries.items()):
        try:
            if not (isinstance(entry, dict) and entry.get("disabled") is True):
                servers[name] = msgspec.convert(_expanded(entry), ServerConfig)
        except (ValueError, RecursionError) as error:
            problems.append(f"The server “{name}” is not used: {error}.")
    return servers, problems


def _entries(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_uid not in (os.geteuid(), 0):
            raise ValueError("it belongs to another user than the one who runs Rillet")
        if status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            raise ValueError("other users can write to it. Run `chmod 600` on it")
        if status.st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES / 1e6:g} MB")
        try:
            document = json.load(file)
        except ValueError as error:
            raise ValueError(f"it is not valid JSON ({error})") from None
    if not (isinstance(document, dict) and isinstance(document.get("mcpServers"), dict)):
        raise ValueError('it must look like {"mcpServers": {"name": {…}}}')
    return dict(document["mcpServers"])


def _expanded(value: Any) -> Any:
    """With its variables filled in, and numbers, such as a port in `env`, as text."""
    match value:
        case int() | float() if not isinstance(value, bool):
            return str(value)
        case str():
            return VARIABLE.sub(_variable, value)
        case list():
            return [_expanded(item) for item in value]
        case dict():
            return {name: _expanded(item) for name, item in value.items() if item is not None}
    return value


def _variable(reference: re.Match[str]) -> str:
    name, default = reference.groups()
    if name in KEY_VARIABLES:
        raise ValueError(f"{name} is never passed to a tool")
    value = os.environ.get(name) or default
    if value is None:
        raise ValueError(f"the variable {name} is not set")
    return value

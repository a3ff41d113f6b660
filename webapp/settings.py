"""Every setting, in one table. An option on the command line wins over the environment."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs

from webapp.errors import SetupError
from webapp.values import (
    Proxies,
    base_url,
    folder,
    header_lines,
    header_value,
    postgres_url,
    proxies,
    switch,
    whole_number,
)

ANTHROPIC_URL = "https://api.anthropic.com"
PREFIX = "RILLET_"


def setting(variable: str, default: object, parse: Callable[[str], object] = str) -> Any:
    # No value is ever part of a repr or an error, since some are secrets.
    return field(default=default, repr=False, metadata={"variable": variable, "parse": parse})


@dataclass(frozen=True)
class Settings:
    api_key: str | None = setting("ANTHROPIC_API_KEY", None, header_value)
    auth_token: str | None = setting("ANTHROPIC_AUTH_TOKEN", None, header_value)
    base_url: str = setting("ANTHROPIC_BASE_URL", ANTHROPIC_URL, base_url)
    custom_headers: tuple[tuple[str, str], ...] = setting("ANTHROPIC_CUSTOM_HEADERS", (), header_lines)
    model: str | None = setting("ANTHROPIC_MODEL", None)
    api_version: str | None = setting("RILLET_API_VERSION", None, header_value)
    demo: bool = setting("RILLET_DEMO", False, switch)
    host: str = setting("RILLET_HOST", "127.0.0.1")
    port: int = setting("PORT", 7455, whole_number(0, 65535))
    workers: int = setting("RILLET_WORKERS", 1, whole_number(1, 64))
    data_dir: Path = setting("RILLET_DATA_DIR", platformdirs.user_data_path("rillet"), folder)  # noqa: RUF009
    database_url: str | None = setting("DATABASE_URL", None, postgres_url)
    trusted_proxies: Proxies = setting("RILLET_TRUSTED_PROXIES", Proxies(), proxies)  # noqa: RUF009
    public_demo: bool = setting("RILLET_PUBLIC_DEMO", False, switch)
    visit_seconds: int = setting("RILLET_VISIT_SECONDS", 7200, whole_number(1, 86_400))
    max_replies: int = setting("RILLET_MAX_REPLIES", 2000, whole_number(1, 100_000))
    stall_seconds: int = setting("RILLET_STALL_SECONDS", 300, whole_number(1, 3600))
    tool_seconds: int = setting("RILLET_TOOL_SECONDS", 120, whole_number(1, 3600))
    approval_seconds: int = setting("RILLET_APPROVAL_SECONDS", 3600, whole_number(1, 86_400))
    keep_seconds: int = setting("RILLET_KEEP_SECONDS", 3600, whole_number(1, 86_400))
    lease_seconds: int = setting("RILLET_LEASE_SECONDS", 8, whole_number(2, 600))
    shutdown_seconds: int = setting("RILLET_SHUTDOWN_SECONDS", 20, whole_number(0, 3600))

    @property
    def scratch_dir(self) -> Path | None:
        """Where temporary files go. None is the system's folder."""
        return None if self.database_url else self.data_dir

    @property
    def prices_file(self) -> Path:
        return self.data_dir / "prices.json"


def load(**options: object) -> Settings:
    values: dict[str, Any] = {}
    for entry in fields(Settings):
        source, text = entry.metadata["variable"], os.environ.get(entry.metadata["variable"], "")
        if (option := options.get(entry.name)) is not None:
            source, text = f"--{entry.name.replace('_', '-')}", str(option)
        if text.strip():
            try:
                values[entry.name] = entry.metadata["parse"](text.strip())
            except ValueError as error:
                raise SetupError(f"{source} {error}.") from None
    _warn_of_misspellings()
    return Settings(**values)


def _warn_of_misspellings() -> None:
    """Only a warning, since a platform or a script may use the prefix too."""
    known = {entry.metadata["variable"].removeprefix(PREFIX): entry.metadata["variable"] for entry in fields(Settings)}
    for name in sorted(os.environ.keys() - known.values()):
        if name.startswith(PREFIX):
            for meant in get_close_matches(name.removeprefix(PREFIX).upper(), known, 1, 0.65):
                logging.getLogger("rillet").warning("%s is not a setting. Did you mean %s?", name, known[meant])

"""Import `browser_type_launch_args` into a conftest.py to test in the Chromium on PATH, off the network.

It is not part of the plugin, since installing Rillet must not change how a project's own browsers start.
"""

import shutil
from typing import Any

import pytest

OFFLINE_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
]


def chromium_options(*, headless: bool = True) -> dict[str, Any]:
    """Options for `chromium.launch`. With no Chromium on PATH, Playwright uses its own."""
    found = shutil.which("chromium-headless-shell") if headless else None  # The same engine, and far lighter.
    return {"executable_path": found or shutil.which("chromium"), "args": OFFLINE_FLAGS}


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args: dict[str, Any], browser_name: str) -> dict[str, Any]:
    if browser_name != "chromium":
        return browser_type_launch_args
    return chromium_options(headless=browser_type_launch_args.get("headless", True)) | browser_type_launch_args

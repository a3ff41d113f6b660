from playwright.sync_api import expect

from tests.support.pages import no_script_errors  # noqa: F401
from webapp.testing.chat import TIMEOUT_MS

expect.set_options(timeout=TIMEOUT_MS)

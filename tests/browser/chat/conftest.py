import pytest
from playwright.sync_api import expect

from tests.support.pages import no_script_errors  # noqa: F401
from webapp.testing.chat import TIMEOUT_MS, ChatPage

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def phone(new_context, rillet):
    context = new_context(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
    return ChatPage(context.new_page(), rillet.url).open()

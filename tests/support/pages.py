"""What browser tests of any page share."""

import pytest

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def set_hidden(page, hidden):
    """A headless browser never hides a tab, so the page is told that it has been."""
    page.evaluate(SET_HIDDEN, hidden)


@pytest.fixture(autouse=True)
def no_script_errors(context):
    errors = []
    context.on("weberror", lambda error: errors.append(error.error.stack))
    context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    yield
    assert not errors

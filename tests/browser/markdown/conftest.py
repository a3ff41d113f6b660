"""A bare page that holds only the renderer, served from the checkout under Rillet's content policy."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest

from webapp.web.headers import CONTENT_POLICY

ROOT = Path(__file__).parents[3]
ORIGIN = "http://localhost"  # Secure, as the clipboard requires. No request leaves the browser.
MODULES = """async () => {
  Object.assign(window, await import("./harness.js"), await import("./properties.js"));
  addEventListener("securitypolicyviolation", (event) => reportError(event.violatedDirective));
}"""


class MarkdownPage:
    def __init__(self, browser, **options):
        self.context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        self.page = self.context.new_page()
        self.requests, self.errors = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.context.route("**/*", self._serve)
        self.page.goto(f"{ORIGIN}/tests/browser/markdown/index.html")
        self.page.evaluate(MODULES)
        self.root = self.page.locator(".markdown").last
        self.run = self.page.evaluate

    def _serve(self, route):
        url = route.request.url
        self.requests.append(url)
        file = ROOT / urlsplit(url).path.lstrip("/")
        if url.startswith(ORIGIN) and file.is_file():
            route.fulfill(path=file, headers={"Content-Security-Policy": CONTENT_POLICY})
        else:
            route.fulfill(status=404)

    def show(self, text):
        self.run("text => void atOnce(text)", text)
        return self.root

    def start(self, text=""):
        """Begin a stream that `add` and `end` go on with."""
        self.run("() => void (window.view = new MarkdownStream(root()))")
        return self.add(text)

    def add(self, text, step=4000):
        self.run(
            """async ([text, step]) => {
              for (let at = 0; at < text.length; at += step) await paint(view, text.slice(at, at + step));
            }""",
            [text, step],
        )
        return self.root

    def end(self):
        self.run("view.end()")

    def texts(self, selector):
        return self.root.locator(selector).all_text_contents()

    def clipboard(self):
        return self.run("navigator.clipboard.readText()")

    def copy_all(self):
        self.root.evaluate("root => getSelection().selectAllChildren(root)")
        self.page.keyboard.press("ControlOrMeta+c")
        return self.clipboard()


@pytest.fixture(scope="session")
def shared_markdown_page(browser):
    markdown = MarkdownPage(browser)
    yield markdown
    markdown.context.close()


@pytest.fixture
def markdown(shared_markdown_page):
    shared_markdown_page.run("document.querySelector('#content').replaceChildren()")
    shared_markdown_page.errors.clear()
    shared_markdown_page.requests.clear()
    yield shared_markdown_page
    assert not shared_markdown_page.errors


@pytest.fixture
def new_markdown(browser):
    """A page of the test's own, with nothing loaded on demand yet."""
    markdown = MarkdownPage(browser, has_touch=True)
    yield markdown
    markdown.context.close()
    assert not markdown.errors

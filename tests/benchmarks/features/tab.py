"""A signed-in browser tab that times what is done in it."""

import contextlib
import json
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.features.feature import Timing
from webapp.testing.browser import chromium_options

PROBE = Path(__file__).with_name("probe.js").read_text()
BUSY = [["[aria-busy=true]"], ["progress"], ["#progress:popover-open"]]
PATIENCE_MS = 20_000
WATCHED = f"Promise.race([watched, new Promise((_, fail) => setTimeout(fail, {PATIENCE_MS}, 'Nothing showed.'))])"


class Tab:
    def __init__(self, site, page):
        self._site, self.page = site, page

    def open(self, path, ready="#conversations .row"):
        self.page.goto(self._site.server.url + path)
        self.page.locator(ready).last.wait_for()
        return self.page

    def time_load(self, path, result, sign):
        """From the start of navigation, with the page's files cached as after any earlier visit."""
        with self.page.add_init_script(f"{PROBE}; watch({json.dumps([sign])}, {json.dumps(result)})"):
            self.page.goto(self._site.server.url + path)
        self._note()

    @contextlib.contextmanager
    def timing(self, result, sign=None):
        """Each is a selector, and perhaps words that the element must hold."""
        self.page.evaluate(f"sought => {{ {PROBE}; watch(...sought) }}", [[*BUSY, sign or result], result])
        yield
        self._note()

    def _note(self):
        self._site.timings.append(Timing(*self.page.evaluate(WATCHED)))


@contextlib.contextmanager
def opened(sites):
    """Gives each site its `tab`, all in one browser."""
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as browser:
        for site in sites:
            page, cookie = browser.new_page(), site.ada.cookie
            page.set_default_timeout(PATIENCE_MS)
            page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site.server.url}])
            site.tab = Tab(site, page)
            site.tab.open("/c/long", "article")
            site.rest()
        yield
        for site in sites:
            site.tab = None

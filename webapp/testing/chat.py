"""Rillet's chat page in a few verbs, for Playwright."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from webapp.testing.calls import PATIENCE

if TYPE_CHECKING:
    from playwright.sync_api import Locator, Page, Request

TIMEOUT_MS = PATIENCE * 1000
ENDED = re.compile(r"^(?!streaming$).+")


def _expect(locator: Locator) -> Any:
    from playwright.sync_api import expect

    return expect(locator)


def _asks_for_reply(request: Request) -> bool:
    """The page makes room for a reply as it sends this. Counting replies would race with a history loading."""
    return request.method == "POST" and request.url.endswith("/api/replies")


class ChatPage:
    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url
        self.composer = page.get_by_role("textbox", name="Message", exact=True)
        self.prompts = page.locator("article[data-role=user]")
        self.replies = page.locator("article[data-role=assistant]")
        self.reply = self.replies.last

    def open(self, path: str = "/") -> ChatPage:
        self.page.goto(self.url + path)
        self.composer.wait_for()
        return self

    def reload(self) -> None:
        self.page.reload()
        self.composer.wait_for()

    def send(self, text: str) -> Locator:
        """Send a message, and return its reply as soon as that has a place on the page."""
        self.composer.fill(text)
        with self.page.expect_request(_asks_for_reply):
            self.composer.press("Enter")
        return self.replies.nth(self.replies.count() - 1)

    def ask(self, text: str) -> Locator:
        """Send a message and wait until its reply has ended, well or badly."""
        self.send(text)
        return self.wait(ENDED)

    def wait(self, status: str | re.Pattern[str] = "complete") -> Locator:
        """Wait until the last reply has this status."""
        _expect(self.reply).to_have_attribute("data-status", status, timeout=TIMEOUT_MS)
        return self.reply

    def expect_text(self, text: str) -> None:
        """Wait until the last reply's answer contains this text."""
        _expect(self.reply.get_by_test_id("reply-text")).to_contain_text([text], timeout=TIMEOUT_MS)

    def text(self) -> str:
        """The last reply's answer as it stands now."""
        return "".join(self.reply.get_by_test_id("reply-text").all_text_contents())

    def stop(self) -> None:
        self.page.get_by_role("button", name="Stop", exact=True).click()

    def retry(self) -> None:
        """Ask for another version of the last reply, and return once that has taken its place."""
        with self.page.expect_request(_asks_for_reply):
            self.reply.get_by_role("button", name="Retry", exact=True).first.click()

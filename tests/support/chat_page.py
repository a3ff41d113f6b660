"""Ways to reach the parts of the chat page that the public page object leaves out."""

import re

import requests
from playwright.sync_api import expect


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.locator("#conversations .row-title")


def choose_from_row(page, title, action):
    button(page.locator("#sidebar"), f"Actions for {title}").click()
    page.get_by_role("menuitem", name=action, exact=True).click()


def palette(page, query):
    """Opens the palette, types, and gives its results."""
    page.keyboard.press("ControlOrMeta+k")
    page.get_by_role("dialog").get_by_role("combobox").fill(query)
    return page.get_by_role("dialog").get_by_role("option")


def path_of(chat):
    """The open conversation's path, once the server has given it one."""
    expect(chat.page).to_have_url(re.compile(r"/c/[^/]+$"))
    return chat.page.url.removeprefix(chat.url)


def converse(rillet, *prompts):
    """Holds a conversation without a browser, and gives its path."""
    place = {}
    for text in prompts:
        events = requests.post(f"{rillet.url}/api/replies", json={"text": text, **place}).text
        place = {"conversation_id": re.search(r'"conversation_id": ?"([^"]+)"', events)[1]}
    return f"/c/{place['conversation_id']}"


def history(request):
    """The text of each message that an upstream request carried."""
    return ["".join(block.get("text", "") for block in message["content"]) for message in request.body["messages"]]

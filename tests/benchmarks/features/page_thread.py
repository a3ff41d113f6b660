"""In the page: opening conversations and talking in them. Each click is the first after a load."""

import contextlib
import secrets

from tests.benchmarks.features.feature import Features
from tests.benchmarks.features.filling import LAST_WORDS

TEXT, STREAMING = "[data-testid=reply-text]", ["article[data-status=streaming]"]
END, LOADING = [f"{TEXT} p", LAST_WORDS], ["#title", "Loading"]

feature = Features("page")


def row(chat):
    return f"#conversations a[href='/c/{chat}']"


def open_long(site, query="", through="long-0"):
    """Returns once the page holds all its turns. It is still drawing the earlier ones."""
    site.fetch("PATCH", "/api/conversations/long", {"turn_id": through})
    page = site.tab.open(f"/c/long{query}", f"{TEXT} >> nth=-1")
    page.wait_for_function("count => document.querySelectorAll('#thread .turn').length >= count", arg=site.size.turns)
    return page


@contextlib.contextmanager
def until_first_word(site):
    words = secrets.token_hex(4)
    site.answer_with(f"{words} {site.writer.text(40)}")
    with site.tab.timing([TEXT, words], STREAMING):
        yield
    site.tab.page.wait_for_function("selector => !document.querySelector(selector)", arg=STREAMING[0])


def opening(name, chat, *grows_with):
    @feature(name, *grows_with)
    def _(site):
        page = site.tab.open("/")
        with site.tab.timing(END, LOADING):
            page.click(row(chat))


feature("Load the chat")(lambda site: site.tab.time_load("/", ["#conversations .row"], ["#message"]))
feature("Load a long conversation")(lambda site: site.tab.time_load("/c/long", END, ["#message"]))
opening("Open a long conversation", "long")
opening("Open a long reply", "essay", "tokens")  # All of it is drawn.
opening("Open a conversation with files", "attached")


@feature("Switch a long branch")
def _(site):
    """Away from `other`, whose newest leaf an earlier row's edit has put near its start."""
    page = open_long(site, "?turn=other-0", through=f"other-{site.size.turns - 1}")
    step = page.locator(".found [data-turn-action=next]")
    step.hover()
    with site.tab.timing(["#thread .turn:first-child .version", "2/2"]):
        step.click()
    site.gave(page.locator("#thread .turn").count())  # The whole of the other branch.


def send(site, page):
    page.fill("#message", site.writer.prompt())
    with until_first_word(site):
        page.keyboard.press("Enter")


feature("Send in a new conversation")(lambda site: send(site, site.tab.open("/")))
feature("Send in a long conversation", "turns")(lambda site: send(site, open_long(site)))


@feature("Retry there", "turns")
def _(site):
    page = open_long(site)
    with until_first_word(site):
        page.locator(".latest [data-turn-action=retry]").last.click()


@feature("Edit there", "turns")
def _(site):
    page = open_long(site)
    page.press("#message", "ArrowUp")
    page.fill(".turn-editor textarea", site.writer.prompt())
    with until_first_word(site):
        page.click(".turn-editor .primary")


@feature("Leave it for a new chat")
def _(site):
    page = open_long(site)
    with site.tab.timing(["#greeting"]):
        page.click("#sidebar a[href='/']")


@feature("Stream a long reply", "tokens")
def _(site):
    page = site.tab.open("/")
    site.answer_with(site.writer.reply(site.size.tokens))
    page.fill("#message", site.writer.prompt())
    with site.tab.timing(["article[data-status=complete]"], STREAMING):
        page.keyboard.press("Enter")


@feature("Inspect a long reply", "tokens")
def _(site):
    page = site.tab.open("/c/essay", ".reply-inspect")
    with site.tab.timing([".event-rows > *"], ["dialog[open]"]):
        page.click(".reply-inspect")


@feature("Attach files", "attachments")
def _(site):
    page, folder = site.tab.open("/"), site.settings.data_dir
    for name, data in site.files:
        (folder / name).write_bytes(data)
    with site.tab.timing([f"#attachments li:nth-child({len(site.files)}) a"], ["#attachments li"]):
        page.set_input_files("#file-picker", [folder / name for name, _ in site.files])
    page.evaluate("localStorage.clear()")


@feature("Open a hit far up a long conversation", "turns")
def _(site):
    turn = site.ada.call("GET", "/api/conversations/long")["turns"][3]
    words = turn["reply"]["messages"][0]["content"][0]["text"].split()
    page = site.tab.open("/")
    page.click("[data-command=palette]")
    page.fill(".palette input", " ".join(sorted(filter(str.isalpha, words), key=len)[-5:]))
    hit = page.wait_for_selector("#palette-results mark")
    with site.tab.timing([".found"], LOADING):
        hit.click()

"""In the page. Each click is the first after a load, so the code behind it is cold."""

import contextlib
import secrets

from tests.benchmarks.features.feature import Features
from tests.benchmarks.features.filling import LAST_WORDS

TEXT, STREAMING = "[data-testid=reply-text]", ["article[data-status=streaming]"]
END, LOADING = [f"{TEXT} p", LAST_WORDS], ["#title", "Loading"]

feature = Features("page")


def row(chat):
    return f"#conversations a[href='/c/{chat}']"


def open_long(site, query=""):
    """Returns once the page holds all its turns. It is still drawing the earlier ones."""
    site.fetch("PATCH", "/api/conversations/long", {"turn_id": "long-0"})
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


def menu_item(site, name):
    """From the menu of a conversation that is not pinned."""
    page = site.tab.open("/")
    page.locator("#conversations .date-group").nth(1).locator("li button").last.click()
    return page.get_by_role("menuitem", name=name, exact=True)


def opening(name, chat):
    @feature(name)
    def _(site):
        page = site.tab.open("/")
        with site.tab.timing(END, LOADING):
            page.click(row(chat))


feature("Load the chat")(lambda site: site.tab.time_load("/", ["#conversations .row"], ["#message"]))
feature("Load a long conversation")(lambda site: site.tab.time_load("/c/long", END, ["#message"]))
opening("Open a long conversation", "long")
opening("Open a long reply", "essay")
opening("Open a conversation with files", "attached")


@feature("Switch a long branch")
def _(site):
    previous = open_long(site, "?turn=long-0").locator(".found [data-turn-action=previous]")
    previous.hover()
    with site.tab.timing(["#thread .turn:first-child .version", "1/2"]):
        previous.click()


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


@feature("Open the palette")
def _(site):
    page = site.tab.open("/")
    with site.tab.timing(["#palette-results .result"]):
        page.click("[data-command=palette]")


@feature("Search")
def _(site):
    page = site.tab.open("/")
    page.click("[data-command=palette]")
    page.wait_for_selector("#palette-results .result")
    with site.tab.timing(["#palette-results mark"], [".palette-status", "Searching"]):
        page.fill(".palette input", site.writer.usual_word())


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


@feature("Rename")
def _(site):
    menu_item(site, "Rename").click()
    site.tab.page.fill("dialog [name=title]", title := site.writer.text(4))
    with site.tab.timing(["#conversations .row-title", title]):
        site.tab.page.keyboard.press("Enter")


@feature("Pin")
def _(site):
    item = menu_item(site, "Pin")
    pinned = site.tab.page.locator("#conversations .date-group").first.locator("li").count()
    with site.tab.timing([f"#conversations .date-group:first-child li:nth-child({pinned + 1})"]):
        item.click()


@feature("Move to a project")
def _(site):
    page = site.tab.open(f"/c/{site.take_chat()}", "#conversation-menu")
    page.click("#conversation-menu")
    page.get_by_role("menuitem", name="Move to a project").click()
    name = page.locator("dialog option:not(:checked)").last.text_content()
    page.select_option("dialog select", label=name)
    with site.tab.timing(["#project-link", name]):
        page.click("dialog .primary")


@feature("Delete")
def _(site):
    item = menu_item(site, "Delete")
    with site.tab.timing(["#toasts > *", "Deleted"]):
        item.click()
    site.tab.page.click("#toasts button >> text=Undo")
    site.tab.page.wait_for_selector("#toasts > *", state="detached")


@feature("Open a project")
def _(site):
    page = site.tab.open("/", "#projects .row")
    with site.tab.timing(["#project-conversations .row"], ["#edit-project"]):
        page.click("#projects a[href$=project-0]")


@feature("Open the settings")
def _(site):
    page = site.tab.open("/")
    with site.tab.timing(["dialog[open]"]):
        page.click("[data-command=settings]")


@feature("Import 20 conversations")
def _(site):
    page, path = site.tab.open("/"), site.settings.data_dir / "conversations.json"
    path.write_bytes(site.writer.export(20))
    page.click("[data-command=settings]")
    page.click("dialog [data-command=import]")
    page.wait_for_selector("dialog input[type=file]")
    with site.tab.timing(["dialog .outcome", "20 imported"]):
        page.set_input_files("dialog input[type=file]", path)


@feature("Usage: a year", "members", "days")
def _(site):
    page = site.tab.open("/usage", "#details")
    with site.tab.timing(["#cost-chart svg[viewBox='0 0 365 1']"]):
        page.select_option("[name=period]", "365")


@feature("Load the members", "members")
def _(site):
    site.tab.time_load("/members", ["#people li"], ["h1"])


@feature("Make an app key")
def _(site):
    page = site.tab.open("/keys", "#keys li")
    page.fill("[name=label]", site.writer.text(2))
    with site.tab.timing(["#created"]):
        page.keyboard.press("Enter")

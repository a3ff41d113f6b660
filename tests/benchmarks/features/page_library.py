"""In the page: the sidebar, dialogs and the account's pages. Each click is the first after a load."""

from tests.benchmarks.features.feature import Features

feature = Features("page")


def menu_item(site, name):
    """From the menu of a conversation that is not pinned."""
    page = site.tab.open("/")
    page.locator("#conversations .date-group").nth(1).locator("li button").last.click()
    return page.get_by_role("menuitem", name=name, exact=True)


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
    page = site.tab.open(f"/c/{site.some_chat()}", "#conversation-menu")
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
    with site.tab.timing(["dialog .tools li"], ["dialog[open]"]):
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

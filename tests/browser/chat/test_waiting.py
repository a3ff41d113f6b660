"""The page while the server is slow or gone."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.chat_page import button, choose_from_row, converse, palette, rows

LEAVE_UNTIL_THE_BAR_SHOWS = """() => new Promise((shown, never) => {
  document.querySelector("#progress").ontoggle = () => shown(stop());
  setTimeout(never, 15_000);
  location.assign("/lab");
})"""


@contextmanager
def held(page, pattern="**/api/**"):
    """No request is answered until the block ends."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    yield
    page.unroute(pattern)


def test_the_bar_shows_while_the_user_waits_but_not_for_a_poll(rillet, chat):
    page, bar = chat.page, chat.page.locator("#progress")
    page.clock.install()
    chat.open(converse(rillet, "Hello"))
    with held(page):
        choose_from_row(page, "Hello", "Pin")
        expect(bar).to_be_visible()
        page.keyboard.press("ControlOrMeta+b")
        expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator("#conversations h2")).to_have_text(["Pinned"])
    expect(bar).to_be_hidden()

    with held(page):
        with page.expect_request("**/api/conversations?*"):
            page.clock.run_for(5000)
        page.clock.run_for(1000)
        assert bar.is_hidden()

    with held(page, "**/lab"):
        page.evaluate(LEAVE_UNTIL_THE_BAR_SHOWS)


def test_dialogs_open_before_any_answer_and_take_the_typing(rillet, chat):
    page, dialog = chat.page, chat.page.get_by_role("dialog")
    chat.open(converse(rillet, "Hello"))
    expect(page.locator("#usage")).to_be_visible()
    with held(page, "**/*"):
        for command in ("set", "cost", "api", "sys", "new p"):
            page.keyboard.press("Escape")
            page.keyboard.press("ControlOrMeta+k")
            page.keyboard.type(f"{command}\nx")
            expect(dialog.get_by_role("heading", level=2)).to_be_visible()
        page.mouse.click(5, 5)
        expect(dialog.get_by_label("Name")).to_have_value("x")
        expect(chat.composer).to_be_empty()


def test_a_conversation_that_cannot_be_read_says_so_and_is_left_untouched(rillet, chat):
    page = chat.page
    path = converse(rillet, "Hello")
    chat.reload()
    page.route(f"**/api/conversations/{path.removeprefix('/c/')}*", lambda route: route.abort())
    rows(page).click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    button(page, "System prompt and options").click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot be reached")
    expect(page.get_by_role("textbox", name="System prompt")).to_be_hidden()
    page.keyboard.press("Escape")
    with page.expect_event("requestfailed"):
        chat.composer.fill("Unseen")
        chat.composer.press("Enter")

    page.unroute_all()
    page.get_by_text("Try again").dispatch_event("click")  # A poll may get there first, and hide it.
    expect(chat.prompts).to_have_text(["Hello"])
    expect(chat.composer).to_have_value("Unseen")
    expect(page.locator("#unread")).to_be_hidden()


def test_what_could_not_be_read_says_so_where_it_belongs_and_can_be_tried_again(rillet, chat):
    page, dialog = chat.page, chat.page.get_by_role("dialog")
    chat.open(converse(rillet, "Hello"))
    expect(rows(page)).to_have_text(["Hello"])
    places = [
        (page.get_by_role("navigation"), "Archived conversations", "conversations?archived*", "Nothing is archived"),
        (dialog, "Inspect", "replies/*/log?*", "message_stop"),
        (dialog, "Settings", "tools", "get_current_time"),
    ]
    for place, opener, path, content in places:
        page.route(f"**/api/{path}", lambda route: route.abort())
        button(page, opener).click()
        expect(place).to_contain_text("cannot be reached")
        expect(rows(page)).to_have_count(0)  # They would pass for the archive.
        retry = button(place, "Try again").element_handle()
        page.unroute_all()
        retry.dispatch_event("click")  # A poll may get there first, and take it away.
        expect(place).to_contain_text(content)
        expect(place).not_to_contain_text("cannot be reached")
        page.keyboard.press("Escape")

    page.route("**/api/conversations?q=*", lambda route: route.abort())
    results = palette(page, "hello")
    expect(results).to_have_text(["Try again"])
    page.unroute_all()
    page.keyboard.press("Enter")
    expect(results).to_contain_text(["Hello"])


def test_models_that_could_not_be_read_are_asked_for_again(chat):
    page = chat.page
    page.clock.install()
    page.route("**/api/models", lambda route: route.abort(), times=1)
    chat.reload()
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.clock.run_for(5000)
    expect(page.get_by_role("combobox", name="Model")).to_be_visible()

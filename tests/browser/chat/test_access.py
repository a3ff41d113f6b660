"""The page without a mouse, without sight and on a phone."""

from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.chat_page import button, palette, rows

RECORD_ANNOUNCEMENTS = """() => {
  const region = document.querySelector("#announcer");
  window.heard = [];
  new MutationObserver(() => heard.push(region.textContent)).observe(region, { childList: true });
}"""
MOVING = "document.getAnimations().map((animation) => animation.animationName)"
OVERFLOWING = """() => [...document.querySelectorAll("#main :is(button, select, textarea, article, h1), dialog")]
  .filter((part) => part.checkVisibility() && part.getBoundingClientRect().right > innerWidth)
  .map((part) => part.outerHTML.slice(0, 80))"""


def test_a_reply_is_announced_at_its_start_and_end_and_focus_stays(chat, claude_mock):
    chat.page.evaluate(RECORD_ANNOUNCEMENTS)
    reply = claude_mock.queue("Many words in many deltas.", hold_after="words ")
    chat.send("Go")
    chat.expect_text("Many words")
    reply.release()
    chat.wait()
    assert chat.page.evaluate("heard") == ["Claude is replying.", "The reply ended: Finished."]
    expect(chat.composer).to_be_focused()


def test_a_conversation_can_be_managed_without_a_mouse(chat):
    page, keyboard = chat.page, chat.page.keyboard
    expect(chat.composer).to_be_focused()
    chat.ask("Hello")
    button(page, "Conversation actions").press("Enter")
    keyboard.press("ArrowUp")
    expect(page.get_by_role("menuitem", name="Delete")).to_be_focused()
    assert_accessible(page)
    keyboard.press("Enter")
    expect(rows(page)).to_have_count(0)
    expect(chat.composer).to_be_focused()

    palette(page, "undo")
    keyboard.press("Enter")
    expect(chat.prompts).to_have_text(["Hello"])
    keyboard.press("ControlOrMeta+/")
    expect(page.get_by_role("dialog")).to_contain_text("Edit your last message")
    assert_accessible(page)
    keyboard.press("Escape")
    expect(chat.composer).to_be_focused()
    keyboard.press("ControlOrMeta+b")
    expect(page.get_by_role("navigation")).to_be_hidden()


def test_the_chosen_theme_outlives_a_reload(chat):
    page = chat.page
    button(page, "Settings").click()
    expect(page.get_by_text("get_current_time")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("combobox", name="Theme").select_option("dark")
    expect(page.locator("meta[name=theme-color][media=all]")).to_have_attribute("content", "#1e2121")
    chat.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(30, 33, 33)")


def test_on_a_phone_nothing_overflows_and_enter_breaks_the_line(phone, claude_mock):
    page = phone.page
    button(page, "System prompt and options").tap()
    for switch in ("Web search", "Web fetch", "Code execution"):
        page.get_by_role("switch", name=switch).check()
    assert page.evaluate(OVERFLOWING) == []
    assert_accessible(page)
    button(page, "Done").tap()

    claude_mock.queue(f"{'long' * 60}\n\n```\n{'wide ' * 60}\n```")
    phone.composer.fill("unbroken" * 20)
    phone.composer.press("Enter")
    expect(phone.composer).to_have_value("unbroken" * 20 + "\n")
    files = [{"name": f"{'notes ' * size}.txt", "mimeType": "text/plain", "buffer": b"Hi"} for size in (9, 1)]
    page.locator("#file-picker").set_input_files(files)
    button(page, "Send").tap()
    expect(phone.prompts.get_by_role("link")).to_have_count(2)
    phone.wait()
    expect(page.locator("#usage")).to_contain_text("$")
    assert page.locator("#title").bounding_box()["width"] > 360 / 3
    button(page, "Edit").dispatch_event("click")  # From the end of the conversation, as ↑ does.
    expect(page.locator(".turn-editor")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(OVERFLOWING) == []
    assert page.locator("#scroller").evaluate("scroller => scroller.scrollWidth <= scroller.clientWidth")
    assert_accessible(page)

    page.set_viewport_size({"width": 360, "height": 320})  # What a keyboard leaves.
    expect(button(page, "Send")).to_be_in_viewport(ratio=1)

    expect(page.get_by_role("navigation")).to_be_hidden()
    button(page, "Show sidebar").tap()
    expect(button(page, "Hide sidebar")).to_be_focused()
    page.get_by_role("navigation").get_by_role("link", name="New chat").tap()
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(phone.prompts).to_have_count(0)


def test_the_page_can_be_installed(chat):
    devtools = chat.page.context.new_cdp_session(chat.page)
    manifest = devtools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], f"{chat.url}/")
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}  # As every test's context is.


def test_nothing_moves_while_text_flows_nor_ever_for_those_who_ask_for_less_motion(chat, claude_mock):
    page = chat.page
    reply = claude_mock.queue("One two", hold_headers=True, hold_after="One ")
    expect(chat.send("Go").get_by_role("img", name="Waiting")).to_be_visible()
    assert page.evaluate(MOVING)
    page.emulate_media(reduced_motion="reduce")
    assert page.evaluate(MOVING) == []

    page.emulate_media(reduced_motion="no-preference")
    reply.release()
    chat.expect_text("One")
    expect(page.locator("#progress")).to_be_hidden()
    assert page.evaluate(MOVING) == []
    chat.stop()

from playwright.sync_api import expect

from tests.support.chat_page import button, choose_from_row, path_of, rows
from tests.support.pages import set_hidden
from webapp.testing.calls import wait_for
from webapp.testing.chat import ChatPage


def poll_until(page, condition):
    """Spares a test the seconds between the page's polls."""

    def look():
        page.clock.fast_forward(5000)
        return condition() or None

    wait_for(look, lambda: "the page had not caught up")


def test_a_second_tab_follows_live_and_can_stop(chat, claude_mock):
    chat.ask("Shared")
    second = ChatPage(chat.page.context.new_page(), chat.url)
    second.page.clock.install()
    second.open(path_of(chat)).wait()
    second.page.clock.pause_at(second.page.evaluate("Date.now()") / 1000 + 1)  # So that no poll can help.

    claude_mock.queue("Live in both tabs", hold_after="both ")
    chat.send("Again")
    expect(second.prompts).to_have_text(["Shared", "Again"])
    second.page.clock.resume()
    second.expect_text("Live in both")
    second.stop()
    chat.wait("stopped")

    second.composer.fill("Unsent words")
    choose_from_row(chat.page, "Shared", "Delete")
    expect(second.page).to_have_url(f"{chat.url}/")
    expect(rows(second.page)).to_have_count(0)
    expect(second.composer).to_have_value("Unsent words")


def test_another_device_follows_when_shown_and_while_it_is(chat, claude_mock, new_context):
    chat.ask("Shared")
    device = ChatPage(new_context().new_page(), chat.url)
    device.page.clock.install()
    device.open(path_of(chat)).wait()

    set_hidden(device.page, True)
    chat.ask("While hidden")
    set_hidden(device.page, False)
    expect(device.prompts).to_have_count(2)
    expect(rows(device.page)).to_have_count(1)

    claude_mock.queue("Seen from afar", hold_after="from ")
    chat.send("While shown")
    chat.expect_text("Seen from")
    poll_until(device.page, lambda: device.prompts.count() == 3)
    device.expect_text("Seen from")


def test_a_tab_holds_one_stream_however_many_replies_run(chat, claude_mock):
    chat.page.clock.install()
    chat.reload()
    for number in range(8):  # More than the six connections that a browser has.
        claude_mock.queue(f"Reply {number} goes on", hold_after="goes ")
        chat.send(f"Prompt {number}")
        chat.expect_text(f"Reply {number}")
        chat.page.keyboard.press("ControlOrMeta+Shift+o")
    expect(chat.page.get_by_role("img", name="Replying")).to_have_count(8)
    expect(button(chat.page, "Stop")).to_be_hidden()
    claude_mock.release()
    poll_until(chat.page, lambda: chat.page.get_by_role("img", name="Replying").count() == 0)


def test_a_queued_message_leaves_from_a_hidden_tab(chat, claude_mock):
    chat.page.clock.install()
    chat.reload()
    first = claude_mock.queue("First answer.", hold_after="First ")
    chat.send("One")
    chat.expect_text("First")
    chat.composer.fill("Two")
    chat.composer.press("Enter")
    set_hidden(chat.page, True)
    first.release()
    poll_until(chat.page, lambda: chat.prompts.count() == 2)
    claude_mock.wait_for_requests(2)
    set_hidden(chat.page, False)
    chat.wait()
    expect(chat.replies.first.get_by_test_id("reply-text")).to_have_text("First answer.")

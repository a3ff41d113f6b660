from playwright.sync_api import expect

from tests.support.chat_page import button, history, path_of, rows


def test_text_grows_before_the_reply_ends_and_the_ending_is_shown(chat, claude_mock):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 4000, "cache_creation_input_tokens": 500}
    reply = claude_mock.queue("One two three.", hold_after=["One ", "two "], usage=usage | {"output_tokens": 7})
    chat.send("Count")
    chat.expect_text("One")
    assert "two" not in chat.text()
    reply.release()
    chat.expect_text("One two")
    expect(chat.reply).to_have_attribute("data-status", "streaming")
    expect(button(chat.page, "Send")).to_be_hidden()

    reply.release()
    chat.wait()
    assert chat.text() == "One two three."
    expect(chat.reply.get_by_test_id("stop-reason")).to_contain_text("end_turn")
    expect(chat.reply.get_by_test_id("input-tokens")).to_have_text("4510")
    expect(chat.reply.get_by_test_id("output-tokens")).to_have_text("7")
    expect(button(chat.page, "Stop")).to_be_hidden()
    expect(rows(chat.page)).to_have_text(["Count"])
    expect(chat.page).to_have_title("Count · Rillet")


def test_odd_characters_reach_the_screen_as_they_were_sent(chat, claude_mock):
    text = "雨🌧é a\u2028b\x85c"
    claude_mock.queue(text, read_size=1)
    chat.page.evaluate(r"document.execCommand('insertText', false, 'Half of \ud83d')")
    chat.composer.press("Enter")
    chat.wait()
    assert chat.text() == text
    assert history(claude_mock.requests()[0]) == ["Half of \ufffd"]


def test_a_second_turn_carries_the_history(chat, claude_mock):
    claude_mock.queue("Noted.")
    chat.ask("Use List<String> and <your name here>")
    chat.ask("What did I say?")
    expect(chat.prompts).to_have_text(["Use List<String> and <your name here>", "What did I say?"])
    assert history(claude_mock.requests()[1]) == [
        "Use List<String> and <your name here>",
        "Noted.",
        "What did I say?",
    ]


def test_stop_keeps_the_text_and_hangs_up(chat, claude_mock):
    reply = claude_mock.queue("Half of it and more", hold_after="Half of it ")
    chat.send("Go")
    chat.expect_text("Half of it")
    chat.stop()
    chat.wait("stopped")
    assert reply.wait("ended").hung_up
    assert chat.text().strip() == "Half of it"
    expect(chat.composer).to_be_focused()


def test_an_error_shows_in_place_and_retry_asks_again(chat, claude_mock):
    claude_mock.queue("So far so good", error_after="So far ")
    chat.send("Go")
    chat.wait("failed")
    assert chat.text().strip() == "So far"
    expect(chat.reply).to_contain_text("overloaded", ignore_case=True)
    expect(button(chat.reply, "Retry")).to_have_count(1)

    claude_mock.queue("All of it.")
    chat.retry()
    chat.wait()
    assert chat.text() == "All of it."
    expect(chat.prompts).to_have_count(1)


def test_the_length_limit_offers_continue(chat, claude_mock):
    claude_mock.queue("It began", stop_reason="max_tokens")
    claude_mock.queue("and ended.")
    chat.ask("A story")
    button(chat.reply, "Continue").click()
    chat.expect_text("and ended.")
    assert history(claude_mock.requests()[1])[:2] == ["A story", "It began"]
    expect(button(chat.page, "Continue")).to_be_hidden()


def test_a_reload_in_mid_reply_shows_it_all_and_carries_on(chat, claude_mock):
    reply = claude_mock.queue("Before and after.", hold_after="Before ")
    chat.send("Go")
    chat.expect_text("Before")
    chat.reload()
    chat.expect_text("Before")
    expect(button(chat.page, "Stop")).to_be_visible()
    reply.release()
    chat.wait()
    assert chat.text() == "Before and after."
    assert len(claude_mock.requests()) == 1


def test_a_reply_goes_on_while_another_conversation_is_open(chat, claude_mock):
    page = chat.page
    reply = claude_mock.queue("First second third", hold_after=["First ", "second "])
    chat.send("Slow one")
    slow = path_of(chat)
    page.get_by_role("link", name="New chat").click()
    expect(page.get_by_role("img", name="Replying")).to_have_count(1)
    reply.release()
    claude_mock.queue("Unrelated.")
    chat.ask("Other one")
    other = path_of(chat)
    assert chat.text() == "Unrelated."

    page.go_back()
    assert path_of(chat) == slow
    chat.expect_text("First second")
    chat.stop()
    chat.wait("stopped")
    expect(page.get_by_role("img", name="Replying")).to_have_count(0)
    page.go_forward()
    assert path_of(chat) == other
    expect(chat.prompts).to_have_text(["Other one"])


def test_a_selection_outlives_later_deltas_and_the_end(chat, claude_mock):
    reply = claude_mock.queue("Keep these words and more.", hold_after="words ")
    chat.send("Go")
    chat.expect_text("words")
    chat.reply.get_by_test_id("reply-text").dblclick(position={"x": 8, "y": 12})
    reply.release()
    chat.wait()
    expect(chat.page.locator("#usage")).to_contain_text("$")  # The conversation has been read again.
    assert chat.page.evaluate("getSelection().toString()").strip() == "Keep"


def test_the_page_answers_and_stays_put_while_a_huge_code_block_streams(chat, claude_mock):
    page = chat.page
    lines = [f"value_{number} = {number}\n" for number in range(2000)]
    reply = claude_mock.queue(["```python\n", *lines], hold_after=[lines[999], lines[1999]])
    chat.send("Go")
    chat.expect_text("value_999")
    scroller = page.get_by_role("region", name="Conversation")
    scroller.hover()
    page.mouse.wheel(0, -40)
    expect(button(page, "Go to the end")).to_be_visible()

    reply.release()
    page.keyboard.type("typed meanwhile")
    chat.expect_text("value_1999")
    expect(chat.composer).to_have_value("typed meanwhile")
    assert scroller.evaluate("view => view.scrollTop < view.scrollHeight / 2")
    button(page, "Go to the end").click()
    expect(chat.reply.locator("footer")).to_be_in_viewport()
    chat.stop()
    chat.wait("stopped")

from playwright.sync_api import expect

from tests.support.chat_page import button, converse, history, path_of, rows


def confirm_ime_candidate(page):
    """As Chromium reports it, then as Safari does: after the composition, with only a keyCode to tell."""
    page.locator(":focus").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    key = {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    if page.locator("input:focus").count():
        key["text"] = "\r"  # Which submits the field's form.
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", key)


def test_only_a_plain_enter_sends(chat, claude_mock):
    chat.composer.fill(" \n")
    chat.composer.press("Enter")
    chat.composer.fill("one")
    height = chat.composer.bounding_box()["height"]
    for _ in range(4):
        chat.composer.press("Shift+Enter")
    chat.page.keyboard.type("two")
    assert chat.composer.bounding_box()["height"] > height
    confirm_ime_candidate(chat.page)
    expect(chat.composer).to_have_value("one\n\n\n\ntwo")

    chat.composer.press("Enter")
    chat.wait()
    assert [history(request) for request in claude_mock.requests()] == [["one\n\n\n\ntwo"]]
    expect(chat.composer).to_be_empty()

    chat.composer.press("ArrowUp")
    editor = chat.page.get_by_role("textbox", name="Edit your turn")
    confirm_ime_candidate(chat.page)
    expect(editor).to_be_focused()

    button(chat.page, "New project").click()
    chat.page.get_by_role("textbox", name="Name").fill("小溪")
    chat.page.evaluate("addEventListener('submit', () => window.submitted = true)")
    confirm_ime_candidate(chat.page)
    assert not chat.page.evaluate("window.submitted")


def test_a_double_click_sends_once_and_does_not_stop(chat, claude_mock):
    chat.ask("First")  # From here on, Stop appears under the pointer.
    reply = claude_mock.queue("Just once.", hold_after="Just ")
    chat.composer.fill("Hello")
    button(chat.page, "Send").dblclick(delay=40)
    chat.expect_text("Just")
    reply.release()
    chat.wait()
    expect(chat.prompts).to_have_count(2)
    assert len(claude_mock.requests()) == 2


def test_a_refused_send_keeps_the_draft(chat):
    refusal = {"type": "error", "error": {"type": "request_too_large", "message": "It is too long."}}
    chat.page.route("**/api/replies", lambda route: route.fulfill(status=413, json=refusal), times=1)
    chat.composer.fill("Precious words")
    chat.composer.press("Enter")
    expect(chat.page.get_by_role("alert")).to_have_text("Not sent. It is too long.")
    expect(chat.composer).to_have_value("Precious words")
    expect(chat.prompts).to_have_count(0)

    chat.composer.press("Enter")
    chat.wait()
    expect(chat.page.get_by_role("alert")).to_be_hidden()


def test_a_draft_sent_again_after_a_lost_answer_is_one_turn(chat, claude_mock):
    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=500, json={"error": {"type": "api_error", "message": "Lost."}})

    chat.page.route("**/api/replies", lose_the_answer, times=1)
    chat.composer.fill("Once only")
    chat.composer.press("Enter")
    expect(chat.page.get_by_role("alert")).to_contain_text("Not sent")
    chat.reload()
    expect(chat.composer).to_have_value("Once only")
    chat.composer.press("Enter")
    chat.wait()
    assert len(claude_mock.requests()) == 1
    expect(rows(chat.page)).to_have_text(["Once only"])


def test_each_conversation_keeps_its_own_draft(chat, rillet):
    chat.composer.fill("For a new chat")
    chat.open(converse(rillet, "Earlier"))
    expect(chat.composer).to_be_empty()
    chat.composer.fill("For the earlier one")
    chat.reload()
    expect(chat.composer).to_have_value("For the earlier one")
    chat.page.get_by_role("link", name="New chat").click()
    expect(chat.composer).to_have_value("For a new chat")


def test_a_message_typed_during_a_reply_is_queued(chat, claude_mock):
    first = claude_mock.queue("First answer.", hold_after="First ")
    claude_mock.queue("Second answer.", hold_after="Second ")
    chat.send("One")
    path_of(chat)
    chat.composer.fill("Two")
    chat.composer.press("Enter")
    chat.reload()
    expect(chat.page.locator("#queued")).to_contain_text("Two")
    chat.expect_text("First")
    first.release()
    chat.expect_text("Second")
    assert history(claude_mock.requests()[1]) == ["One", "First answer.", "Two"]

    chat.composer.fill("Three")
    button(chat.page, "Queue").click()
    chat.page.keyboard.press("Escape")
    chat.wait("stopped")
    expect(chat.composer).to_have_value("Three")
    expect(chat.prompts).to_have_count(2)


def test_a_pasted_book_shows_folded(chat, claude_mock):
    text = ("A sentence of a long document. " * 260 + "\n") * 20 + "The last line."
    chat.ask(text)
    assert history(claude_mock.requests()[0]) == [text]
    assert chat.prompts.bounding_box()["height"] < 400
    chat.prompts.get_by_role("button", name="Show all").click()
    assert chat.prompts.locator(".prompt-text").inner_text() == text


def test_the_box_takes_no_text_until_enter_would_send_it(chat):
    held = []
    chat.page.route("**/chat/main.js", lambda route: held.append(route))
    with chat.page.expect_request("**/chat/main.js"):
        chat.page.reload(wait_until="commit")
    expect(chat.composer).not_to_be_editable()
    chat.page.unroute("**/chat/main.js")  # Lets the held request go.
    chat.ask("Hello")
    expect(chat.prompts).to_have_count(1)

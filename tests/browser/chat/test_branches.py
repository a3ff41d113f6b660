from playwright.sync_api import expect

from tests.support.chat_page import button, history


def test_editing_a_turn_starts_a_branch_and_the_choice_is_remembered(chat, claude_mock):
    page = chat.page
    chat.ask("Tea?")
    chat.ask("With milk?")
    button(page, "Edit").first.click()
    page.get_by_role("textbox", name="Edit your turn").fill("Coffee?")
    page.keyboard.press("Enter")
    expect(chat.prompts).to_have_text(["Coffee?"])
    expect(page.get_by_role("group", name="Versions")).to_have_text("2/2")
    assert history(claude_mock.requests()[-1]) == ["Coffee?"]

    button(page, "Previous version").click()
    expect(chat.prompts).to_have_text(["Tea?", "With milk?"])
    expect(button(page, "Previous version")).to_be_focused()
    chat.reload()
    expect(chat.prompts).to_have_text(["Tea?", "With milk?"])
    expect(page.get_by_role("group", name="Versions")).to_have_text("1/2")


def test_a_refused_edit_stays_in_its_editor(chat):
    chat.ask("Tea?")
    refusal = {"error": {"type": "invalid_request_error", "message": "Not today."}}
    chat.page.route("**/api/replies", lambda route: route.fulfill(status=400, json=refusal))
    chat.composer.press("ArrowUp")
    editor = chat.page.get_by_role("textbox", name="Edit your turn")
    editor.fill("Coffee?")
    editor.press("Enter")
    expect(chat.page.get_by_role("alert")).to_have_text("Not sent. Not today.")
    expect(editor).to_have_value("Coffee?")

    chat.page.get_by_role("link", name="New chat").click()
    chat.page.go_back()
    chat.reload()
    expect(chat.prompts).to_have_text(["Tea?"])
    chat.composer.press("ArrowUp")
    expect(editor).to_have_value("Coffee?")
    editor.press("Escape")
    expect(chat.prompts).to_have_text(["Tea?"])
    expect(chat.replies).to_have_count(1)
    expect(chat.composer).to_be_focused()


def test_a_reply_can_be_retried_with_another_model_and_copied(chat, claude_mock):
    page = chat.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    claude_mock.queue("The **first** try.")
    claude_mock.queue("The second try.")
    chat.ask("Go")
    button(chat.reply, "Ask another model").click()
    page.get_by_role("menuitem", name="Claude Opus 5.6").click()
    expect(page.get_by_role("group", name="Versions")).to_have_text("2/2")
    assert chat.text() == "The second try."
    assert claude_mock.requests()[1].body["model"] == "claude-opus-5-6"
    expect(chat.reply.locator("footer")).to_contain_text("Opus 5.6")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("claude-opus-5-6")

    button(page, "Previous version").click()
    chat.expect_text("first")
    expect(chat.reply.locator("footer")).to_contain_text("Sonnet 5.6")
    button(chat.reply, "Copy as Markdown").click()
    assert page.evaluate("navigator.clipboard.readText()") == "The **first** try."
    page.keyboard.type("And now?")
    expect(chat.composer).to_have_value("And now?")

from playwright.sync_api import expect

from tests.support.api import Api
from tests.support.axe import assert_accessible
from tests.support.chat_page import button, history, path_of
from webapp.testing.chat import ChatPage


def open_options(page):
    button(page, "System prompt and options").click()
    return page.get_by_role("dialog")


def test_options_reach_the_request_and_follow_the_model(chat, claude_mock):
    page = chat.page
    options = open_options(page)
    options.get_by_role("textbox", name="System prompt").fill("Answer in verse.")
    options.get_by_label("Effort").select_option("high")
    options.get_by_label("Output limit").fill("100000")
    options.get_by_role("switch", name="Web search").check()
    page.keyboard.press("Escape")
    chat.reload()
    chat.ask("Hello")
    body = claude_mock.requests()[0].body
    assert "Answer in verse." in str(body["system"])
    assert (body["output_config"], body["max_tokens"]) == ({"effort": "high"}, 100_000)
    assert [tool["name"] for tool in body["tools"]] == ["web_search"]

    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_role("combobox", name="Model").select_option(label="Claude Haiku 4.5")
    chat.reload()
    options = open_options(page)
    expect(options.get_by_label("Output limit")).to_have_value("64000")
    expect(options.get_by_label("Effort")).to_have_value("high")
    button(options, "Done").click()

    page.get_by_role("link", name="New chat").click()
    chat.ask("A fresh start")
    body = claude_mock.requests()[1].body
    assert body["model"] == "claude-haiku-4-5"
    assert "system" not in body


def test_a_full_conversation_shows_its_cost_and_goes_on_from_a_summary(chat, claude_mock):
    page = chat.page
    usage = {"input_tokens": 0, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 900_000}
    claude_mock.queue("Long.", usage=usage | {"output_tokens": 1000})
    chat.ask("Much text")
    full = path_of(chat)
    expect(page.locator("#usage")).to_contain_text("90% of context")
    page.locator("#usage").click()
    expect(page.get_by_role("dialog").get_by_role("definition")).to_have_text(
        ["$0.00", "$0.09", "$0.00", "$0.01", "$0.00", "$0.10"]
    )
    page.keyboard.press("Escape")

    claude_mock.queue("We spoke of rivers.")
    expect(page.locator("#context-notice")).to_contain_text("nearly full")
    button(page, "Go on from a summary").click()
    expect(chat.prompts).to_have_count(0)
    chat.composer.press("Enter")
    chat.wait()
    assert path_of(chat) != full
    [opening] = history(claude_mock.requests()[-1])
    assert "We spoke of rivers." in opening


def test_the_demo_works_at_once_and_a_key_ends_it(start_rillet, claude_mock, page):
    rillet = start_rillet(env={"ANTHROPIC_API_KEY": None, "ANTHROPIC_BASE_URL": None})
    chat = ChatPage(page, rillet.url).open()
    notice = page.get_by_text("Replies are scripted, not written by Claude")
    expect(notice).to_be_visible()
    assert_accessible(page)
    button(page, "Use a tool").click()
    button(chat.reply, "Allow once").click()
    chat.wait()
    expect(chat.reply).to_contain_text("simulated")
    chat.reload()
    chat.reply.get_by_role("button", name="simulated").click()
    expect(chat.reply.get_by_text("nothing was spent")).to_be_visible()
    page.keyboard.press("Escape")

    claude_mock.configure(keys=["right-key"])
    button(page, "Add your API key").click()
    page.get_by_label("API key").fill("wrong-key")
    page.get_by_text("Use a gateway or a local model").click()
    page.get_by_label("Base URL").fill(claude_mock.url)
    page.get_by_role("switch", name="Bearer token").check()
    button(page, "Check and save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("key")
    assert_accessible(page)
    page.get_by_label("API key").fill("right-key")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(notice).to_be_hidden()
    expect(chat.composer).to_be_focused()

    real = {"id": "msg_01", "model": "claude-haiku-4-5", "content": [], "usage": {"input_tokens": 500_000}}
    claude_mock.queue(events=[{"type": "message_start", "message": real}, {"type": "message_stop"}])
    chat.ask("For real")
    expect(button(chat.reply, "$0.50")).to_be_visible()
    expect(page.locator("#usage")).to_contain_text("$0.50")
    assert Api(chat).call("GET", f"/api/conversations/{page.url.rpartition('/')[2]}")["cost"] == 0.5
    assert claude_mock.requests()[0].headers["authorization"] == "Bearer right-key"

"""The verbs of the `chat` fixture that the guide's example does not use, and the mock as a page sees it."""

import requests
from playwright.sync_api import expect

from tests.support.mock_requests import HEADERS, body


def test_ask_retry_and_reload(chat, claude_mock):
    claude_mock.queue(status=403)
    expect(chat.ask("Hi")).to_have_attribute("data-status", "failed")
    claude_mock.queue("Second try")
    chat.retry()
    chat.wait()
    claude_mock.queue("Third try")
    chat.retry()
    chat.wait()
    assert (chat.text(), chat.replies.count()) == ("Third try", 1)
    chat.reload()
    claude_mock.queue("Straight after a reload", pace=0.01)
    chat.ask("More")
    assert chat.text() == "Straight after a reload"
    expect(chat.prompts).to_have_count(2)


def test_clearing_a_server_stops_its_replies_and_deletes_its_conversations(chat, rillet, claude_mock):
    reply = claude_mock.queue("Never ends", stall_after="Never")
    chat.send("Hi")
    chat.expect_text("Never")
    rillet.clear()
    assert reply.wait().hung_up
    assert requests.get(f"{rillet.url}/api/conversations").json()["conversations"] == []


def test_a_page_on_another_loopback_origin_can_script_and_call_the_mock(page, claude_mock):
    page.goto(claude_mock.url.replace("127.0.0.1", "localhost") + "/healthz")
    script = """async ([mock, headers, request]) => {
      const post = (path, body) => fetch(mock + path, { method: "POST", headers, body: JSON.stringify(body) });
      await post("/control/queue", { text: "From the page" });
      const response = await post("/v1/messages", request);
      return [response.headers.get("request-id"), (await response.json()).content[0].text];
    }"""
    request_id, text = page.evaluate(script, [claude_mock.url, HEADERS, body()])
    assert (request_id[:4], text) == ("req_", "From the page")

import base64
import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.recordings import RECORDINGS, needs_recordings
from tests.support.tools import call, results_sent

TOKYO = call("get_current_time", timezone="Asia/Tokyo")


def cited(text, url, passage):
    citation = {"type": "web_search_result_location", "url": url, "title": f"On {url}", "cited_text": passage}
    return {"type": "text", "text": text, "citations": [citation]}


def server_call(name, result, **arguments):
    return [
        {"type": "server_tool_use", "id": f"srvtoolu_{name}", "name": name, "input": arguments},
        {"type": f"{name}_tool_result", "tool_use_id": f"srvtoolu_{name}", "content": result},
    ]


@pytest.fixture
def chat_with_tools(chat, api, claude_mock):
    claude_mock.queue("Ready.")
    stream = api.ask(settings={"tools": True})
    stream.finish()
    yield chat.open(f"/c/{stream.conversation_id}")
    api.send("DELETE", "/api/tools/get_current_time/approval")[0].close()


def test_thinking_streams_into_a_panel_that_then_folds_under_its_duration(chat, claude_mock):
    queued = claude_mock.queue("Four.", thinking="Two and **two** make four.", hold_after="make", pace=0.03)
    reply = chat.send("Add")
    expect(reply.locator("summary")).to_have_text("Thinking…")
    expect(reply.locator(".thinking strong")).to_be_visible()
    expect(reply.get_by_test_id("reply-text")).to_have_count(0)
    queued.release()
    chat.wait()
    expect(reply.locator(".thinking strong")).to_be_hidden()
    expect(reply.locator("summary")).to_have_text(re.compile(r"Thought for [\d.]+ s"))
    title = reply.locator("summary").inner_text()
    chat.reload()
    chat.reply.get_by_text(title).click()
    expect(chat.reply.get_by_text("make four.")).to_be_visible()
    assert chat.text() == "Four."


def test_cited_blocks_are_one_text_with_numbered_links_to_their_passages(chat, claude_mock):
    pages = [{"type": "web_search_result", "url": "https://a.example/", "title": "Page A"}]
    blocks = [
        *server_call("web_search", pages, query="rivers"),
        {"type": "text", "text": "| River | Length |\n|---|---|\n| **Ni"},
        cited("le** | 6,650 km", "https://a.example/", "It is 6,650 km long."),
        {"type": "text", "text": " |\n| Amazon | "},
        cited("6,400 km", "javascript:alert(1)", "<b>About</b> 6,400 km."),
        {"type": "text", "text": " |\n\n"},
        cited("Both are long.", "https://a.example/", "Rivers are long."),
        {"type": "text", "text": "\n\n"},
        cited("So it says.", "https://a.example/", "Rivers are long."),
    ]
    claude_mock.queue(blocks=blocks)
    reply = chat.ask("Rivers?")
    text = reply.get_by_test_id("reply-text")
    expect(text.get_by_role("cell")).to_have_text(["Nile", "6,650 km", "Amazon", "6,400 km"])
    assert text.locator(".citation").evaluate_all("all => all.map((each) => each.dataset.number)") == list("1211")
    expect(text.locator("p")).to_have_text(["Both are long.", "So it says."])
    expect(text.get_by_role("link")).to_have_count(3)
    expect(text.get_by_role("link").first).to_have_attribute("href", "https://a.example/")

    text.get_by_role("link", name="Source 1").first.hover()
    expect(reply.locator(".passage blockquote")).to_have_text(["It is 6,650 km long."])
    text.get_by_role("button", name="Source 2").click()
    expect(reply.locator(".passage blockquote")).to_have_text(["<b>About</b> 6,400 km."])
    chat.page.keyboard.press("Escape")
    expect(reply.locator(".passage")).to_have_count(0)

    reply.get_by_text("2 sources").click()
    expect(reply.locator(".sources blockquote")).to_have_count(3)
    reply.get_by_text("1 result").click()
    expect(reply.get_by_role("link", name="Page A")).to_be_visible()
    assert_accessible(chat.page)


def test_server_tools_and_unknown_blocks_are_cards(chat, claude_mock):
    run = {
        "type": "bash_code_execution_result",
        "stdout": "out",
        "stderr": "<oops>",
        "return_code": 2,
        "content": [],
    }
    blocks = [
        *server_call("bash_code_execution", run, command="make"),
        *server_call("web_fetch", {"type": "web_fetch_tool_error", "error_code": "url_not_allowed"}, url="a.example"),
        {"type": "redacted_thinking", "data": "opaque"},
        {"type": "hologram", "depth": 3},
    ]
    claude_mock.queue(blocks=blocks)
    cards = chat.ask("Go").locator("details")
    heads = [
        "Command make Exit code 2",
        "Web page a.example Failed: url not allowed",
        "Hidden thinking",
        "Block: hologram",
    ]
    expect(cards.locator("summary")).to_have_text(heads)
    expect(cards.last.locator("pre")).to_be_hidden()
    for card in cards.all():
        card.locator("summary").click()
    expect(cards.first.locator("pre")).to_have_text(["make", "out", "<oops>"])
    expect(cards.last.locator("pre")).to_contain_text('"depth": 3')
    assert_accessible(chat.page)


def test_an_image_result_is_shown(chat, claude_mock):
    Image.new("RGB", (40, 30)).save(png := io.BytesIO(), "PNG")
    source = {"type": "base64", "media_type": "image/png", "data": base64.b64encode(png.getvalue()).decode()}
    use = {"type": "mcp_tool_use", "id": "mcptoolu_1", "name": "draw", "server_name": "art", "input": {}}
    result = {
        "type": "mcp_tool_result",
        "tool_use_id": "mcptoolu_1",
        "content": [{"type": "image", "source": source}],
    }
    claude_mock.queue(blocks=[use, result])
    image = chat.ask("Draw").get_by_role("img", name="Image from the tool")
    expect(image).to_have_js_property("naturalWidth", 40)


def test_a_tool_shows_its_input_only_when_whole_and_waits_for_approval(chat_with_tools, claude_mock):
    chat = chat_with_tools
    expect(chat.replies).to_have_count(1)
    queued = claude_mock.queue(blocks=[TOKYO], stop_reason="tool_use", delta_size=4, hold_after=7)
    card = chat.send("Time?").locator("details")
    expect(card).to_contain_text(re.compile(r"\d+ characters\s+Input is arriving"))
    expect(card).not_to_contain_text("timezone")
    queued.release()
    expect(card.locator("pre")).to_contain_text('"timezone": "Asia/Tokyo"')

    expect(card).to_contain_text("Needs approval")
    chat.open()
    row = chat.page.get_by_role("link", name="Needs approval")
    expect(row).to_be_visible()
    assert_accessible(chat.page)
    row.click()
    expect(card.get_by_role("button")).to_have_text(["Allow once", "Always allow", "Deny"])
    expect(row).to_be_hidden()
    assert_accessible(chat.page)
    claude_mock.queue("It is late.")
    card.get_by_role("button", name="Allow once").click()
    chat.wait()
    expect(card.locator("pre").last).to_be_hidden()
    chat.page.keyboard.press("Enter")  # Focus went to the card's head.
    expect(card.get_by_role("group", name="Result")).to_contain_text("JST")
    expect(card.get_by_role("button")).to_have_count(0)


def test_each_of_several_calls_is_decided_on_its_own(chat_with_tools, claude_mock, api):
    chat = chat_with_tools
    expect(chat.replies).to_have_count(1)
    claude_mock.queue(blocks=[TOKYO] * 3, stop_reason="tool_use")
    claude_mock.queue("Done.")
    cards = chat.send("Time?").locator("details")
    cards.nth(0).get_by_role("button", name="Deny").click()
    expect(cards.nth(0)).to_contain_text("Denied")
    cards.nth(1).get_by_role("button", name="Deny").dispatch_event("click", {"detail": 2})  # Of a double click.
    cards.nth(1).get_by_role("button", name="Always allow").click()
    chat.wait()
    assert [bool(result.get("is_error")) for result in results_sent(claude_mock)] == [True, False, False]
    chat.reload()
    expect(cards.locator(".card-note")).to_have_text(["Denied", "Done", "Done"])

    chat.page.get_by_role("button", name="Settings").click()
    chat.page.get_by_role("button", name="Ask each time").click()
    expect(chat.page.get_by_text("Asks first")).to_be_visible()
    assert not any(tool["always_allowed"] for tool in api.call("GET", "/api/tools")["tools"])


def test_input_is_shown_as_the_tool_would_get_it(chat, claude_mock):
    claude_mock.queue(blocks=[call("delete", id=2**63 + 1, path="a\u202etxt.exe")], stop_reason="tool_use")
    expect(chat.ask("Go").locator("pre")).to_have_text(r'{ "id": 9223372036854775809, "path": "a\u202etxt.exe" }')


def test_input_that_was_cut_off_is_never_shown(chat, claude_mock):
    claude_mock.queue(blocks=[TOKYO], delta_size=4, end_after=7)
    reply = chat.ask("Time?")
    for _ in range(2):
        expect(reply.locator("summary")).to_have_text("get_current_time Cut off, not run")
        expect(reply).not_to_contain_text("timezone")
        chat.reload()


def test_abridged_and_overlapping_blocks_still_give_their_text(chat, claude_mock):
    def delta(index, kind, text):
        return {"type": "content_block_delta", "index": index, "delta": {"type": f"{kind}_delta", kind: text}}

    start = {"type": "message_start", "message": {"content": []}}
    deltas = [
        delta(0, "thinking", "Hm"),
        delta(1, "text", "One "),
        delta(0, "thinking", "m."),
        {"type": "content_block_stop", "index": 0},
        delta(0, "thinking", ""),
        delta(1, "text", "two"),
    ]
    claude_mock.queue(events=[start, *deltas, {"type": "novelty"}, {"type": "message_stop"}])
    reply = chat.ask("Go")
    expect(reply.get_by_test_id("reply-text")).to_have_text(["One two"])
    expect(reply.locator(".thinking-text")).to_have_text("Hmm.")


def test_a_withdrawn_block_leaves_the_screen_and_its_neighbours_stay(chat, claude_mock):
    def block(index, content, **stop):
        return [
            {"type": "content_block_start", "index": index, "content_block": content},
            {"type": "content_block_stop", "index": index, **stop},
        ]

    events = [
        {"type": "message_start", "message": {"content": []}},
        *block(0, {"type": "text", "text": "A false start"}, incomplete=True),
        *block(0, cited("**Kept** ", "https://a.example/", "So.")),
        *block(1, cited("taken back\n\n# Wholly", "https://b.example/", "No."), incomplete=True),
        *block(1, {"type": "text", "text": "and ended."}),
        {"type": "message_stop"},
    ]
    claude_mock.queue(events=events)
    reply = chat.ask("Go")
    expect(reply.get_by_test_id("reply-text")).to_have_text(["Kept and ended."])
    expect(reply.locator(".citation")).to_have_count(1)
    expect(reply.locator("summary")).to_have_text("1 source")


LIVE_AND_STORED = """async () => {
  const main = document.querySelector("script[type=module]").src;
  const { ReplyView } = await import(new URL("../reply/view.js", main));
  const { ReplyStream } = await import(new URL("../stream/index.js", main));
  const [live, stored] = [new ReplyView(), new ReplyView()];
  const ended = new Promise((resolve) => live.element.addEventListener("reply-ended", resolve));
  const { reply_id } = await ReplyStream.ask({ text: "Go", standalone: true }, live).started;
  await ended;
  const reply = await (await fetch(`/api/replies/${reply_id}`)).json();
  stored.replace(reply);
  const shown = ({ element }) => [element.textContent, element.querySelectorAll(".citation").length];
  const cards = live.element.querySelectorAll(".card:not(.sources)").length;
  return { reply, live: shown(live), stored: shown(stored), markdown: live.markdown(), cards };
}"""


@needs_recordings
def test_every_recording_shows_each_block_and_is_the_same_live_and_stored(chat, claude_mock):
    for recording in RECORDINGS:
        claude_mock.queue(sse=recording, strict=False)
        seen = chat.page.evaluate(LIVE_AND_STORED)
        assert seen["live"] == seen["stored"], recording.name
        blocks = [block for message in seen["reply"]["messages"] for block in message["content"]]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        assert re.sub(r"\s", "", seen["markdown"]) == re.sub(r"\s", "", text), recording.name
        cards = {
            block.get("tool_use_id") or block.get("id") or id(block) for block in blocks if block["type"] != "text"
        }
        assert seen["cards"] == len(cards), recording.name

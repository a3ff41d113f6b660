import pytest
from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from webapp.protocol.events import events_of
from webapp.protocol.sse import encode

MESSAGE = {
    "role": "assistant",
    "content": [{"type": "text", "text": "Rain (雨) **falls**."}],
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 10, "cache_read_input_tokens": 4000, "output_tokens": 7},
}
RECORDING = b"".join(map(encode, events_of(MESSAGE)))


@pytest.fixture
def lab(page, rillet):
    page.goto(f"{rillet.url}/lab")
    return page.get_by_role("main")


def press(lab, name):
    lab.get_by_role("button", name=name, exact=True).click()


def go_to(lab, bench):
    lab.page.get_by_role("link", name=bench).click()


def drop(lab, content):
    script = """(bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "saved.sse"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    lab.page.evaluate(script, list(content))


def test_without_a_key_the_streamed_reply_can_be_read_while_the_whole_one_is_awaited(start_rillet, page):
    page.goto(start_rillet("--demo").url + "/lab")
    streamed, whole = (page.get_by_role("region", name=f"{side} lane") for side in ("Left", "Right"))
    page.get_by_role("textbox", name="Prompt").fill("/hang")
    press(page, "Start the race")
    expect(streamed.get_by_test_id("reply-text")).to_contain_text("A rillet begins")
    expect(whole.get_by_role("img", name="Waiting")).to_be_visible()
    expect(page.get_by_role("combobox")).to_have_count(0)
    press(page, "Stop")
    expect(page.get_by_test_id("stop-reason")).to_have_text(["Stopped", "Stopped"])
    assert_accessible(page)


def test_with_a_key_it_races_streamed_against_whole_and_two_models(lab, claude_mock, api):
    lab.get_by_role("combobox", name="Race").select_option("real")
    claude_mock.queue("The same words.", times=2)
    press(lab, "Start the race")
    expect(lab.get_by_text("had something to read")).to_be_visible()
    expect(lab.get_by_test_id("reply-text")).to_have_text(["The same words."] * 2)
    assert {bool(request.body.get("stream")) for request in claude_mock.requests()} == {True, False}

    lab.get_by_role("combobox", name="Race").select_option("models")
    models = {lab.get_by_label(f"{side} model").input_value() for side in ("Left", "Right")}
    press(lab, "Start the race")
    assert len(models) == 2
    assert {request.body["model"] for request in claude_mock.wait_for_requests(4)[2:]} == models
    assert api.call("GET", "/api/conversations")["conversations"] == []


def test_bytes_to_pixels_shows_what_waits_between_reads(lab):
    lab.page.keyboard.press("2")
    expect(lab.get_by_role("button", name="Play")).to_be_focused()
    lab.get_by_role("slider", name="Read size").fill("0")
    press(lab, "Split character")
    expect(lab.locator(".split-character")).to_contain_text("1 of the 3 bytes of “小”")
    expect(lab.locator(".reads li").first).to_contain_text("E5")
    expect(lab.locator(".split-event pre")).to_contain_text('"text":"A rillet (')
    expect(lab.get_by_test_id("reply-text")).to_have_count(0)
    lab.page.keyboard.press("ArrowRight")
    expect(lab.locator(".split-character")).to_contain_text("2 of the 3 bytes")

    press(lab, "Tool input")
    expect(lab.locator(".tool-input pre")).to_have_text('{"comm')
    expect(lab.locator(".parsed li").first).to_contain_text("input_json_delta")
    expect(lab.locator("summary")).to_contain_text("Input is arriving")
    assert_accessible(lab.page)

    lab.get_by_role("slider", name="Speed").fill("3")
    press(lab, "Play")
    expect(lab.get_by_test_id("stop-reason")).to_contain_text("end_turn")
    expect(lab.get_by_test_id("reply-text").first).to_have_text(
        "A rillet (小川) runs after rain 🌧️. Let me work out how much."
    )
    expect(lab.locator(".holding")).to_have_count(0)


def test_a_recording_plays_however_it_was_saved(lab, api, claude_mock):
    claude_mock.queue(sse=RECORDING)
    connection, response = api.send("POST", "/api/replies", {"text": "Hi"})
    savings = [
        RECORDING,
        b"\xef\xbb\xbf" + RECORDING.replace(b"\n", b"\r\n"),
        RECORDING.strip(),
        b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n" + RECORDING,
        response.read(),
    ]
    connection.close()
    go_to(lab, "Bytes to pixels")
    lab.get_by_role("slider", name="Speed").fill("3")
    for saved in savings:
        before = lab.locator("article").element_handle()
        drop(lab, saved)
        before.wait_for_element_state("hidden")
        expect(lab.get_by_test_id("stop-reason")).to_have_text("Finished end_turn")
        expect(lab.get_by_test_id("reply-text")).to_have_text("Rain (雨) falls.")
        expect(lab.get_by_test_id("input-tokens")).to_have_text("4010")
    drop(lab, RECORDING[:-10])
    expect(lab.locator("article")).to_contain_text("ends before message_stop")
    press(lab, "Tool input")
    expect(lab.get_by_text("This recording has no tool input.")).to_be_visible()


def test_a_file_that_is_no_recording_is_refused_with_the_reason(lab, tmp_path):
    file = tmp_path / "saved.sse"
    for content, reason in [
        (b"", "holds no events"),
        (RECORDING + b"data: {oops\n\n", "is not JSON"),
        (RECORDING.decode().encode("utf-16"), "UTF-8"),
        (RECORDING + b"data: null\n\n", "has no type"),
        (b'data: {"choices": []}\n\n', "no events of a Claude stream"),
        (bytes(21_000_000), "larger than 20 MB"),
    ]:
        file.write_bytes(content)
        lab.page.locator("input[type=file]").set_input_files(file)
        expect(lab.locator(".moments").get_by_role("status")).to_contain_text(reason)


def test_each_button_breaks_the_stream_and_it_recovers(context, rillet, claude_mock):
    """In a page each, since the scripted upstream takes its time."""
    stories = {
        "Stall": ["fallen silent", "flows again", "complete"],
        "Drop the connection": ["connection is lost", "Still no connection", "Last-Event-ID"],
        "Overload": ["asks again", "first text", "complete"],
        "Overload in mid-reply": ["overloaded_error", "marked failed"],
        "Cut off at max_tokens": ["with max_tokens"],
    }
    pages = {button: context.new_page() for button in stories}
    for button, page in pages.items():
        page.goto(f"{rillet.url}/lab#break")
        press(page, button)
    for button, page in reversed(pages.items()):
        expect(page.get_by_role("log").get_by_role("listitem")).to_contain_text(stories[button])
        if button.startswith("Cut"):
            assert_accessible(page)
            expect(page.get_by_test_id("reply-text")).not_to_contain_text("On the server")
            press(page, "Retry with a higher limit")
            expect(page.get_by_role("button", name=button)).to_be_focused()
            expect(page.get_by_test_id("reply-text")).to_contain_text("On the server")
    assert claude_mock.requests() == []


def test_each_bench_fits_on_a_phone(lab):
    lab.page.set_viewport_size({"width": 390, "height": 844})
    for bench, count in [("Race", 2), ("Bytes to pixels", 4), ("Break it", 2)]:
        go_to(lab, bench)
        panels = lab.locator(".panel:visible")
        expect(panels).to_have_count(count)
        expect(panels.last).to_be_in_viewport(ratio=0.99)

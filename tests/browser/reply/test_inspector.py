import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.axe import assert_accessible

DELTAS = [
    "The ",
    "**quick",
    "** [fox](https://fox.example/jumps) ",
    "jumps.\n\n```py\nfox = ",
    "'jumps'\n```",
]
MARKED = "() => [...CSS.highlights.get('produced') ?? []].join()"
JUMP_TO_THE_END_AND_BACK = """(slider) => {
  for (slider.value of [slider.max, 0]) slider.dispatchEvent(new Event("input"));
}"""


class Inspector:
    def __init__(self, reply):
        reply.get_by_role("button", name="Inspect").click()
        self.page = reply.page
        self.dialog = self.page.get_by_role("dialog", name="Inspector")
        self.list = self.dialog.get_by_role("listbox")
        self.events = self.list.get_by_role("option")
        self.text = self.dialog.get_by_test_id("reply-text")

    def press(self, name):
        self.dialog.get_by_role("button", name=name, exact=True).click()

    def show_only(self, kind):
        self.dialog.get_by_label("Filter by type").select_option(kind)

    def expect_marked(self, text):
        expect(self.dialog.locator("[aria-busy]")).to_have_count(0)
        for _ in range(1000):
            if (marked := self.page.evaluate(MARKED)) == text:
                return
        assert marked == text


@pytest.fixture
def inspector(chat, claude_mock):
    claude_mock.queue(DELTAS, thinking="A pangram.", pace=0.005)
    inspector = Inspector(chat.ask("Hello"))
    expect(inspector.events.last).to_contain_text("reply_end")
    return inspector


def test_no_log_is_read_until_it_opens_nor_after_it_closes(chat, claude_mock):
    chat.page.clock.install()
    fetched = []
    chat.page.context.on("request", lambda request: fetched.append(request.url))
    queued = claude_mock.queue("One two three", hold_after=["One", "two"])
    reply = chat.send("Hello")
    chat.expect_text("One")
    loaded = chat.page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert not [url for url in loaded if "/log?" in url]

    inspector = Inspector(reply)
    expect(inspector.text).to_have_text("One")
    queued.release()
    expect(inspector.text).to_have_text("One two")
    expect(chat.replies).to_have_count(1)
    chat.page.keyboard.press("Escape")
    expect(reply.get_by_role("button", name="Inspect")).to_be_focused()
    expect(chat.page.locator(".inspector")).to_have_count(0)
    fetched.clear()
    chat.page.clock.run_for(2000)
    queued.release()
    chat.wait("complete")
    assert not [url for url in fetched if "/log" in url]


def test_choosing_an_event_marks_the_text_that_it_produced(inspector):
    inspector.show_only("text_delta")
    expect(inspector.events).to_have_count(len(DELTAS))
    inspector.events.first.click()
    for marked in ["The", "quick", "fox", "jumps.fox =", "'jumps'"]:
        inspector.expect_marked(marked)
        inspector.page.keyboard.press("ArrowDown")
    expect(inspector.dialog.get_by_role("group", name="Chosen event")).to_contain_text('"text_delta"')
    inspector.show_only("thinking_delta")
    inspector.events.last.click()
    inspector.expect_marked("pangram.")
    expect(inspector.dialog.locator(".thinking-text")).to_be_visible()
    assert_accessible(inspector.page)


def test_replay_steps_scrubs_and_plays_without_asking_the_upstream(inspector, claude_mock):
    position = inspector.dialog.get_by_role("slider", name="Position")
    position.fill("0")
    expect(inspector.text).to_have_count(0)
    for _ in range(inspector.events.count()):
        if not inspector.text.count():
            inspector.press("Step")
    expect(inspector.text).to_have_text("The")
    inspector.dialog.get_by_role("slider", name="Speed").fill("2")
    inspector.press("Play")
    expect(inspector.dialog.get_by_test_id("stop-reason")).to_contain_text("end_turn")
    expect(inspector.dialog.get_by_role("button", name="Play")).to_be_visible()
    assert len(claude_mock.requests()) == 1


def test_a_download_is_a_scenario_for_the_mock(inspector, chat, claude_mock):
    first = chat.text()
    with inspector.page.expect_download() as download:
        inspector.press("Download .sse")
    inspector.press("Close")
    claude_mock.queue(sse=download.value.path())
    chat.ask("Again")
    assert chat.text() == first


def test_the_timeline_and_the_requests_show_a_retry_and_a_stall(chat, claude_mock):
    claude_mock.queue(status=429, headers={"retry-after-ms": "20", "anthropic-ratelimit-requests-remaining": "0"})
    claude_mock.queue("One two", stall_after="One", stall_for=1.1, headers={"request-id": "req_second"})
    inspector = Inspector(chat.ask("Hello"))
    legend = inspector.dialog.get_by_role("figure").get_by_role("listitem")
    expect(legend).to_contain_text(["First token at", "tokens/s", re.compile(r"stalls?, longest"), "Text", "Waiting"])

    inspector.dialog.get_by_role("radio", name="Request").check()
    response = inspector.dialog.locator(".response-fields")
    expect(response).to_contain_text(re.compile("status429.*anthropic-ratelimit-requests-remaining0"))
    inspector.dialog.get_by_role("combobox", name="Request").select_option(index=1)
    expect(response).to_contain_text("status200request-idreq_second")
    assert_accessible(chat.page)


def test_copy_as_curl_sends_the_same_request_and_runs_nothing_else(chat, claude_mock, tmp_path):
    chat.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    inspector = Inspector(chat.ask("It's $(touch a) `touch b` \\ \"雨\" !!\nBODY\n'; touch c; '"))
    inspector.dialog.get_by_role("radio", name="Request").check()
    inspector.press("Copy as curl")
    expect(inspector.dialog.locator(".copy-curl .tick")).to_be_visible()
    command = chat.page.evaluate("navigator.clipboard.readText()")
    assert claude_mock.env["ANTHROPIC_API_KEY"] not in command + inspector.dialog.inner_text()

    environment = {"PATH": "/usr/bin:/bin", "ANTHROPIC_API_KEY": "from-the-shell"}
    subprocess.run(["sh", "-c", command], cwd=tmp_path, env=environment, check=True, capture_output=True)
    original, repeated = claude_mock.requests()
    assert (repeated.status, repeated.body) == (200, original.body)
    assert repeated.headers["x-api-key"] == "from-the-shell"
    assert not list(tmp_path.iterdir())


def test_fifty_thousand_events_make_few_rows_and_any_can_be_chosen(chat, claude_mock):
    words = [f"{number % 10} " if number % 50 else "end.\n\n" for number in range(49_999)]
    claude_mock.queue([*words, "Last"], strict=False)
    inspector = Inspector(chat.ask("Count"))
    inspector.show_only("text_delta")
    inspector.list.press("End")
    expect(inspector.events.last).to_have_attribute("aria-posinset", "50000")
    inspector.expect_marked("Last")
    assert inspector.events.count() < 60

    position = inspector.dialog.get_by_role("slider", name="Position")
    position.fill("0")
    position.evaluate(JUMP_TO_THE_END_AND_BACK)
    inspector.press("Step")
    expect(inspector.dialog.locator("[aria-busy]")).to_have_count(0)
    expect(inspector.text).to_have_count(0)

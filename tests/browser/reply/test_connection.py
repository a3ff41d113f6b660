"""The page's side of "no reply is ever lost"."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.api import until
from tests.support.faults import write_lock
from tests.support.pages import set_hidden
from tests.support.proxy import Proxy
from webapp.replies.log import HEARTBEAT
from webapp.testing.chat import ChatPage

STORY = "Rain (雨) gathers, finds a slope, and becomes a rillet."


@pytest.fixture
def network(rillet):
    with Proxy(rillet) as proxy:
        yield proxy


@pytest.fixture
def chat(page, network):
    page.clock.install()
    return ChatPage(page, network.url).open()


def half_a_story(chat, claude_mock, **fields):
    reply = claude_mock.queue(STORY, **{"hold_after": "gathers,", **fields})
    chat.send("Tell me")
    chat.expect_text("gathers,")
    return reply


def assert_whole_and_asked_once(chat, claude_mock, text=STORY):
    chat.wait("complete")
    assert chat.text() == text
    assert len(claude_mock.requests()) == 1
    expect(chat.reply.get_by_text("Reconnecting")).to_be_hidden()


def test_a_lost_network_is_resumed_after_the_last_event(chat, claude_mock, network):
    reply = half_a_story(chat, claude_mock)
    with network.offline():
        expect(chat.reply.get_by_role("status")).to_have_text("Reconnecting…")
        reply.release()
        reply.wait("ended")
        assert chat.text().strip() == "Rain (雨) gathers,"
    assert_whole_and_asked_once(chat, claude_mock)
    assert re.search(rb"(?i)last-event-id: [1-9]", network.sent)


def test_each_delta_shows_once_however_often_the_connection_breaks(chat, claude_mock, network):
    words = [f"w{number}é " for number in range(300)]
    holds = sorted(random.Random(4).sample(words[:-20], 6), key=words.index)
    reply = claude_mock.queue(words, hold_after=holds, pace=0.001)
    chat.send("Count")
    for word in holds:
        chat.expect_text(word.strip())
        reply.release()
        network.cut()
    assert_whole_and_asked_once(chat, claude_mock, "".join(words).strip())


def test_a_connection_that_dies_in_silence_is_noticed(chat, claude_mock, network):
    reply = half_a_story(chat, claude_mock)
    network.fall_silent()
    reply.release()
    reply.wait("ended")
    expect(chat.reply).to_have_attribute("data-status", "streaming")
    chat.page.clock.fast_forward("00:45")
    assert_whole_and_asked_once(chat, claude_mock)


def test_a_send_whose_answer_is_lost_is_one_turn(chat, claude_mock, network):
    claude_mock.queue(STORY)
    network.lose_answer_to = b"POST /api/replies "
    chat.send("Tell me")
    expect(chat.reply.get_by_role("status")).to_have_text("Reconnecting…")
    network.lose_answer_to = None
    assert_whole_and_asked_once(chat, claude_mock)
    chat.reload()
    expect(chat.prompts).to_have_count(1)


def test_a_proxy_that_answers_for_the_server_is_waited_out(chat, claude_mock, network):
    reply = half_a_story(chat, claude_mock)
    statuses = [502, 429, 200]

    def error_page(route):
        route.fulfill(status=statuses.pop(0), content_type="text/html", body="<h1>Not now</h1>")

    chat.page.route("**/events", error_page, times=len(statuses))
    network.cut()
    reply.release()
    assert_whole_and_asked_once(chat, claude_mock)
    assert not statuses


def test_a_stop_pressed_offline_gets_through_later(chat, claude_mock, network):
    reply = half_a_story(chat, claude_mock)
    with network.offline():
        expect(chat.reply.get_by_role("status")).to_have_text("Reconnecting…")
        with chat.page.expect_event("requestfailed", lambda request: request.url.endswith("/stop")):
            chat.stop()
    chat.wait("stopped")
    assert reply.wait("ended").hung_up
    chat.expect_text("gathers,")


def test_a_wait_to_retry_says_why_and_counts_down(chat, claude_mock):
    claude_mock.queue(status=529, headers={"retry-after": "50"})
    reply = chat.send("Tell me")
    expect(reply.get_by_role("status")).to_have_text("The model is overloaded just now.")
    expect(reply).to_contain_text(re.compile(r"Trying again in [45]\d s"))
    chat.page.clock.fast_forward("00:30")
    expect(reply).to_contain_text(re.compile(r"Trying again in (20|1?\d) s"))
    chat.stop()
    chat.wait("stopped")
    expect(reply.get_by_text("Trying again")).to_be_hidden()


def test_a_long_silence_before_the_first_word_shows_as_a_wait(chat, claude_mock):
    queued = claude_mock.queue(STORY, hold_headers=True)
    reply = chat.send("Tell me")
    queued.wait("held")
    expect(reply.get_by_role("img", name="Waiting")).to_be_visible()
    chat.page.clock.fast_forward("00:10")
    expect(reply.get_by_role("status")).to_have_text("Waiting for the reply…")
    queued.release()
    assert_whole_and_asked_once(chat, claude_mock)
    expect(reply.get_by_role("img", name="Waiting")).to_be_hidden()


def test_a_heartbeat_in_mid_text_shows_as_a_wait(chat, claude_mock, network):
    reply = half_a_story(chat, claude_mock, hold_after=["gathers,", "becomes"])
    waiting = chat.reply.get_by_text("Waiting for the reply…")
    expect(waiting).to_be_hidden()
    network.inject(HEARTBEAT)
    expect(waiting).to_be_visible()
    reply.release()
    expect(waiting).to_be_hidden()


def test_ten_tabs_share_six_connections(context, rillet, claude_mock):
    tabs = []
    for number in range(10):
        tab = ChatPage(context.new_page(), rillet.url).open()
        reply = claude_mock.queue(f"Tab {number} begins, goes on, and ends.", hold_after=["begins,", "on,"])
        tab.send("Tell me")
        tab.expect_text("begins,")
        set_hidden(tab.page, True)
        reply.release()
        tabs.append((tab, reply))
    for number, (tab, reply) in enumerate(tabs):
        assert "goes on" not in tab.text()
        set_hidden(tab.page, False)
        tab.expect_text("goes on,")
        reply.release()
        tab.wait("complete")
        assert tab.text() == f"Tab {number} begins, goes on, and ends."
    assert len(claude_mock.requests()) == 10


def test_after_a_crash_the_page_shows_what_was_kept(page, start_rillet, claude_mock, network):
    env = {"RILLET_LEASE_SECONDS": "2"}
    server = network.server = start_rillet(env=env)
    chat = ChatPage(page, network.url).open()
    reply = half_a_story(chat, claude_mock, hold_after=["gathers,", "becomes"])
    until(lambda: b"gathers," in (server.data_dir / "rillet.db-wal").read_bytes(), "the first words are stored")
    with write_lock(server):
        reply.release()
        chat.expect_text("becomes")
        server.kill()
    expect(chat.reply.get_by_role("status")).to_have_text("Reconnecting…")
    network.server = start_rillet(env=env, data_dir=server.data_dir)

    chat.wait("interrupted")
    assert chat.text() == "Rain (雨) gathers,"
    expect(chat.reply).to_contain_text("Rillet stopped running during this reply.")
    claude_mock.queue("It runs on.")
    chat.reply.get_by_role("button", name="Continue").click()
    chat.expect_text("It runs on.")


def test_a_reply_that_cannot_be_saved_says_so(chat, claude_mock, rillet):
    reply = half_a_story(chat, claude_mock)
    with write_lock(rillet):
        reply.release()
        assert_whole_and_asked_once(chat, claude_mock)
        expect(chat.reply.get_by_role("alert")).to_contain_text("could not be saved")

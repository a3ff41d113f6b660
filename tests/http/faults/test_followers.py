from concurrent.futures import ThreadPoolExecutor

from tests.support.api import Api, text_of, workers_of
from tests.support.events import saying


def test_a_reply_goes_on_without_followers_and_resumes_exactly(apis, claude_mock):
    asker, other = apis
    upstream = claude_mock.queue(["One ", "two ", "three"], hold_after=["One ", "two "])
    first = asker.ask().until(text="One ")
    first.close()
    upstream.release()
    resumed = other.follow(first.id, after=first.ids[-1]).until(text="two ")
    upstream.release()
    assert resumed.finish()["status"] == "complete"

    whole = other.follow(first.id)
    whole.finish()
    assert first.events + resumed.events == whole.events
    assert (whole.text, len(claude_mock.requests())) == ("One two three", 1)


def test_a_follower_that_is_ahead_waits_and_always_gets_the_end(apis, claude_mock):
    asker, other = apis
    upstream = claude_mock.queue(["One ", "two"], hold_after="One ")
    stream = asker.ask().until(text="One ")
    ahead = other.follow(stream.id, after=1000)
    upstream.release()
    assert ahead.finish() == stream.finish() == other.follow(stream.id, after=1000).finish()
    assert ahead.ids == stream.ids[-1:]


def test_a_repeated_send_is_one_turn_and_one_upstream_call(apis, claude_mock):
    upstream = claude_mock.queue(["One ", "two"], hold_after="One ")
    key = {"Idempotency-Key": f"send-{upstream.id}"}
    with ThreadPoolExecutor() as pool:
        streams = list(pool.map(lambda _: Api(apis[0].server).ask(headers=key), range(4)))
    streams.append(apis[1].ask(headers=key))
    upstream.release()
    streams.append(apis[0].ask(headers=key))
    assert {(stream.finish()["status"], stream.id, stream.text) for stream in streams} == {
        ("complete", streams[0].id, "One two")
    }
    assert len(claude_mock.requests()) == 1
    assert len(apis[1].call("GET", f"/api/conversations/{streams[0].conversation_id}")["turns"]) == 2


def test_followers_that_never_read_slow_nobody_and_hold_no_copy(start_rillet, claude_mock):
    api = Api(start_rillet(env={"PYTHONMALLOC": None}))  # The allocator that users get.
    pieces = ["x" * 1000] * 10_000
    upstream = claude_mock.queue(events=saying(*pieces, "!"), hold_after=len(pieces) + 2)
    stream = api.ask()
    for _ in pieces:
        stream.next()
    [worker] = workers_of(api.server)
    before = worker.memory_info().rss
    idle = [api.follow(stream.id) for _ in range(40)]  # A queue for each would take 400 MB.
    upstream.release()
    assert stream.finish()["status"] == "complete"
    assert worker.memory_info().rss - before < 120e6
    idle[0].finish()
    assert idle[0].text == text_of(api.read(stream.id)) == "".join(pieces) + "!"

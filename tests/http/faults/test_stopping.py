from tests.support.api import text_of


def test_stop_closes_the_upstream_and_keeps_the_text(apis, claude_mock):
    asker, other = apis
    upstream = claude_mock.queue(["One ", "two"], hold_after="One ")
    stream = asker.ask().until(text="One ")
    other.stop(stream.id)
    assert upstream.wait().hung_up
    end = stream.finish()
    assert (end["status"], text_of(other.read(stream.id))) == ("stopped", "One ")
    assert end["summary"]["cost"]["input"] > 0
    assert not end["summary"]["final"]


def test_stop_before_the_first_byte(apis, claude_mock):
    asker, other = apis
    upstream = claude_mock.queue("Never", hold_headers=True)
    stream = asker.ask()
    upstream.wait("held")
    other.stop(stream.id)
    assert upstream.wait().hung_up
    assert (stream.finish()["status"], other.read(stream.id)["messages"]) == ("stopped", [])
    assert other.ask(conversation_id=stream.conversation_id).finish()["status"] == "complete"


def test_stop_during_the_wait_for_a_retry(apis, claude_mock):
    asker, other = apis
    claude_mock.queue(status=429, headers={"retry-after": "55"})
    stream = asker.ask().until("reply_retry")
    other.stop(stream.id)
    assert (stream.finish()["status"], len(claude_mock.requests())) == ("stopped", 1)


def test_stop_after_the_end_changes_nothing(apis):
    asker, other = apis
    stream = asker.ask()
    stream.finish()
    other.stop(stream.id)
    assert other.read(stream.id)["status"] == "complete"

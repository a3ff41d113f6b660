import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import each_worker, text_of, until
from tests.support.databases import environment_for, transaction
from tests.support.faults import full_disk, half_done, write_lock

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
on_sqlite = pytest.mark.sqlite_only("the disk is not the worker's")


@pytest.mark.parametrize("fault", [write_lock, pytest.param(full_disk, marks=[on_linux, on_sqlite])])
def test_the_stream_goes_on_says_it_is_unsaved_and_is_saved_later(start_rillet, claude_mock, fault):
    server = start_rillet("--workers", "2", env={"RILLET_LEASE_SECONDS": "2"})
    asker, other = each_worker(server)
    upstream = claude_mock.queue(["One ", "two"], hold_after="One ")
    stream = asker.ask().until(text="One ")
    follower = other.follow(stream.id).until(text="One ")
    with fault(server):
        upstream.release()
        end = stream.finish()
        assert (end["status"], end["saved"], stream.text) == ("complete", False, "One two")
        status, refusal = other.request("POST", "/api/replies", {"text": "Another"})
        assert (status, len(claude_mock.requests())) == (503, 1)
        assert "cannot use its database" in refusal["error"]["message"]
    assert follower.finish() == end | {"saved": True}
    assert text_of(other.read(stream.id)) == "One two"
    assert other.ask().finish()["saved"]


def test_replies_that_wait_to_start_do_not_keep_a_running_one_from_being_stored(api, claude_mock):
    if not environment_for(api.server.data_dir):
        pytest.skip("on SQLite a start never waits once it has begun")
    upstream, stream = half_done(api, claude_mock)
    with ThreadPoolExecutor() as pool, transaction(api.server.data_dir) as sql:
        sql("LOCK turns IN SHARE MODE")
        waiting = [pool.submit(lambda: api.ask().finish()["status"]) for _ in range(2)]
        until(lambda: sql("SELECT 1 FROM pg_locks WHERE NOT granted"), "a start waits")
        upstream.release()
        last = stream.until(text="One two ").ids[-1]
        stored = "SELECT 1 FROM chunks WHERE reply_id = ? AND last_event >= ?"
        until(lambda: sql(stored, stream.id, last), "the running reply is stored")
    assert [each.result() for each in waiting] == ["complete"] * 2


def test_a_start_just_after_the_lease_was_taken_away_is_refused_at_most_once(api):
    api.ask().finish()
    with transaction(api.server.data_dir) as sql:
        sql("DELETE FROM holders")
    _, response = api.send("POST", "/api/replies", {"text": "Hi"})
    assert (response.status, b'"complete"' in response.read()) in [(503, False), (200, True)]
    assert api.ask().finish()["saved"]

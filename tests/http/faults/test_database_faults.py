import sys

import pytest

from tests.support.api import each_worker, text_of
from tests.support.faults import full_disk, write_lock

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

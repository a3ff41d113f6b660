import os
import signal
import time

import psutil
import pytest

from tests.support.api import Api, each_worker, paused, text_of, until, workers_of
from tests.support.faults import half_done, write_lock

SHORT_LEASE = {"RILLET_LEASE_SECONDS": "2"}


def finish(upstream):
    upstream.release()
    upstream.release()


def test_after_everything_is_killed_the_reply_is_interrupted_with_what_was_kept(start_rillet, claude_mock):
    server = start_rillet("--workers", "2", env=SHORT_LEASE)
    asker, other = each_worker(server)
    _, stream = half_done(asker, claude_mock)
    other.follow(stream.id).until(text="One ")  # The other worker reads only what is stored.
    server.kill()

    api = Api(start_rillet(env=SHORT_LEASE, data_dir=server.data_dir))
    saw_more = api.follow(stream.id, after=stream.ids[-1] + 5)
    assert (saw_more.finish()["status"], saw_more.ids) == ("interrupted", [stream.ids[-1] + 1])
    assert text_of(api.read(stream.id)) == "One "
    assert api.ask(conversation_id=stream.conversation_id).finish()["status"] == "complete"


def test_a_killed_worker_takes_only_its_own_replies(start_rillet, claude_mock):
    doomed, survivor = each_worker(start_rillet("--workers", "2", env=SHORT_LEASE))
    _, lost = half_done(doomed, claude_mock)
    upstream, kept = half_done(survivor, claude_mock)
    follower = survivor.follow(lost.id).until(text="One ")
    doomed.worker.kill()
    assert (follower.finish()["status"], follower.text) == ("interrupted", "One ")
    finish(upstream)
    assert kept.finish()["status"] == "complete"


def test_a_reply_outlives_the_machines_sleep(start_rillet, claude_mock):
    server = start_rillet("--workers", "2", env=SHORT_LEASE | {"RILLET_STALL_SECONDS": "4"})
    asker, other = each_worker(server)
    upstream, stream = half_done(asker, claude_mock)
    follower = other.follow(stream.id).until(text="One ")
    with paused(psutil.Process(server.process.pid), *workers_of(server)):
        time.sleep(5.5)  # The fault itself: longer than both the lease and the stall limit.
        finish(upstream)
    assert stream.finish() == follower.finish()
    assert (stream.events[-1]["status"], stream.text) == ("complete", "One two three")


def test_a_worker_that_wakes_after_its_lease_lapsed_adds_no_second_ending(start_rillet, claude_mock):
    sleeper, other = each_worker(start_rillet("--workers", "2", env=SHORT_LEASE))
    upstream, stream = half_done(sleeper, claude_mock)
    follower = other.follow(stream.id).until(text="One ")
    with write_lock(sleeper.server):  # Asleep inside a write, it would hold up the other worker too.
        sleeper.worker.suspend()
        until(lambda: sleeper.worker.status() == psutil.STATUS_STOPPED, "it is asleep")
    ending = follower.finish()
    finish(upstream)
    sleeper.worker.resume()
    assert (ending["status"], stream.finish()) == ("interrupted", ending)
    assert text_of(sleeper.read(stream.id)) == "One "
    assert sleeper.ask().finish()["status"] == "complete"


@pytest.mark.parametrize("workers", ["1", "2"])
def test_on_sigterm_replies_finish_in_time_or_are_saved_as_interrupted(start_rillet, claude_mock, workers):
    server = start_rillet("--workers", workers, env={"RILLET_SHUTDOWN_SECONDS": "3"})
    (upstream, quick), (_, slow) = (half_done(Api(server), claude_mock) for _ in range(2))
    server.process.terminate()
    until(lambda: not listening(server), "it takes no new connections")
    finish(upstream)
    assert (quick.finish()["status"], slow.finish()["error"]["type"]) == ("complete", "shutdown")
    assert server.process.wait(30) == 0

    reply = Api(start_rillet(data_dir=server.data_dir)).read(slow.id)
    assert (reply["status"], text_of(reply)) == ("interrupted", "One ")


def test_ctrl_c_waits_for_replies_and_a_second_one_saves_them_at_once(start_rillet, claude_mock):
    server = start_rillet(env={"RILLET_SHUTDOWN_SECONDS": "600"})
    upstream, stream = half_done(Api(server), claude_mock)
    os.killpg(server.process.pid, signal.SIGINT)
    until(lambda: not listening(server), "it takes no new connections")
    upstream.release()
    stream.until(text="two ")
    os.killpg(server.process.pid, signal.SIGINT)
    assert (stream.finish()["status"], stream.events[-1]["saved"]) == ("interrupted", True)
    assert (server.process.wait(30), "Traceback" in server.output()) == (0, False)


def test_closing_the_terminal_saves_replies_and_frees_the_port(start_rillet, claude_mock):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests themselves may be under nohup.
    try:
        server = start_rillet(env={"RILLET_SHUTDOWN_SECONDS": "0"})
    finally:
        signal.signal(signal.SIGHUP, inherited)
    _, stream = half_done(Api(server), claude_mock)
    os.killpg(server.process.pid, signal.SIGHUP)
    assert (stream.finish()["error"]["type"], server.process.wait(30)) == ("shutdown", 0)


def test_an_idle_server_does_not_wait_for_open_connections(start_rillet):
    server = start_rillet(env={"RILLET_SHUTDOWN_SECONDS": "600"})
    _, response = Api(server).send("GET", "/healthz")
    response.read()
    server.process.terminate()
    assert server.process.wait(15) == 0  # An idle connection is kept for far longer.


def listening(server):
    try:
        Api(server).send("GET", "/healthz")
    except ConnectionRefusedError:
        return False
    except ConnectionError:
        pass
    return True

"""Mixes the faults over many replies, and compares each stored text with what the upstream sent.

For a long run: SOAK_REPLIES=5000 SOAK_SEED=7 bin/test -k soak
"""

import http.client
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.api import Api, paused, text_of, until, workers_of
from tests.support.faults import write_lock

REPLIES, SEED = int(os.environ.get("SOAK_REPLIES", 240)), int(os.environ.get("SOAK_SEED", 1))
AT_A_TIME = 60
ENDS = {
    "none": "complete",
    "overload": "complete",
    "stop": "stopped",
    "cut": "interrupted",
    "error": "failed",
}


class Errand:
    """One reply, asked by a client that drops its connection at random and always comes back."""

    def __init__(self, number, claude_mock):
        self.random = random.Random(f"{SEED}:{number}")
        self.prompt, self.fault = f"<{number}>", self.random.choice(["none", *ENDS])
        self.pieces = [f"{n}{self.random.choice(['雨', '🌧', ' ', chr(10)])}" for n in range(self.random.randint(5, 40))]
        kept = self.random.randint(1, len(self.pieces) - 1)
        point = {"stop": "stall_after", "cut": "cut_after", "error": "error_after"}.get(self.fault)
        self.sent = "".join(self.pieces[:kept] if point else self.pieces)
        if self.fault == "overload":
            claude_mock.queue(prompt=self.prompt, status=529)
        self.upstream = claude_mock.queue(
            self.pieces, prompt=self.prompt, pace=0.03, **{point: self.sent} if point else {}
        )
        self.seen, self.last_id, self.reply_id, self.end = "", 0, None, None

    def run(self, api):
        while self.end is None:
            try:
                self._read_a_while(api)
            except (ConnectionError, http.client.HTTPException):
                continue

    def _read_a_while(self, api):
        stream = api.ask(self.prompt, {"Idempotency-Key": self.prompt, "Last-Event-ID": str(self.last_id)})
        for _ in range(self.random.randint(0, 40)):
            if self.fault == "stop" and self.seen == self.sent:
                api.stop(self.reply_id)
            if (event := stream.next()) is None:
                continue
            if event["type"] == "reply_end":
                self.end = event
                break
            assert stream.ids[-1] == self.last_id + 1
            self.last_id += 1
            self.reply_id = self.reply_id or event["reply_id"]
            self.seen += event.get("delta", {}).get("text", "")
        stream.close()

    def check(self, api, claude_mock, *, worker_killed):
        reply = api.read(self.reply_id or api.ask(self.prompt, {"Idempotency-Key": self.prompt}).id)
        asked = len(claude_mock.requests(scenario=self.upstream.id))
        assert reply["status"] == self.end["status"]
        if worker_killed and (reply["error"] or {}).get("type") == "server_died":
            assert self.sent.startswith(text_of(reply))
            assert self.sent.startswith(self.seen)
        else:
            assert (reply["status"], text_of(reply), self.seen, asked) == (
                ENDS[self.fault],
                self.sent,
                self.sent,
                1,
            )


def nothing(_server):
    pass


def lock_the_database(server):
    with write_lock(server):
        time.sleep(1)


def sleep_the_machine(server):
    with paused(psutil.Process(server.process.pid), *workers_of(server)):
        time.sleep(1)


def kill_a_worker(server):
    workers_of(server)[0].kill()


@pytest.mark.timeout(180 + REPLIES)
def test_soak(start_rillet, claude_mock):
    server = start_rillet("--workers", "2", env={"RILLET_LEASE_SECONDS": "4"})
    api, disasters = Api(server), [nothing, lock_the_database, sleep_the_machine, kill_a_worker]
    for batch, first in enumerate(range(0, REPLIES, AT_A_TIME)):
        claude_mock.reset()
        errands = [Errand(number, claude_mock) for number in range(first, first + AT_A_TIME)]
        disaster = disasters[batch % len(disasters)]
        with ThreadPoolExecutor(AT_A_TIME) as pool:
            runs = pool.map(Errand.run, errands, [api] * AT_A_TIME)
            until(
                lambda errands=errands: sum(bool(errand.seen) for errand in errands) > AT_A_TIME / 3,
                "text flows",
            )
            disaster(server)
            list(runs)
        for errand in errands:
            errand.check(api, claude_mock, worker_killed=disaster is kill_a_worker)
    assert "Traceback" not in server.output()

"""Whatever an upstream sends, the reply ends, keeps what it showed, and leaves a conversation that works.

For a long run: MANGLED_STREAMS=5000 MANGLED_SEED=7 bin/test -k mangled --timeout 0
"""

import os
import random
from concurrent.futures import ThreadPoolExecutor

from tests.support.api import text_of
from tests.support.mangling import WORDS, mangled

STREAMS, SEED = int(os.environ.get("MANGLED_STREAMS", 24)), int(os.environ.get("MANGLED_SEED", 1))


def check(api, claude_mock, number):
    prompt = f"<{SEED}:{number}>"
    claude_mock.queue(prompt=prompt, sse=mangled(random.Random(prompt)))
    stream = api.ask(prompt)
    end, reply = stream.finish(), api.read(stream.id)
    assert (end["saved"], reply["status"]) == (True, end["status"])
    assert (end["error"] or {}).get("type") != "internal_error"
    assert all(event.get("type") == event["event"] for event in stream.events if event["event"] != "error")
    if shows_the_words(stream):
        assert WORDS in text_of(reply)

    conversation = f"/api/conversations/{stream.conversation_id}"
    for path in (conversation, f"{conversation}/export", f"/api/replies/{stream.id}/log"):
        assert api.send("GET", path)[1].status == 200, path
    assert api.ask("Go on", conversation_id=stream.conversation_id).finish()["status"] == "complete"


def shows_the_words(stream):
    """In a text block, and the upstream takes no block back."""
    starts = {event.get("index", 0): event["content_block"]["type"] for event in stream.of("content_block_start")}
    return not any(event.get("incomplete") for event in stream.of("content_block_stop")) and any(
        event["delta"] == {"type": "text_delta", "text": WORDS} and starts.get(event.get("index", 0), "text") == "text"
        for event in stream.of("content_block_delta")
    )


def test_mangled_streams(api, claude_mock):
    logged_before = len(api.server.output())
    with ThreadPoolExecutor(12) as pool:
        checks = [pool.submit(check, api, claude_mock, number) for number in range(STREAMS)]
    assert not {number: each.exception() for number, each in enumerate(checks) if each.exception()}
    assert api.call("GET", "/api/conversations?q=kept")["conversations"]
    assert "Traceback" not in api.server.output()[logged_before:]

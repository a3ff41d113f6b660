import time

from tests.support.mock_requests import assistant, body, text, user
from webapp.mock.cache import PromptCache

MARK = {"type": "ephemeral"}
LONG = "four" * 1000


def use(cache, *messages, **fields):
    usage = cache.use(body(*messages, **({"cache_control": MARK} | fields)))
    return usage["input_tokens"], usage["cache_creation_input_tokens"], usage["cache_read_input_tokens"]


def test_a_growing_chat_reads_what_it_wrote():
    cache = PromptCache()
    assert use(cache, user(LONG)) == (0, 1000, 0)
    assert use(cache, user(LONG), assistant("four"), user("four")) == (0, 2, 1000)


def test_nothing_is_cached_without_a_marker_or_below_the_minimum():
    assert use(PromptCache(), user(LONG), cache_control=None) == (1000, 0, 0)
    assert use(PromptCache(), user(LONG), model="claude-haiku-4-5") == (1000, 0, 0)


def test_a_change_of_effort_loses_the_messages_but_not_the_system_prompt():
    cache, system = PromptCache(), [text(LONG, cache_control=MARK)]
    use(cache, user(LONG), system=system)
    assert use(cache, user(LONG), system=system, output_config={"effort": "low"}) == (0, 1000, 1000)
    assert use(cache, user(LONG), system=system, model="claude-opus-5-6") == (0, 2000, 0)


def test_a_hit_is_looked_for_only_twenty_blocks_back():
    cache = PromptCache()
    use(cache, user(LONG))
    assert use(cache, user(LONG, *["four"] * 21)) == (0, 1021, 0)
    assert use(cache, user(LONG, *["five"] * 20)) == (0, 20, 1000)


def test_entries_last_as_long_as_was_asked(monkeypatch):
    cache, system = PromptCache(), [text(LONG, cache_control=MARK | {"ttl": "1h"})]
    written = cache.use(body(user("four"), system=system, cache_control=MARK))["cache_creation"]
    assert written == {"ephemeral_1h_input_tokens": 1000, "ephemeral_5m_input_tokens": 1}
    later = time.monotonic() + 301
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert use(cache, user("four"), system=system) == (0, 1, 1000)

import re

from playwright.sync_api import expect

from tests.support.axe import assert_accessible

LIMIT = "Retry with a higher limit"
THOUGHT = {"thinking": "Let me see."}
REFUSAL = {"type": "refusal", "category": None, "explanation": "It is against policy."}
TOO_LONG = {"type": "invalid_request_error", "message": "prompt is too long: 9 tokens > 8 maximum"}
FULL = ["Go on from a summary", "New chat"]

# What the upstream does; the stop reason as shown; words in the notice; the steps on offer.
ENDINGS = [
    ({"text": "Hi"}, "Finished end_turn", None, []),
    ({"text": "Hi", "stop_reason": "stop_sequence"}, "Reached a stop sequence stop_sequence", None, []),
    ({"blocks": []}, "No reply end_turn", "without an answer", ["Retry"]),
    (
        {"text": "Hi", "stop_reason": "max_tokens"},
        "Reached the length limit max_tokens",
        "cut short",
        ["Continue", LIMIT],
    ),
    (
        {**THOUGHT, "stop_reason": "max_tokens"},
        "Used the limit while thinking max_tokens",
        "Thinking used up",
        [LIMIT],
    ),
    (
        {"text": "Hi", "stop_reason": "model_context_window_exceeded"},
        "This chat is full model_context_window_exceeded",
        "summary",
        FULL,
    ),
    (
        {"stop_reason": "refusal", "stop_details": REFUSAL},
        "Declined refusal",
        "against policy",
        ["Edit the message"],
    ),
    (
        {"text": "{", "stop_reason": "schema_enforcement_failed"},
        "Reply did not fit the format schema_enforcement_failed",
        "format",
        ["Retry"],
    ),
    (
        {"blocks": [{"type": "tool_use", "name": "unoffered", "input": {}}], "stop_reason": "tool_use"},
        "Asked for a tool tool_use",
        "tool call",
        ["Continue", "Retry"],
    ),
    (
        {"text": "Hi", "stop_reason": "pause_turn", "times": 50},
        "Still working pause_turn",
        "paused",
        ["Continue"],
    ),
    (
        {"text": "Hi", "stop_reason": "constructor"},
        "Stopped constructor",
        "“constructor”",
        ["Continue", "Retry"],
    ),
    ({"text": "One two", "error_after": "One"}, "Failed", "overloaded", ["Continue", "Retry"]),
    ({"text": "One two", "end_after": "One"}, "Interrupted", "broke", ["Continue", "Retry"]),
    ({"status": 401}, "Failed", "key was not accepted", ["Open settings", "Retry"]),
    ({"status": 400, "error": TOO_LONG}, "This chat is full", "9 tokens > 8", FULL),
]


def test_each_ending_has_its_own_words_and_next_steps(chat, claude_mock):
    for upstream, reason, advice, steps in ENDINGS:
        claude_mock.reset()
        claude_mock.queue(**upstream)
        reply = chat.ask("Hello")
        expect(reply.get_by_test_id("stop-reason")).to_have_text(reason)
        expect(reply.locator(".reply-notice")).to_contain_text([advice] if advice else [])
        expect(reply.locator(".reply-notice").get_by_role("button")).to_have_text(steps)
        assert (reply.get_by_test_id("reply-text").count() > 0) == ("text" in upstream)
        assert reply.get_by_role("button", name="Copy").count() == ("text" in upstream)
    assert_accessible(chat.page)


def test_the_prompt_is_counted_whole_and_each_kind_priced_at_its_own_rate(chat, claude_mock):
    usage = {"input_tokens": 1000, "cache_read_input_tokens": 10_000, "cache_creation_input_tokens": 2000}
    claude_mock.queue("Hi", usage=usage | {"output_tokens": 500, "server_tool_use": {"web_search_requests": 1}})
    reply = chat.ask("Hello")
    expect(reply.get_by_test_id("input-tokens")).to_have_text("13000")
    expect(reply.get_by_test_id("output-tokens")).to_have_text("500")
    expect(reply.locator("footer")).to_contain_text(re.compile(r"\d m?s to first token.*\d tokens/s"))
    reply.get_by_role("button", name="$0.023").click()
    expect(reply.get_by_role("row")).to_have_text(
        [
            "Input1,000$0.0020",
            "Cache reads10,000$0.0010",
            "Cache writes2,000$0.0050",
            "Output500$0.0050",
            "Web searches1$0.0100",
            "Total$0.0230",
        ]
    )
    assert_accessible(chat.page)


def test_counts_of_a_stopped_reply_are_marked_as_partial(chat, claude_mock):
    claude_mock.queue("One two", hold_after="One")
    chat.send("Hello")
    chat.expect_text("One")
    chat.stop()
    expect(chat.wait("stopped").locator("footer")).to_contain_text(re.compile(r"out \(partial\).*at least \$"))


def test_an_unknown_model_shows_no_price(chat, claude_mock):
    claude_mock.queue("Hi", model="home-made")
    reply = chat.ask("Hello")
    reply.get_by_role("button", name="Usage").click()
    expect(reply.get_by_text("No price is known")).to_be_visible()
    expect(reply).not_to_contain_text("$")

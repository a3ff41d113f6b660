"""Whatever happened to a reply, the next request passes the mock's copy of the API's rules."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.events import block, delta, end, saying, start, stop
from tests.support.recordings import RECORDINGS, needs_recordings
from webapp.chat.history import ATTACHMENTS_LEFT_OUT, Exchange, build_messages
from webapp.mock.rules import check_request
from webapp.mock.seals import Issued
from webapp.protocol.events import BrokenStream
from webapp.protocol.sse import SseParser
from webapp.replies.transcript import Transcript
from webapp.upstream.stream import event_in

ROUND = {"type": "reply_round", "request_id": None}
PARAMETERS = {"model": "claude-sonnet-5-6", "max_tokens": 100}


def outcome_of(events):
    transcript = Transcript()
    for event in events:
        transcript.add(event, 0)
    return transcript.contents()


def after(*events, **fields):
    """The messages of a second question."""
    return build_messages([Exchange("One", outcome=outcome_of([ROUND, *events]), **fields), Exchange("Two")])


def whole(index, kind, **fields):
    return [block(index, kind, **fields), stop(index)]


def said(*texts):
    return [{"type": "text", "text": text} for text in texts]


@needs_recordings
@pytest.mark.parametrize("changed", [False, True], ids=["same settings", "changed settings"])
def test_each_recording_cut_at_each_event_leaves_a_valid_history(changed):
    checked = 0
    for recording in RECORDINGS:
        transcript, issued = Transcript(), Issued()
        transcript.add(ROUND, 0)
        for frame in SseParser().feed(recording.read_bytes()):
            try:
                transcript.add(event_in(frame)[0], 0)
            except BrokenStream:
                break
            outcome = transcript.contents()
            for message in outcome["messages"][: outcome["finished_messages"]]:
                issued.add(message)
            names = [each.get("name") for message in outcome["messages"] for each in message["content"]]
            first = Exchange("One", binding="old" if changed else None, offered_tools=names, outcome=outcome)
            messages = build_messages([first, Exchange("Two")])
            check_request(PARAMETERS | {"messages": messages}, issued, beta=True)
            checked += 1
    assert checked > 10 * len(RECORDINGS)


def reply_events(name, shape):
    """The events of one round that thinks first."""
    events = [start(), *whole(0, "thinking", thinking=f"About {name}", signature=name)]
    if shape == "only thinking":
        return [*events, *end("max_tokens")]
    events += [block(1, "text", text=""), delta(1, "text_delta", text=name), stop(1)]
    if shape in ("offered", "unknown"):
        return [*events, *whole(2, "tool_use", id=f"toolu_{name}", name=shape, input={}), *end("tool_use")]
    if shape == "pause_turn":
        events += whole(2, "server_tool_use", id=f"srvtoolu_{name}", name="web_search", input={})
    return [*events, *end(shape)]


SHAPES = [
    "end_turn",
    "refusal",
    "only thinking",
    "offered",
    "unknown",
    "pause_turn",
    "schema_enforcement_failed",
]
TURNS = st.tuples(st.sampled_from("AB"), st.lists(st.sampled_from(SHAPES), min_size=1, max_size=3), st.integers(0, 40))


@given(st.lists(TURNS, min_size=2, max_size=6))
def test_thinking_stays_bound_through_cuts_tools_and_changes_of_system_prompt(turns):
    branch, issued = [], Issued()
    for number, (system, shapes, cut) in enumerate(turns):
        log = []
        for position, shape in enumerate(shapes):
            asking = Exchange(f"Q{number}", binding=system, offered_tools=["offered"], outcome=outcome_of(log))
            request = PARAMETERS | {"system": system, "messages": build_messages([*branch, asking])}
            check_request(request, issued)
            name = f"{number}_{position}"
            events = reply_events(name, shape)
            issued.add(outcome_of([ROUND, *events])["messages"][0], request)
            log += [ROUND, *events]
            if shape != "offered":
                break
            log.append(
                {
                    "type": "reply_tool_result",
                    "tool_use_id": f"toolu_{name}",
                    "content": said("ok"),
                    "is_error": False,
                }
            )
        branch.append(Exchange(f"Q{number}", binding=system, offered_tools=["offered"], outcome=outcome_of(log[:cut])))


def test_a_finished_reply_goes_back_as_it_came():
    thinking = {"type": "thinking", "thinking": "About a", "signature": "a"}
    assert after(*reply_events("a", "end_turn"))[1] == {
        "role": "assistant",
        "content": [thinking, *said("a")],
    }


def test_a_cut_reply_keeps_only_its_text():
    assert after(*reply_events("a", "offered")[:-2], offered_tools=["offered"])[1]["content"] == said("a")


@pytest.mark.parametrize("events", [saying(""), saying(" \n"), [start()], reply_events("a", "only thinking")])
def test_an_empty_reply_is_not_sent(events):
    assert [message["content"] for message in after(*events)] == [said("One"), said("Two")]


def test_a_paragraph_break_between_blocks_is_kept_without_a_blank_block():
    blocks = [event for at, text in enumerate(["a", "\n\n", "b"]) for event in whole(at, "text", text=text)]
    assert after(start(), *blocks, *end())[1]["content"] == said("a\n\n", "b")


def test_unsigned_thinking_is_never_sent():
    blocks = [*whole(0, "thinking", thinking="Hm", signature=""), *whole(1, "text", text="a")]
    assert after(start(), *blocks, *end())[1]["content"] == said("a")


def test_an_unanswered_call_gets_an_error_result():
    [result] = after(*reply_events("a", "offered"), offered_tools=["offered"])[2]["content"]
    assert (result["tool_use_id"], result["is_error"]) == ("toolu_a", True)


def test_a_call_whose_id_was_used_before_gets_another():
    asked = Exchange("One", offered_tools=["offered"], outcome=outcome_of([ROUND, *reply_events("a", "offered")]))
    messages = build_messages([replace(asked, binding="old"), replace(asked, binding="older"), Exchange("Two")])
    check_request(PARAMETERS | {"messages": messages})
    assert [message["content"][-1].get("id") for message in messages[1::3]] == ["toolu_a", "toolu_a_1"]


def test_calls_and_results_with_misshapen_ids_are_not_sent():
    blocks = [*whole(0, "server_tool_use", id=[], name="web_search", input={}), *whole(1, "text", text="a")]
    blocks += whole(2, "web_search_tool_result", tool_use_id={}, content=[])
    assert after(start(), *blocks, *end())[1]["content"] == said("a")


def test_a_refused_prompt_is_left_out():
    assert after(*reply_events("a", "refusal")) == [{"role": "user", "content": said("Two")}]


def test_an_attachment_that_the_api_refused_is_not_sent_again():
    refused = Exchange("One", [{"type": "image"}], outcome={"error": {"type": "attachment_error"}})
    assert build_messages([refused, Exchange("Two")])[0]["content"] == said(ATTACHMENTS_LEFT_OUT, "One")

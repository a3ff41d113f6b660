import json

import httpx2
import pytest
from anthropic import Anthropic
from hypothesis import given
from hypothesis import strategies as st

from tests.support.events import block, delta, end, sse, start, stop
from tests.support.recordings import without_nulls
from webapp.protocol.events import BrokenStream, events_of
from webapp.protocol.fold import MessageFold

CALL = block(0, "tool_use", id="toolu_1", name="pay", input={})
DEEP = '{"a":' * 500 + "1" + "}" * 500  # Python can read it, and a little deeper could not store it.


def fold(events):
    folding = MessageFold()
    for event in events:
        folding.add(event)
    return folding.message


def test_tool_input_appears_only_at_the_blocks_stop():
    events = [start(), CALL, delta(0, "input_json_delta", partial_json='{"amount": 100}')]
    assert fold(events)["content"] == [CALL["content_block"] | {"incomplete": True}]
    assert fold([*events, stop(0)])["content"] == [CALL["content_block"] | {"input": {"amount": 100}}]


@pytest.mark.parametrize("text", ['{"amount": 1', "[1]", "nonsense", '{"a":' * 100_000, DEEP], ids=range(5))
def test_unusable_tool_input_is_not_kept(text):
    [call] = fold([start(), CALL, delta(0, "input_json_delta", partial_json=text), stop(0), *end()])["content"]
    assert (call["input"], call["incomplete"]) == ({}, True)


def test_an_abridged_stream_gives_its_text():
    events = [{"type": "content_block_delta", "delta": {"type": "text_delta", "text": word}} for word in "ab"]
    message = fold([*events, {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}])
    assert (message["content"], message["stop_reason"]) == ([{"type": "text", "text": "ab"}], "end_turn")


def test_unknown_blocks_and_fields_are_kept():
    change = {"type": "message_delta", "delta": {"mood": "calm"}, "weather": "rain", "usage": {"drops": 2}}
    message = fold([start(), block(0, "song", key="C"), delta(0, "note_delta", note=1), {"type": "new"}, change])
    assert message["content"] == [{"type": "song", "key": "C"}]
    assert (message["mood"], message["weather"], message["usage"]["drops"]) == ("calm", "rain", 2)


def test_overlapping_blocks_fold_by_index():
    events = [start(), block(0, "thinking", thinking=""), block(1, "text", text="")]
    events += [
        delta(1, "text_delta", text="Yes"),
        delta(0, "thinking_delta", thinking="Hm"),
        stop(0),
        stop(1),
    ]
    assert fold(events)["content"] == [
        {"type": "thinking", "thinking": "Hm"},
        {"type": "text", "text": "Yes"},
    ]


def test_a_withdrawn_block_gives_up_its_index():
    events = [start(), CALL, stop(0, incomplete=True), block(0, "text", text="Instead")]
    assert fold(events)["content"] == [{"type": "text", "text": "Instead"}]


@pytest.mark.parametrize("citation", ["rain", {"url": 1}, {"title": []}])
def test_a_citation_that_cannot_be_shown_is_refused(citation):
    for events in (
        [block(0, "text", text="", citations=[citation])],
        [block(0, "text", text=""), delta(0, "citations_delta", citation=citation)],
    ):
        with pytest.raises(BrokenStream):
            fold(events)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from(["text", "text_delta", "tool_use", "fallback"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "content", "usage", "to", "citations"]), inner)
    ),
    max_leaves=6,
)
KINDS = ["message_start", "content_block_start", "content_block_delta", "content_block_stop", "message_delta"]
FIELDS = dict.fromkeys(["index", "message", "content_block", "delta", "usage"], ANY_JSON)


@given(st.lists(st.fixed_dictionaries({"type": st.sampled_from(KINDS)}, optional=FIELDS), max_size=4))
def test_a_misshapen_event_is_refused_and_spoils_nothing(events):
    folding = MessageFold()
    for event in events:
        before = folding.message
        try:
            folding.add(event)
        except BrokenStream:
            assert folding.message == before
    assert all(isinstance(each["type"], str) for each in folding.message["content"])


@st.composite
def blocks(draw, index):
    pieces = st.lists(st.text(max_size=8), max_size=4)
    match draw(st.sampled_from(["text", "thinking", "redacted_thinking", "tool_use", "server_tool_use"])):
        case "text":
            citation = {"type": "char_location", "cited_text": "rain", "document_index": 0}
            events = [block(index, "text", text=draw(st.text(max_size=2)))]
            events += [delta(index, "citations_delta", citation=citation)] * draw(st.integers(0, 2))
            events += [delta(index, "text_delta", text=piece) for piece in draw(pieces)]
        case "thinking":
            events = [block(index, "thinking", thinking="", signature="")]
            events += [delta(index, "thinking_delta", thinking=piece) for piece in draw(pieces)]
            events += [delta(index, "signature_delta", signature=piece) for piece in draw(pieces)]
        case "redacted_thinking":
            events = [block(index, "redacted_thinking", data="opaque")]
        case call:
            text = json.dumps(draw(st.dictionaries(st.text(max_size=3), st.text(max_size=5) | st.integers(0, 99))))
            size = draw(st.integers(1, 9))
            events = [block(index, call, id=f"call_{index}", name="web_search", input={})]
            events += [
                delta(index, "input_json_delta", partial_json=text[at : at + size]) for at in range(0, len(text), size)
            ]
    return [*events, *[{"type": "ping"}] * draw(st.integers(0, 1)), stop(index)]


@st.composite
def streams(draw):
    counts = dict.fromkeys(["input_tokens", "cache_read_input_tokens"], st.none() | st.integers(0, 999))
    body = [event for index in range(draw(st.integers(0, 4))) for event in draw(blocks(index))]
    reason = draw(st.sampled_from(["end_turn", "max_tokens", "tool_use"]))
    return [
        start(cache_read_input_tokens=7),
        *body,
        *end(reason, **draw(st.fixed_dictionaries({}, optional=counts))),
    ]


def fold_by_sdk(events):
    response = httpx2.Response(200, content=sse(events), headers={"content-type": "text/event-stream"})
    http = httpx2.Client(transport=httpx2.MockTransport(lambda _: response), trust_env=False)
    client = Anthropic(api_key="unused", base_url="http://127.0.0.1", http_client=http)
    with client.messages.stream(model="any", max_tokens=1, messages=[]) as stream:
        return stream.get_final_message().to_dict(warnings=False)


@given(streams())
def test_the_fold_agrees_with_the_official_sdk(events):
    assert without_nulls(fold(events)) == without_nulls(fold_by_sdk(events))


@given(streams())
def test_a_whole_message_unfolds_into_events_that_give_it_back(events):
    assert fold(events_of(fold(events))) == fold(events)

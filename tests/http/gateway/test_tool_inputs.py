import json

import pytest

from tests.support.gateway import QUESTION, RESUMABLE

WHOLE = {"Rillet-Whole-Tool-Inputs": "true"}
INPUTS = [{"city": "Zürich", "days": [1, 2, {"deep": 'a "quote"'}]}, {}]
BLOCKS = [{"type": "text", "text": "Let me look."}]
BLOCKS += [{"type": "tool_use", "name": "weather", "input": value} for value in INPUTS]


def inputs(events):
    return [json.loads(e["delta"]["partial_json"]) for e in events if "partial_json" in e.get("delta", {})]


def test_each_input_is_one_valid_delta_and_the_sdk_makes_the_same_message(app, claude_mock):
    claude_mock.queue(blocks=BLOCKS, delta_size=3, times=2)
    assert inputs(app.post(headers=WHOLE).finish().events) == INPUTS
    with app.sdk.messages.stream(**QUESTION, extra_headers=WHOLE) as stream:
        text, *calls = stream.get_final_message().content
    assert (text.text, [call.input for call in calls]) == ("Let me look.", INPUTS)


def test_such_a_stream_resumes_after_any_event(app, claude_mock):
    claude_mock.queue(blocks=BLOCKS, delta_size=5)
    wire = app.post(headers=WHOLE | RESUMABLE).finish()
    frames = wire.frames
    for seen in range(1, len(frames) + 1):
        wire.frames = frames[:seen]
        assert app.resume(wire).finish().frames == frames[seen:]


@pytest.mark.parametrize(("stop_reason", "last"), [("max_tokens", "message_stop"), ("tool_use", "error")])
def test_an_invalid_input_never_looks_ready_to_run(app, claude_mock, stop_reason, last):
    call = {"type": "tool_use", "id": "toolu_1", "name": "erase", "input": {}}
    claude_mock.queue(
        events=[
            {"type": "message_start", "message": {"content": []}},
            {"type": "content_block_start", "index": 0, "content_block": call},
            {
                "type": "content_block_delta",
                "index": 0,
                "delta": {"type": "input_json_delta", "partial_json": '{"a'},
            },
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}},
            {"type": "message_stop"},
        ]
    )
    kinds = [event["type"] for event in app.post(headers=WHOLE).finish().events]
    assert kinds[-1] == last
    assert not {"content_block_delta", "content_block_stop"} & set(kinds)

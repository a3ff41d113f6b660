import zlib

import pytest

from tests.support.api import text_of
from tests.support.recordings import RECORDINGS, expected_message, needs_recordings, without_nulls
from webapp.protocol.usage import Usage

pytestmark = needs_recordings

BAD_ENDS = {
    "derived__cut_mid_text": "interrupted",
    # These end without the blank line that would finish their `message_stop`.
    **dict.fromkeys(
        ["sdk__compaction", "sdk__fallback", "sdk__incomplete_partial_json", "sdk__refusal"], "interrupted"
    ),
    "derived__overloaded_mid_text": "failed",
    "vercel__spliced_message_start": "failed",
}


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda recording: recording.stem)
def test_a_recording_cut_at_random_bytes_is_stored_as_the_sdk_folds_it(api, claude_mock, recording):
    read_size = max(40, recording.stat().st_size // 100)
    claude_mock.queue(sse=recording, read_size=read_size, seed=zlib.crc32(recording.name.encode()))
    stream = api.ask(settings={"tools": False})
    stream.finish()
    reply = api.read(stream.id)
    message, expected = reply["messages"][0], expected_message(recording)

    assert reply["status"] == BAD_ENDS.get(recording.stem, "complete")
    assert text_of(reply).endswith(stream.text)
    if expected is None:
        assert message["content"]
        return
    if recording.stem == "sdk__incomplete_partial_json":  # The SDK keeps half of the tool's input. We never do.
        expected["content"][-1] |= {"input": {}, "incomplete": True}
    assert without_nulls(message["content"]) == without_nulls(expected["content"])
    assert message.get("stop_reason") == expected.get("stop_reason")
    assert Usage.of(message) == Usage.of(expected)

import pytest
from anthropic._streaming import SSEDecoder
from hypothesis import given
from hypothesis import strategies as st

from webapp.protocol.events import BrokenStream
from webapp.protocol.sse import Frame, SseParser

CASES = {
    "a named event": (b"event: a\ndata: 1\n\n", [("a", b"1")]),
    "CRLF": (b"event: a\r\ndata: 1\r\n\r\ndata: 2\r\n\r\n", [("a", b"1"), ("", b"2")]),
    "CR alone": (b"data: 1\r\rdata: 2\r\r", [("", b"1"), ("", b"2")]),
    "mixed line ends": (b"data: 1\r\n\ndata: 2\n\r", [("", b"1"), ("", b"2")]),
    "several data lines": (b"data: 1\ndata\ndata:2\n\n", [("", b"1\n\n2")]),
    "only one space is dropped": (b"data:  1 \n\n", [("", b" 1 ")]),
    "comments and unknown fields": (b": hi\n\nid: 4\nretry: 1\nData: 0\ndata: a:b\n\n", [("", b"a:b")]),
    "a name without data is forgotten": (b"event: a\n\ndata: 1\n\n", [("", b"1")]),
    "only the first BOM is skipped": ("\ufeffdata: 1\n\n\ufeffdata: 2\n\n".encode(), [("", b"1")]),
    "other line breaks are text": (
        "data: 雨\u2028\x85\x0b\x1c\n\n".encode(),
        [("", "雨\u2028\x85\x0b\x1c".encode())],
    ),
    "an unfinished frame is dropped": (b"data: 1\n\ndata: 2\n", [("", b"1")]),
}


def parse(pieces):
    parser = SseParser()
    return [(frame.name, frame.data) for piece in pieces for frame in parser.feed(piece)]


@pytest.mark.parametrize(("stream", "frames"), CASES.values(), ids=CASES)
def test_framing_whole_and_byte_by_byte(stream, frames):
    assert parse([stream]) == frames
    assert parse(bytes([byte]) for byte in stream) == frames


@given(
    st.lists(st.sampled_from([b"data", b"event", b":", b" ", b"\r", b"\n", b"\n\n", b"\xef\xbb\xbf", b"x"])),
    st.data(),
)
def test_no_cut_changes_the_frames(parts, data):
    stream = b"".join(parts)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)))))
    assert parse(stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)) == parse([stream])


@given(st.lists(st.sampled_from(["data", "data: ", "event: ", "id", ":", " ", "\r", "\n", "\n\n", "\u2028", "雨"])))
def test_the_frames_are_those_of_the_official_sdk(parts):
    stream = "".join(parts).encode()
    theirs = [(frame.event or "", frame.data.encode()) for frame in SSEDecoder().iter_bytes(iter([stream]))]
    assert [frame for frame in parse([stream]) if frame[1]] == [frame for frame in theirs if frame[1]]


@pytest.mark.parametrize("piece", [b"x" * 10, b"data: 123456789\n"], ids=["one line", "many lines"])
def test_a_frame_without_end_is_refused(piece):
    parser = SseParser(limit=100)
    with pytest.raises(BrokenStream, match="larger than 100 bytes"):
        list(map(parser.feed, [piece] * 11))


def test_the_limit_is_for_each_frame():
    assert SseParser(limit=10).feed(b"data: 1\n\n" * 50) == [Frame("", b"1")] * 50

"""Gives each tool call's input as one delta of valid JSON, for clients that cannot join the pieces."""

import msgspec

from webapp.protocol import events, sse
from webapp.protocol.events import BrokenStream, Json

UNUSABLE = "The model's input for a tool is not valid JSON."


class WholeToolInputs:
    """A call whose input is cut off or invalid gets neither its delta nor its stop, so it never looks ready."""

    def __init__(self) -> None:
        self._open: dict[int, tuple[Json, list[str]]] = {}  # Each call's starting input and pieces, by index.
        self._failed = False

    def convert(self, frame: bytes) -> list[bytes]:
        if self._failed:
            return []
        event = events.decode(frame.partition(b"\ndata: ")[2])
        index = event.get("index", 0)
        match event:
            case {"type": "content_block_start", "content_block": block} if events.is_tool_call(block):
                self._open[index] = (block.get("input", {}), [])
            case {"type": "content_block_delta", "delta": {"partial_json": str(piece)}} if index in self._open:
                self._open[index][1].append(piece)
                return []
            case {"type": "content_block_stop", "incomplete": True}:  # The upstream withdraws the block.
                self._open.pop(index, None)
            case {"type": "content_block_stop"} if index in self._open:
                return self._close(index, frame)
            case {"type": "message_delta", "delta": {"stop_reason": "tool_use"}} if self._open:
                self._failed = True  # The caller would run the tool with no input.
                return [sse.encode(events.error("api_error", UNUSABLE))]
        return [frame]

    def _close(self, index: int, stop: bytes) -> list[bytes]:
        start, pieces = self._open[index]
        whole = "".join(pieces) or msgspec.json.encode(start).decode()
        try:
            events.decode(whole.encode())
        except BrokenStream:
            return []
        del self._open[index]
        delta = {"type": "input_json_delta", "partial_json": whole}
        return [sse.encode({"type": "content_block_delta", "index": index, "delta": delta}), stop]

"""Folds one response's events into its message."""

import io

import msgspec

from webapp.protocol.events import STOP_FIELDS, BrokenStream, Json, decode, is_tool_call

# The delta types that append, and the name that both their block type and their field go by.
APPENDS_TO = {"text_delta": "text", "thinking_delta": "thinking"}


class Citation(msgspec.Struct):
    """The fields that are shown, which must be text."""

    url: str | None = None
    title: str | None = None
    cited_text: str = ""


class Block:
    def __init__(self, start: Json, *, whole: bool = False) -> None:
        self._fields = {**start}
        self._kind = start["type"]
        if not isinstance(self._kind, str):
            raise TypeError("a block's type is a string")
        self._appended = io.StringIO(newline="")  # Text, or a tool call's JSON so far.
        self._lacks_input = is_tool_call(start) and not whole
        if self._kind in APPENDS_TO.values():
            self._appended.write(start.get(self._kind, ""))
        if self._kind == "text":
            msgspec.convert(start.get("citations"), list[Citation] | None)

    def add(self, delta: Json) -> None:
        kind = delta["type"]
        if APPENDS_TO.get(kind) == self._kind:
            self._appended.write(delta[self._kind])
        elif kind == "input_json_delta" and self._lacks_input:
            self._appended.write(delta["partial_json"])
        elif (kind, self._kind) == ("citations_delta", "text"):
            msgspec.convert(delta["citation"], Citation)
            self._fields["citations"] = [*(self._fields.get("citations") or ()), delta["citation"]]
        elif (kind, self._kind) in (("signature_delta", "thinking"), ("compaction_delta", "compaction")):
            self._fields |= delta | {"type": self._kind}

    def stop(self) -> None:
        if not self._lacks_input:
            return
        buffered = self._appended.getvalue()
        try:
            self._fields["input"] = decode(buffered.encode()) if buffered else self._fields.get("input", {})
        except BrokenStream:
            return  # The call stays incomplete; the rest of the message is still good.
        self._lacks_input = False

    @property
    def written_bytes(self) -> int:
        return len(self._appended.getvalue().encode())

    def value(self) -> Json:
        if self._kind in APPENDS_TO.values():
            return self._fields | {self._kind: self._appended.getvalue()}
        return self._fields | ({"input": {}, "incomplete": True} if self._lacks_input else {})


class MessageFold:
    """A tool call whose input is cut off or invalid keeps none of it, and is marked `incomplete`."""

    def __init__(self) -> None:
        self.finished = False  # Only `message_stop` proves that a message is whole.
        self._fields: Json = {}
        self._usage: Json = {}
        self._blocks: dict[int, Block] = {}

    @property
    def started(self) -> bool:
        return bool(self._fields or self._blocks)

    @property
    def stop_reason(self) -> str | None:
        return self._fields.get("stop_reason")

    @property
    def written_bytes(self) -> int:
        """Of text, thinking and tool input, whole or not."""
        return sum(block.written_bytes for block in self._blocks.values())

    @property
    def message(self) -> Json:
        content = [block.value() for block in self._blocks.values()]
        return {"role": "assistant", **self._fields, "content": content, "usage": {**self._usage}}

    def add(self, event: Json) -> None:
        try:
            match event["type"]:
                case "content_block_delta":
                    self._add_delta(event.get("index", 0), event["delta"])
                case "content_block_start":
                    self._start_block(event.get("index", 0), event["content_block"])
                case "content_block_stop":
                    self._stop_block(event.get("index", 0), discard=bool(event.get("incomplete")))
                case "message_start":
                    self._start_message(event.get("message", {}))
                case "message_delta":
                    self._update_message(event)
                case "message_stop":
                    self.finished = True
        except (LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
            raise BrokenStream(f"a {event.get('type')} event has the wrong shape") from error

    def _add_delta(self, index: int, delta: Json) -> None:
        if index not in self._blocks:  # Tutorials abridge streams by leaving out the block's start.
            if delta["type"] not in APPENDS_TO:
                return
            self._blocks[index] = Block({"type": APPENDS_TO[delta["type"]]})
        self._blocks[index].add(delta)

    def _start_block(self, index: int, block: Json) -> None:
        if index in self._blocks:
            raise BrokenStream(f"block {index} starts twice")
        new_model = {"model": block["to"]["model"]} if block["type"] == "fallback" else {}
        self._blocks[index] = Block(block)
        self._fields |= new_model

    def _stop_block(self, index: int, *, discard: bool) -> None:
        if discard:
            self._blocks.pop(index, None)
        elif index in self._blocks:
            self._blocks[index].stop()

    def _start_message(self, message: Json) -> None:
        if self._blocks:
            raise BrokenStream("a second message starts inside the first")
        blocks = {at: Block(block, whole=True) for at, block in enumerate(message.get("content") or ())}
        self._fields, self._usage, self._blocks = {**message}, {**(message.get("usage") or {})}, blocks

    def _update_message(self, event: Json) -> None:
        delta = event.get("delta", {})
        beside = {name: value for name, value in event.items() if name not in ("type", "delta", "usage")}
        changes = _not_null(beside | delta) | {name: delta.get(name) for name in STOP_FIELDS}
        self._usage |= _not_null(event.get("usage") or {})
        self._fields |= changes


def _not_null(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}

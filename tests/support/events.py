"""Short ways to write the API's events."""

import json


def start(**usage):
    message = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-6",
        "content": [],
    }
    return {
        "type": "message_start",
        "message": message | {"usage": {"input_tokens": 3, "output_tokens": 1} | usage},
    }


def block(index, kind, **fields):
    return {"type": "content_block_start", "index": index, "content_block": {"type": kind, **fields}}


def delta(index, kind, **fields):
    return {"type": "content_block_delta", "index": index, "delta": {"type": kind, **fields}}


def stop(index, **fields):
    return {"type": "content_block_stop", "index": index, **fields}


def end(stop_reason="end_turn", **usage):
    change = {
        "type": "message_delta",
        "delta": {"stop_reason": stop_reason},
        "usage": {"output_tokens": 9} | usage,
    }
    return [change, {"type": "message_stop"}]


def saying(*pieces):
    deltas = [delta(0, "text_delta", text=piece) for piece in pieces]
    return [start(), block(0, "text", text=""), *deltas, stop(0), *end()]


def sse(events, newline="\n"):
    frames = (f"event: {event['type']}\ndata: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events)
    return "".join(frames).replace("\n", newline).encode()

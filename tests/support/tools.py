"""Following a reply that calls tools."""

import json


class LiveReply:
    def __init__(self, library, response):
        assert response.ok, response.text
        self._library, self.response, self.events = library, response, []
        self._lines = response.iter_lines(chunk_size=None)
        start = self.next("reply_start")
        self.id, self.conversation_id = start["reply_id"], start["conversation_id"]

    @classmethod
    def ask(cls, library, text="Go on", **fields):
        return cls(library, library.request("POST", "/replies", json={"text": text, **fields}, stream=True))

    def reloaded(self):
        self.response.close()
        return LiveReply(self._library, self._library.request("GET", f"/replies/{self.id}/events", stream=True))

    def next(self, kind):
        for line in self._lines:
            if line.startswith(b"data:"):
                self.events.append(json.loads(line[5:]))
                if self.events[-1]["type"] == kind:
                    return self.events[-1]
        raise AssertionError(f"The reply ended without {kind}: {self.events[-3:]}")

    def decide(self, request, decision="once"):
        """On a connection of its own, which any worker may take."""
        body = {"tool_use_id": request["tool_use_id"], "decision": decision}
        path = f"/replies/{self.id}/approvals"
        return self._library.request("POST", path, json=body, headers={"Connection": "close"})

    def answer(self, decision="once"):
        assert self.decide(self.next("reply_approval"), decision).status_code == 202
        return self

    def stop(self):
        self._library.call("POST", f"/replies/{self.id}/stop")

    def end(self, status="complete"):
        ending = self.next("reply_end")
        assert ending["status"] == status, ending
        self.response.close()
        return self

    def seen(self, kind):
        return [event for event in self.events if event["type"] == kind]


def call(tool, /, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def text_of(result):
    return "".join(block.get("text", "") for block in result["content"])


def results_sent(mock):
    """The tool results that end the latest request."""
    return mock.requests()[-1].body["messages"][-1]["content"]


def run_once(library, mock, tool_call):
    """The result that the model is sent for an allowed call."""
    mock.queue(blocks=[tool_call], stop_reason="tool_use")
    mock.queue("Done.")
    LiveReply.ask(library).answer().end()
    [result] = results_sent(mock)
    return result

"""Answers one message's tool calls: each runs as soon as it is allowed, alongside the others."""

import contextlib
import time
from dataclasses import dataclass

import gevent
import msgspec
from gevent.pool import Pool
from gevent.queue import Empty

from webapp.chat import approvals
from webapp.protocol.events import Json, is_whole_call
from webapp.replies.producer import Producer
from webapp.settings import Settings
from webapp.store import leases
from webapp.store.database import Database, Unavailable
from webapp.store.replies import Reply
from webapp.tools.tool import Result, Tool, text_block

MAX_PARALLEL_CALLS = 16
DENIED = Result.error("The user denied this call.")
UNANSWERED = Result.error("This call was not run, because nobody approved it in time.")
NO_ROOM = text_block("[Left out, because the conversation has no room for it.]")


@dataclass
class Room:
    """What the next request can still take. A result that overran it would block the conversation for good."""

    size: int
    images: int

    def admit(self, block: Json) -> Json:
        size, images = len(msgspec.json.encode(block)), block["type"] == "image"
        if size > self.size or (images and self.images <= 0):
            return NO_ROOM
        self.size -= size
        self.images -= images
        return block


@dataclass
class ToolRound:
    producer: Producer
    tools: dict[str, Tool]
    room: Room
    reply: Reply
    database: Database
    settings: Settings

    def answer(self, calls: list[Json]) -> bool:
        """Gives every call a result. False if the user left some unanswered."""
        running = Pool(MAX_PARALLEL_CALLS)
        try:
            if unanswered := self._ask_and_start(calls, running):
                self._list_as_asking(asking=False)
            for call in unanswered:
                self.report(call, UNANSWERED)
            running.join(raise_error=True)
            return not unanswered
        finally:
            running.kill()  # After a Stop.

    def _ask_and_start(self, calls: list[Json], running: Pool) -> list[Json]:
        decisions = self.producer.decisions
        while not decisions.empty():  # What was said before the question is no answer to it.
            decisions.get()
        allowed = self._always_allowed()
        waiting = {call["id"]: call for call in calls if call["name"] not in allowed}
        if waiting:
            self._list_as_asking(asking=True)
        for call in waiting.values():
            self.producer.emit("reply_approval", tool_use_id=call["id"], name=call["name"])
        deadline = time.monotonic() + self.settings.approval_seconds
        for call in calls:
            if call["name"] in allowed:
                running.spawn(self._run, call)
        while waiting and (answer := self._next_decision(running, deadline)):
            if answer["tool_use_id"] in waiting:  # Else it is a repeat, or another tab was first.
                self._obey(answer, waiting, running)
        return list(waiting.values())

    def _next_decision(self, running: Pool, deadline: float) -> Json | None:
        self.producer.awaits_user = lambda: not running
        try:
            return self.producer.decisions.get(timeout=max(deadline - time.monotonic(), 0))
        except Empty:
            return None
        finally:
            self.producer.awaits_user = lambda: False

    def _obey(self, answer: Json, waiting: dict[str, Json], running: Pool) -> None:
        decided = [waiting.pop(answer["tool_use_id"])]
        if answer["decision"] == "always":
            self._remember(name := decided[0]["name"])
            decided += [waiting.pop(call["id"]) for call in list(waiting.values()) if call["name"] == name]
        if not waiting:
            self._list_as_asking(asking=False)
        for call in decided:
            if answer["decision"] == "deny":
                self.report(call, DENIED)
            else:
                running.spawn(self._run, call)

    def _run(self, call: Json) -> None:
        self.producer.emit("reply_tool_run", tool_use_id=call["id"])
        seconds = self.settings.tool_seconds
        result = Result.error(f"The tool did not answer within {seconds} s, so the call was cancelled.")
        with gevent.Timeout(seconds, False):
            result = self.tools[call["name"]].run(call["input"])
        self.report(call, result)

    def report(self, call: Json, result: Result) -> None:
        content = [self.room.admit(block) for block in result.content]
        self.producer.emit("reply_tool_result", tool_use_id=call["id"], content=content, is_error=result.is_error)

    # Without the database the user is only asked once more, or misses a mark, which is no reason to end a reply.

    def _always_allowed(self) -> set[str]:
        with contextlib.suppress(Unavailable):
            return approvals.allowed(self.database, self.reply.owner_id, self.tools.values())
        return set()

    def _remember(self, name: str) -> None:
        with contextlib.suppress(Unavailable):
            approvals.allow(self.database, self.reply.owner_id, self.tools[name])

    def _list_as_asking(self, *, asking: bool) -> None:
        with contextlib.suppress(Unavailable), self.database.write() as connection:
            leases.set_asking(connection, self.reply.id, asking=asking)


def runnable_calls(message: Json, tools: dict[str, Tool], answered: Json) -> list[Json]:
    """All of the message's calls or none: the API wants each answered, and an approval must name exactly one."""
    calls = [block for block in message["content"] if block["type"] == "tool_use"]
    sound = [call for call in calls if is_whole_call(call) and call["id"] not in answered and call["name"] in tools]
    return calls if len({call["id"] for call in sound}) == len(calls) else []

"""How a chat reply goes from round to round."""

import re
from dataclasses import dataclass

import msgspec

from webapp.chat import attachments, requests
from webapp.chat.tool_round import Room, ToolRound, runnable_calls
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.producer import Producer
from webapp.replies.transcript import Transcript
from webapp.settings import Settings
from webapp.store.database import Database
from webapp.store.replies import Reply
from webapp.tools.tool import Result, Tool
from webapp.upstream import client
from webapp.upstream.client import Answer
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError
from webapp.upstream.models import Model
from webapp.upstream.retries import delay_before_retry, patience
from webapp.usage.meter import Meter

MAX_PAUSES = 5
MAX_TOOL_ROUNDS = 25
MAX_REQUEST_BYTES = 32_000_000
BUDGET_ERRORS = {402: "budget_spent", 429: "budget_held"}
HISTORY_REFUSED = re.compile(r"^messages\.\d|thinking|signature|encrypted_")
CONTAINER_GONE = (400, 404, 500)  # It has no error of its own. A portable history names no container.
TOO_MANY_ROUNDS = Result.error(f"This call was not run: one reply may have {MAX_TOOL_ROUNDS} rounds of tools.")


@dataclass
class ChatPolicy:
    settings: Settings
    database: Database
    endpoint: Endpoint
    model: Model
    reply: Reply
    request: Json
    tools: dict[str, Tool]
    has_files: bool
    meter: Meter

    def __post_init__(self) -> None:
        self._retries = self._pauses = self._tool_rounds = 0
        self._room = Room(0, 0)
        self._names_container = False
        self.patience = patience(streamed=self.request["parameters"]["stream"])

    def send(self, transcript: Transcript) -> Answer:
        so_far = transcript.contents()

        def build(database: Database) -> bytes:
            with database.read() as connection:
                branch = requests.load_branch(connection, self.reply, self.request)
            fields = requests.body(self.request, branch, so_far)
            self._names_container = "container" in fields
            return msgspec.json.encode(fields)

        try:
            body = self.database.offload(build) if self.has_files else build(self.database)
        except Refusal as error:
            raise UpstreamError("unreachable", str(error)) from error
        if len(body) > MAX_REQUEST_BYTES:
            raise UpstreamError("request_too_large", f"It has {len(body):,} bytes; the limit is {MAX_REQUEST_BYTES:,}.")
        if self.tools:
            images_left = attachments.most_pictures(self.model) - body.count(b'"type":"image"')
            self._room = Room(attachments.MAX_ENCODED_BYTES - len(body), images_left)
        try:
            self.meter.before_round(self.database, so_far["messages"], len(body))
        except Refusal as error:
            kind = BUDGET_ERRORS.get(error.status, "unreachable")
            raise UpstreamError(kind, str(error), headers=error.headers) from error
        return client.send(self.endpoint, requests.PATH, body)

    def retry(self, error: UpstreamError, transcript: Transcript) -> tuple[float, bool] | None:
        refused = error.kind == "invalid_request_error" and HISTORY_REFUSED.search(error.detail)
        if refused and transcript.portable_before is None:
            return 0, True
        delay = delay_before_retry(error, self._retries)
        self._retries += 1
        if delay is not None:
            return delay, False
        return (0, True) if self._names_container and error.status in CONTAINER_GONE else None

    def goes_on(self, producer: Producer) -> bool:
        self._retries = 0
        message = producer.transcript.rounds[-1].fold.message
        match message.get("stop_reason"):
            case "pause_turn":
                self._pauses += 1
                return self._pauses <= MAX_PAUSES
            case "tool_use" if calls := runnable_calls(message, self.tools, producer.transcript.tool_results):
                return self._answer(producer, calls)
        return False

    def _answer(self, producer: Producer, calls: list[Json]) -> bool:
        tool_round = ToolRound(producer, self.tools, self._room, self.reply, self.database, self.settings)
        self._tool_rounds += 1
        if self._tool_rounds <= MAX_TOOL_ROUNDS:
            return tool_round.answer(calls)
        for call in calls:
            tool_round.report(call, TOO_MANY_ROUNDS)
        return False

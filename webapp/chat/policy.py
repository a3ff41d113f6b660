"""How a chat reply goes from round to round."""

import re

import msgspec

from webapp.chat import requests
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.producer import Producer
from webapp.replies.transcript import Transcript
from webapp.store.database import Database
from webapp.store.replies import Reply
from webapp.upstream import client
from webapp.upstream.client import Answer
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError
from webapp.upstream.retries import delay_before_retry

MAX_PAUSES = 5
MAX_REQUEST_BYTES = 32_000_000
HISTORY_REFUSED = re.compile(r"^messages\.\d|thinking|signature|encrypted_")


class ChatPolicy:
    def __init__(self, database: Database, endpoint: Endpoint, reply: Reply, request: Json) -> None:
        self._database, self._endpoint, self._reply, self._request = database, endpoint, reply, request
        self._retries = self._pauses = 0
        self.patience = (
            1 if request["parameters"]["stream"] else 4
        )  # A whole message is silent until it is done.

    def send(self, transcript: Transcript) -> Answer:
        try:
            with self._database.read() as connection:
                branch = requests.load_branch(connection, self._reply, self._request)
        except Refusal as error:
            raise UpstreamError("unreachable", str(error)) from error
        body = msgspec.json.encode(requests.body(self._request, branch, transcript.contents()))
        if len(body) > MAX_REQUEST_BYTES:
            raise UpstreamError(
                "request_too_large", f"It has {len(body):,} bytes; the limit is {MAX_REQUEST_BYTES:,}."
            )
        return client.send(self._endpoint, requests.PATH, body)

    def retry(self, error: UpstreamError, transcript: Transcript) -> tuple[float, bool] | None:
        refused = error.kind == "invalid_request_error" and HISTORY_REFUSED.search(error.detail)
        if refused and transcript.portable_before is None:
            return 0, True
        delay = delay_before_retry(error, self._retries)
        self._retries += 1
        return None if delay is None else (delay, False)

    def goes_on(self, producer: Producer) -> bool:
        self._retries = 0
        message = producer.transcript.rounds[-1].fold.message
        if message.get("stop_reason") == "pause_turn":
            self._pauses += 1
            return self._pauses <= MAX_PAUSES
        return False

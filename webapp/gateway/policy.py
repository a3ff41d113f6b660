"""One request and no more: retries and tools are the caller's business."""

from webapp.gateway.request import Request
from webapp.replies.producer import Producer
from webapp.replies.transcript import Transcript
from webapp.upstream.client import Answer
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError
from webapp.upstream.retries import patience


class GatewayPolicy:
    def __init__(self, endpoint: Endpoint, request: Request) -> None:
        self._endpoint, self._request = endpoint, request
        self.patience = patience(streamed=bool(request.fields.stream))

    def send(self, transcript: Transcript) -> Answer:
        return self._request.send(self._endpoint)

    def retry(self, error: UpstreamError, transcript: Transcript) -> None:
        return None

    def goes_on(self, producer: Producer) -> bool:
        return False

"""The upstream's models and what each can do."""

import math
import time
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

import gevent

from webapp.protocol.events import Json
from webapp.protocol.models import EFFORTS, undated
from webapp.protocol.usage import count
from webapp.upstream import client
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError

PREFERRED_MODEL = "claude-sonnet-5-6"
FRESH_SECONDS, RETRY_SECONDS, FETCH_SECONDS, MAX_PAGES = 600, 15, 10, 10


@dataclass(frozen=True)
class Model:
    """What is not known is not offered."""

    id: str
    name: str
    max_input_tokens: int | None = None
    max_tokens: int | None = None
    efforts: list[str] = field(default_factory=list)  # Those that a user can choose.
    takes_effort: bool = False  # As a parameter. Otherwise an effort only sets a budget for thinking.
    thinking: str | None = None  # `adaptive`, or `enabled` if it thinks only when it is given a budget.
    server_tools: list[str] = field(default_factory=list)
    documents: bool = True  # Unless it is known otherwise, since proxies for Claude list no capabilities.


def fetch_models(endpoint: Endpoint) -> list[Model]:
    models: dict[str, Model] = {}
    query = {"limit": "1000"}
    for _ in range(MAX_PAGES):
        page = client.fetch_json(endpoint, f"/v1/models?{urlencode(query)}", seconds=FETCH_SECONDS)
        try:
            models |= {model.id: model for model in map(_model, page["data"])}
        except (LookupError, TypeError, AttributeError) as error:
            raise UpstreamError("broken_stream", "its model list has the wrong shape") from error
        if not (page.get("has_more") and page.get("last_id")):
            break
        query["after_id"] = page["last_id"]
    return list(models.values())


def default_model(models: list[Model]) -> str:
    listed = [model.id for model in models]
    return listed[0] if listed and PREFERRED_MODEL not in listed else PREFERRED_MODEL


def _model(entry: Json) -> Model:
    def supports(*path: str, if_unlisted: bool = False) -> bool:
        capability = entry.get("capabilities")
        for name in (*path, "supported"):
            capability = capability.get(name) if isinstance(capability, dict) else None
        return if_unlisted if capability is None else capability is True

    # Web fetch has no capability of its own; it comes with web search.
    tools = {"web_search": "web_search", "web_fetch": "web_search", "code_execution": "code_execution"}
    efforts = [effort for effort in EFFORTS if supports("effort", effort)]
    thinking = next((kind for kind in ("adaptive", "enabled") if supports("thinking", "types", kind)), None)
    return Model(
        id=str(entry["id"]),
        name=str(entry.get("display_name") or entry["id"]),
        max_input_tokens=count(entry, "max_input_tokens") or count(entry, "meta", "n_ctx") or None,
        max_tokens=count(entry, "max_tokens") or None,
        efforts=list(EFFORTS) if thinking == "enabled" and not efforts else efforts,
        takes_effort=bool(efforts),
        thinking=thinking,
        server_tools=[tool for tool, capability in tools.items() if supports("server_tools", capability)],
        # llama-server, which gives `n_ctx`, drops document blocks without a word.
        documents=supports("pdf_input", if_unlisted=not count(entry, "meta", "n_ctx")),
    )


class Catalogue:
    """One endpoint's models. Only the first use waits for them; later ones refresh in the background."""

    def __init__(self, endpoint: Endpoint, chosen_default: str | None) -> None:
        self.models: list[Model] = []
        self.error: UpstreamError | None = None
        self._endpoint, self._chosen_default = endpoint, chosen_default
        self._stale_at = math.inf
        self._first_fetch = gevent.spawn(self._refresh)

    def ready(self) -> "Catalogue":
        self._first_fetch.join()
        if time.monotonic() > self._stale_at:
            self._stale_at = math.inf
            gevent.spawn(self._refresh)
        return self

    @property
    def default(self) -> str:
        return self._chosen_default or default_model(self.models)

    def find(self, model_id: str | None) -> Model:
        """An alias such as `claude-haiku-4-5` has the abilities of the dated model that is listed for it."""
        wanted = model_id or self.default
        for model in self.models:
            if wanted in (model.id, undated(model.id)):
                return replace(model, id=wanted)
        return Model(wanted, wanted)

    def _refresh(self) -> None:
        try:
            self.models, self.error = fetch_models(self._endpoint), None
        except UpstreamError as error:
            self.error = error
        self._stale_at = time.monotonic() + (RETRY_SECONDS if self.error else FRESH_SECONDS)

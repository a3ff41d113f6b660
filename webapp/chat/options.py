"""A conversation's settings, and the request parameters that they become for a given model."""

from collections.abc import Iterable
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, UnsetType

from webapp.protocol.events import Json
from webapp.protocol.models import Effort
from webapp.tools.tool import Tool
from webapp.upstream.models import Model
from webapp.values import ID_PATTERN

MAX_TEXT_CHARS = 4_000_000  # About a full context of a million tokens.
USUAL_MAX_TOKENS = 64_000
CAUTIOUS_MAX_TOKENS = 16_000  # For a model whose limit is not known.
THINKING_BUDGETS = {"low": 2000, "medium": 8000, "high": 16_000, "xhigh": 24_000, "max": 32_000}
LEAST_BUDGET = 1024  # That the API takes.

# The oldest versions of the web tools, since newer ones run inside code execution.
SERVER_TOOLS: dict[str, Json] = {
    "web_search": {"type": "web_search_20250305", "max_uses": 10},
    "web_fetch": {"type": "web_fetch_20250910", "max_uses": 10, "citations": {"enabled": True}},
    "code_execution": {"type": "code_execution_20250825"},
}

Text = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
Id = Annotated[str, Meta(pattern=rf"\A{ID_PATTERN}\Z")]


class Options(msgspec.Struct, forbid_unknown_fields=True):
    """Changes to the settings: an absent field stays as it is, and null goes back to the default."""

    model: Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]{1,256}\Z")] | UnsetType | None = UNSET
    system: Text | UnsetType | None = UNSET
    effort: Effort | UnsetType | None = UNSET
    max_tokens: Annotated[int, Meta(ge=1, le=10_000_000)] | UnsetType | None = UNSET
    web_search: bool | UnsetType | None = UNSET
    web_fetch: bool | UnsetType | None = UNSET
    code_execution: bool | UnsetType | None = UNSET
    tools: bool | UnsetType | None = UNSET

    def applied_to(self, settings: Json) -> Json:
        merged = settings | msgspec.to_builtins(self)
        return {name: value for name, value in merged.items() if value is not None}


def parameters(settings: Json, model: Model, own_tools: Iterable[Tool] = ()) -> Json:
    """A setting that the model does not have is left out, so that changing the model never breaks a chat."""
    wanted = settings.get("max_tokens") or (USUAL_MAX_TOKENS if model.max_tokens else CAUTIOUS_MAX_TOKENS)
    max_tokens = min(wanted, model.max_tokens or wanted)
    effort = settings["effort"] if settings.get("effort") in model.efforts else None
    tools = [SERVER_TOOLS[name] | {"name": name} for name in model.server_tools if settings.get(name)]
    optional = {
        "system": settings.get("system", "").strip(),
        "thinking": _thinking(model, effort, max_tokens),
        "output_config": model.takes_effort and effort and {"effort": effort},
        "tools": tools + [tool.definition for tool in own_tools],
    }
    return {
        "model": model.id,
        "max_tokens": max_tokens,
        "cache_control": {"type": "ephemeral"},
        **{name: value for name, value in optional.items() if value},
    }


def _thinking(model: Model, effort: str | None, max_tokens: int) -> Json | None:
    if model.thinking == "adaptive":
        return {"type": "adaptive", "display": "summarized"}
    if model.thinking != "enabled" or effort is None:
        return None
    budget = min(THINKING_BUDGETS[effort], max_tokens // 2)  # The answer needs room too.
    return {"type": "enabled", "budget_tokens": budget} if budget >= LEAST_BUDGET else None

"""Options that depend on the model, the API version or each other."""

from webapp.mock.errors import ApiError, invalid
from webapp.mock.models import Model
from webapp.mock.prompt import message_parts, parts, with_nested
from webapp.mock.rules.shape import is_own_tool
from webapp.protocol.events import Json

SAMPLING_DEFAULTS = {"temperature": 1, "top_p": 1, "top_k": None}
MOST_CACHE_MARKERS = 4


def check_version(request: Json, version: str) -> None:
    """The refusals that came after 2023-06-01."""
    unsupported = f"not supported with anthropic-version {version}"
    for name in SAMPLING_DEFAULTS:
        if name in request:
            raise invalid(name, unsupported)
    for part in message_parts(request):
        if (part.role, part.type) == ("assistant", "document"):
            raise invalid(part.path, f"a document in an assistant message is {unsupported}")
        if (part.role, part.type) == ("user", "text") and part.block.get("citations"):
            raise invalid(part.path, f"citations in a user message are {unsupported}")


def check_options(request: Json, model: Model) -> None:
    def unsupported(path: str, value: object) -> ApiError:
        return invalid(path, f"{value!r} is not supported for {model.id}")

    thinking = request.get("thinking") or {}
    effort = (request.get("output_config") or {}).get("effort")
    choice = (request.get("tool_choice") or {}).get("type")
    limit = request.get("max_tokens")
    if thinking and thinking["type"] not in model.thinking:
        raise unsupported("thinking.type", thinking["type"])
    if effort is not None and effort not in model.efforts:
        raise unsupported("output_config.effort", effort)
    if thinking.get("type") == "disabled" and effort in ("xhigh", "max") and model.is_from(5, 0):
        raise invalid("thinking.type", f"'disabled' is not supported at effort {effort!r}")
    if choice in ("any", "tool") and not model.forces_tools:
        raise unsupported("tool_choice.type", choice)
    for name, default in SAMPLING_DEFAULTS.items():
        if request.get(name) not in (None, default) and model.is_from(4, 7):
            raise unsupported(name, request[name])
    if limit and model.output and limit > model.output:
        raise invalid("max_tokens", f"{limit} > {model.output} is not supported for {model.id}")
    if limit == 0 and request.get("stream"):
        raise invalid("max_tokens", "0 is not supported with stream")
    if limit and thinking.get("budget_tokens", 0) >= limit:
        raise invalid("max_tokens", "must be greater than thinking.budget_tokens")
    if not all(sequence.strip() for sequence in request.get("stop_sequences") or ()):
        raise invalid("stop_sequences", "each stop sequence must contain non-whitespace")
    names = [str(tool["name"]) for tool in request.get("tools") or () if "name" in tool]
    if len(set(names)) < len(names):
        raise invalid("tools", "Tool names must be unique.")


def check_cache_markers(request: Json) -> None:
    marked = [inner for part in parts(request) for inner in with_nested(part) if inner.block.get("cache_control")]
    for part in marked:
        if part.type == "text" and not part.block.get("text"):
            raise invalid(part.path, "cache_control cannot be set for empty text blocks")
    markers = [(f"{part.path}.cache_control", part.block["cache_control"]) for part in marked]
    if request.get("cache_control"):
        markers.append(("cache_control", request["cache_control"]))
    if len(markers) > MOST_CACHE_MARKERS:
        raise ApiError(
            400,
            f"A maximum of {MOST_CACHE_MARKERS} blocks with cache_control may be provided. Found {len(markers)}.",
        )
    after_short = False
    for path, marker in markers:
        if marker.get("ttl") != "1h":
            after_short = True
        elif after_short:
            raise invalid(path, "a ttl='1h' cache_control block must not come after a ttl='5m' one")


def check_countable(request: Json) -> None:
    for index, tool in enumerate(request.get("tools") or ()):
        if not is_own_tool(tool):
            raise invalid(f"tools.{index}", "server tools are not supported when counting tokens")
    for part in (inner for outer in message_parts(request) for inner in with_nested(outer)):
        if part.type in ("image", "document") and part.block["source"]["type"] in ("url", "file"):
            raise invalid(part.path, "url and file sources are not supported when counting tokens")

"""What the real API refuses, as pure functions that raise its errors."""

from webapp.mock.errors import ApiError
from webapp.mock.models import find_model
from webapp.mock.prompt import prompt_tokens
from webapp.mock.rules.attachments import check_attachments
from webapp.mock.rules.history import check_history
from webapp.mock.rules.options import check_cache_markers, check_countable, check_options, check_version
from webapp.mock.rules.shape import check_shape
from webapp.mock.rules.thinking import check_thinking
from webapp.mock.seals import Issued
from webapp.protocol.events import Json

VERSIONS = ("2023-06-01", "2026-10-21")


def check_request(
    request: Json,
    issued: Issued | None = None,
    *,
    version: str = VERSIONS[-1],
    beta: bool = False,
    counting: bool = False,
) -> None:
    """Raise the `ApiError` that this Messages body would get. With `counting` it is a count_tokens body."""
    issued = issued or Issued()
    check_shape(request, issued.block_types, beta=beta, counting=counting)
    model = find_model(request["model"])
    if version != VERSIONS[0]:
        check_version(request, version)
    check_options(request, model)
    check_cache_markers(request)
    check_history(request, model, issued)
    check_attachments(request, model)
    check_thinking(request, issued)
    if counting:
        check_countable(request)
    elif (tokens := prompt_tokens(request)) > model.context:
        raise ApiError(400, f"prompt is too long: {tokens} tokens > {model.context} maximum")

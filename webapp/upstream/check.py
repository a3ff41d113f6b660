"""Finds out whether a key works, at next to no cost."""

import msgspec

from webapp.settings import ANTHROPIC_URL
from webapp.upstream import client
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError
from webapp.upstream.models import FETCH_SECONDS, default_model, fetch_models

KEY_REFUSED = (401, 402, 403)


def check_key(endpoint: Endpoint, model: str | None) -> None:
    """Raises `UpstreamError` if it does not."""
    models = []
    try:
        models = fetch_models(endpoint)
    except UpstreamError as error:
        if error.status not in (404, 405):
            raise
    if endpoint.base_url == ANTHROPIC_URL:
        return
    # Some gateways list no models, and some list them to anyone, so they are asked for one token.
    probe = {
        "model": model or default_model(models),
        "max_tokens": 1,
        "messages": [{"role": "user", "content": "Hi"}],
    }
    try:
        client.fetch_json(endpoint, "/v1/messages", msgspec.json.encode(probe), seconds=FETCH_SECONDS)
    except UpstreamError as error:
        if error.status in KEY_REFUSED or not models:
            raise

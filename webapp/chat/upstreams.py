"""Which upstream answers: the environment's, else the one saved from the page, else the scripted one."""

import functools

import msgspec

from webapp import values
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.settings import ANTHROPIC_URL, Settings
from webapp.store import config
from webapp.store.database import Database
from webapp.upstream.check import check_key
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError
from webapp.upstream.models import Catalogue

SAVED = "upstream"


class Credentials(msgspec.Struct, forbid_unknown_fields=True):
    """The key is always required, so a new base URL never inherits the old key."""

    key: str
    base_url: str | None = None
    bearer: bool = False


class Upstreams:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._catalogues = functools.lru_cache(maxsize=4)(self._new_catalogue)

    @functools.cached_property
    def demo(self) -> Endpoint:
        from webapp import mock

        server = mock.serve("127.0.0.1", 0, control=False)
        return Endpoint(f"http://127.0.0.1:{server.server_port}", "demo", demo=True)

    def current(self) -> Endpoint:
        return self._fixed() or self._saved() or self.demo

    def catalogue(self, endpoint: Endpoint) -> Catalogue:
        return self._catalogues(endpoint).ready()

    def describe(self, *, admin: bool) -> Json:
        endpoint, fixed = self.current(), self._fixed()
        prompts = []
        if endpoint.demo:
            from webapp.mock import DEMO_PROMPTS

            prompts = [prompt._asdict() for prompt in DEMO_PROMPTS]
        shown_url = (self._settings.base_url if admin else ANTHROPIC_URL) if endpoint.demo else endpoint.base_url
        return {
            "demo": endpoint.demo,
            "source": "demo" if endpoint.demo else "environment" if fixed else "saved",
            "base_url": shown_url,
            "bearer": endpoint.bearer,
            "editable": admin and not fixed,
            "demo_prompts": prompts,
        }

    def save(self, credentials: Credentials | None) -> None:
        if self._fixed():
            raise Refusal("The upstream was fixed when Rillet started, by the environment or by --demo.", 409)
        if credentials:
            credentials = _tidy(credentials, self._settings.base_url)
            _check(self._endpoint(**msgspec.structs.asdict(credentials)), self._settings.model)
        with self._database.write() as connection:
            config.put(connection, SAVED, credentials)

    def _fixed(self) -> Endpoint | None:
        if self._settings.demo or self._settings.public_demo:
            return self.demo
        key = self._settings.api_key or self._settings.auth_token
        return self._endpoint(self._settings.base_url, key, not self._settings.api_key) if key else None

    def _saved(self) -> Endpoint | None:
        with self._database.read() as connection:
            saved = config.get(connection, SAVED)
        return self._endpoint(**saved) if saved else None

    def _endpoint(self, base_url: str, key: str, bearer: bool) -> Endpoint:
        headers = self._settings.custom_headers if base_url == self._settings.base_url else ()
        return Endpoint(base_url, key, bearer, self._settings.api_version, custom_headers=headers)

    def _new_catalogue(self, endpoint: Endpoint) -> Catalogue:
        return Catalogue(endpoint, None if endpoint.demo else self._settings.model)


def _tidy(credentials: Credentials, usual_url: str) -> Credentials:
    subject = "The key"
    try:
        key = values.header_value(credentials.key.strip())
        subject = "The base URL"
        base_url = values.base_url((credentials.base_url or "").strip() or usual_url)
    except ValueError as error:
        raise Refusal(f"{subject} {error}.") from None
    return Credentials(key, base_url, credentials.bearer)


def _check(endpoint: Endpoint, model: str | None) -> None:
    try:
        check_key(endpoint, model)
    except UpstreamError as error:
        raise Refusal(error.in_full) from error

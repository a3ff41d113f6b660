"""Where requests go, and how they prove who sends them."""

from dataclasses import dataclass, field

from webapp.settings import ANTHROPIC_URL

CURRENT_VERSION = "2026-10-21"
COMPATIBLE_VERSION = "2023-06-01"  # The one that other hosts were built for.
SHORTEST_SECRET = 12  # A placeholder such as "local" is no secret, and blanking it would garble messages.


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key: str = field(repr=False)
    bearer: bool = False
    api_version: str | None = None
    demo: bool = False
    custom_headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def public_headers(self) -> dict[str, str]:
        usual = CURRENT_VERSION if self.base_url == ANTHROPIC_URL else COMPATIBLE_VERSION
        return {"anthropic-version": self.api_version or usual, "content-type": "application/json"}

    @property
    def secret_headers(self) -> dict[str, str]:
        """Never stored or shown. Custom ones often hold a gateway's own token."""
        auth = {"authorization": f"Bearer {self.key}"} if self.bearer else {"x-api-key": self.key}
        return auth | dict(self.custom_headers)

    @property
    def auth_scheme(self) -> str:
        return "bearer" if self.bearer else "x-api-key"

    def without_key(self, text: bytes) -> bytes:
        """Some gateways quote the key in their errors."""
        tokens = (value.split()[-1] for name, value in self.custom_headers if not name.startswith("anthropic-"))
        for secret in (self.key, *tokens):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret.encode(), b"[key]")
        return text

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

    @property
    def public_headers(self) -> dict[str, str]:
        usual = CURRENT_VERSION if self.base_url == ANTHROPIC_URL else COMPATIBLE_VERSION
        return {"anthropic-version": self.api_version or usual, "content-type": "application/json"}

    @property
    def auth_header(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.key}"} if self.bearer else {"x-api-key": self.key}

    @property
    def auth_scheme(self) -> str:
        return "bearer" if self.bearer else "x-api-key"

    def without_key(self, text: bytes) -> bytes:
        """Some gateways quote the key in their errors."""
        return text.replace(self.key.encode(), b"[key]") if len(self.key) >= SHORTEST_SECRET else text

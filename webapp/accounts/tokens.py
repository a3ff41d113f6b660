"""Secrets that are handed out once and kept only as a hash."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(token: str) -> str:
    """A fast hash is enough, since a token is too random to guess."""
    return hashlib.sha256(token.encode()).hexdigest()

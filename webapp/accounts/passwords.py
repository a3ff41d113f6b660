"""Passwords, hashed with scrypt."""

import functools
import unicodedata

from gevent.lock import Semaphore
from werkzeug.security import check_password_hash, generate_password_hash

from webapp.accounts.tokens import new_token
from webapp.errors import Refusal
from webapp.threads import in_thread

MIN_CHARS, MAX_CHARS = 8, 1000

_hashers = Semaphore(2)  # A hash takes 32 MB, and the rest of the thread pool has other work.


def hashed(password: str) -> str:
    if not MIN_CHARS <= len(password) <= MAX_CHARS:
        raise Refusal(f"A password must have {MIN_CHARS} to {MAX_CHARS:,} characters.")
    with _hashers:
        return in_thread(lambda: generate_password_hash(_composed(password), "scrypt"))


def matches(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash as with one, so that the time does not tell which names exist."""
    known = password_hash or _decoy()
    with _hashers:
        return in_thread(lambda: check_password_hash(known, _composed(password[: MAX_CHARS + 1])))


def _composed(password: str) -> str:
    """Keyboards differ in how they encode an accent."""
    return unicodedata.normalize("NFKC", password)


@functools.cache
def _decoy() -> str:
    return hashed(new_token())

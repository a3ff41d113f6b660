"""The short texts that people type: the names of members and keys, and notes."""

import unicodedata

from webapp.errors import Refusal

MAX_NAME_CHARS = 100


def folded(name: str) -> str:
    """Letter case, spacing and the encoding of accents do not tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def one_line(text: str, what: str) -> str:
    text = " ".join(text.split())
    if len(text) > MAX_NAME_CHARS or not text.isprintable():
        raise Refusal(f"{what} can have up to {MAX_NAME_CHARS} characters, all of them visible.")
    return text


def required_line(text: str, what: str) -> str:
    if not (text := one_line(text, what)):
        raise Refusal(f"{what} cannot be empty.")
    return text

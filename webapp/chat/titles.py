"""The titles of conversations and the names of projects."""

import re

from webapp.errors import Refusal

TITLE_CHARS = 60
MAX_NAME_CHARS = 200


def title_from(text: str, most_chars: int = TITLE_CHARS) -> str:
    words = _one_line(text.strip()[: 20 * most_chars])
    if len(words) <= most_chars:
        return words or "New chat"
    whole_words = words[:most_chars].rpartition(" ")[0]
    return (whole_words if len(whole_words) > most_chars // 2 else words[: most_chars - 1]) + "…"


def name_from(text: str, what: str) -> str:
    """One that the user typed."""
    name = _one_line(text)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise Refusal(f"The {what} must have from 1 to {MAX_NAME_CHARS} characters.")
    return name


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())

"""A conversation's title."""

import re

TITLE_CHARS = 60


def title_from(text: str) -> str:
    words = " ".join(re.sub(r"[\x00-\x1f]", " ", text.strip()[: 20 * TITLE_CHARS]).split())
    if len(words) <= TITLE_CHARS:
        return words or "New chat"
    whole_words = words[: TITLE_CHARS + 1].rpartition(" ")[0]
    return (whole_words if len(whole_words) > TITLE_CHARS // 2 else words[:TITLE_CHARS]) + "…"

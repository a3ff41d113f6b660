"""Writes any text as Markdown that shows just that."""

import re


def escaped(text: str) -> str:
    """Brackets become entities, since with backslashes they would enclose a formula."""
    return re.sub(r"[\\`*_<>#&~$]", r"\\\g<0>", " ".join(text.split())).replace("[", "&#91;").replace("]", "&#93;")


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{re.sub(r'[^A-Za-z0-9+#-]', '', language)}\n{code.rstrip()}\n{fence}"


def link(title: str, url: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\\]+", url):
        return escaped(title)
    return f"[{escaped(title)}](<{url}>)"

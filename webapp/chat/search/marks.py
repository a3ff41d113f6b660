"""Takes Markdown's commonest marks out of a reply, so that a snippet reads as the page does. Code stays as it is."""

import re

# Each kind captures the text that stays. All but a fence are bounded, so one pass is linear.
_MARKED = re.compile(
    r"""
    (?=[\n`*~\[!])(?:
      \n[ ]{0,8}(?P<fence>`{3,}+|~{3,}+)[^\n`]*+(?=\n)(?P<block>(?s:.*?))(?:\n[ ]{0,8}(?P=fence)|\Z)
    | \n[-*_|: ]{3,}+(?=\n|\Z)                       # A rule, or the line under a table's head.
    | \n\|(?P<row>[^\n]*+)
    | \n[ ]{0,8}(?:(?:\#{1,6}|[-*+>])[ ])++          # A heading, bullet or quote.
    | `(?P<code>[^`\n]{1,500}+)`
    | !?\[(?P<label>[^\[\]\n]{0,500}+)\]\([^()\n]{0,2000}+\)
    | (?<![0-9A-Za-z*~])(?P<mark>\*{1,3}+|~~)(?P<stressed>\S.{0,500}?)(?<=\S)(?P=mark)
    )""",
    re.VERBOSE,
)
_FENCE = re.compile(r"\n[ ]{0,8}(`{3,}+|~{3,}+)([^\n]*+)")


def without_marks(markdown: str, start: int, end: int) -> str:
    """Of a passage only, which begins as code if it starts inside a fence."""
    return _plain(f"{_open_fence(markdown, start)}\n{markdown[start:end]}")


def _plain(markdown: str) -> str:
    return _MARKED.sub(_kept, f"\n{markdown}").lstrip()


def _open_fence(markdown: str, at: int) -> str:
    fence = ""
    for marks, rest in _FENCE.findall(f"\n{markdown[:at]}"):
        if fence and marks.startswith(fence):
            fence = ""
        elif not fence and "`" not in rest:
            fence = marks
    return fence


def _kept(marked: re.Match[str]) -> str:
    if code := marked["block"] or marked["code"]:
        return code
    if row := marked["row"]:
        return "\n" + _plain(row.replace("|", " "))
    if words := marked["label"] or marked["stressed"]:
        return _plain(words)
    return "\n"

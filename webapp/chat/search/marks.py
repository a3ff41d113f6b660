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


def without_marks(markdown: str) -> str:
    return _MARKED.sub(_kept, f"\n{markdown}").lstrip()


def _kept(marked: re.Match[str]) -> str:
    if code := marked["block"] or marked["code"]:
        return code
    if row := marked["row"]:
        return "\n" + without_marks(row.replace("|", " "))
    if words := marked["label"] or marked["stressed"]:
        return without_marks(words)
    return "\n"

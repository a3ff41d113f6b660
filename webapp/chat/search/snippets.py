"""The few words around a hit, with what was looked for marked."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence

from webapp.chat.search.marks import without_marks
from webapp.chat.search.words import INDIC, UNSPACED, WORD_CHARACTERS, fold
from webapp.protocol.events import Json
from webapp.store.fulltext import Phrase

LEAD_CHARS, SNIPPET_CHARS = 24, 140
BLOCK_CHARS = 1000  # A long text is read in blocks, and only as far as its first hit.
SKIM_CHARS = 16 * BLOCK_CHARS
PASSAGE_CHARS = 5000  # More than a snippet takes, however many marks and links it has.

_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACED_LETTER = rf"(?:[^\W{UNSPACED}]|[{INDIC}])"


def pattern_for(phrases: Sequence[Phrase]) -> re.Pattern[str]:
    """Finds in folded text what the index finds among its words."""
    return re.compile("|".join(sorted(map(_pattern, phrases), key=len, reverse=True)))


def snippet(text: str, pattern: re.Pattern[str], *, markdown: bool = False) -> list[Json]:
    """Pieces of `{"text", "match"}`."""
    whole = unicodedata.normalize("NFC", text)
    left, right = _passage(whole, pattern)
    text = without_marks(whole, left, right) if markdown else ""
    if not (spans := _first_spans(text, pattern)):  # Also for a hit that only the source shows, as in a link's address.
        text = whole[left:right]
        spans = _first_spans(text, pattern)
    first = spans[0][0] if spans else 0
    start = max(0, first - LEAD_CHARS)
    if start and (space := re.search(r"\s+", text[start:first])):
        start += space.end()
    end = start + SNIPPET_CHARS
    edges = [start, *(min(edge, end) for span in spans for edge in span), end]
    texts = [re.sub(r"[\s\x00-\x1f]+", " ", text[slice(*ends)]) for ends in itertools.pairwise(edges)]
    texts[0] = "…" * (left + start > 0) + texts[0].lstrip()
    texts[-1] += "…" * (end < len(text) or right < len(whole))
    return [{"text": piece, "match": at % 2 == 1} for at, piece in enumerate(texts) if piece]


def _passage(text: str, pattern: re.Pattern[str]) -> tuple[int, int]:
    """The start and end of the lines around a long text's first hit. Only those are worth taking the marks out of."""
    spans = _first_spans(text, pattern) if len(text) > PASSAGE_CHARS else []
    first = spans[0][0] if spans else 0
    return text.rfind("\n", 0, max(0, first - BLOCK_CHARS)) + 1, first + PASSAGE_CHARS


def _first_spans(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """The hits in and just after the first block that has one."""
    for start in _likely_blocks(text, pattern):
        before = min(start, 1)  # That character shows whether a word starts with the block.
        block = text[start - before : start + 2 * BLOCK_CHARS]
        if hits := list(pattern.finditer(fold(block), len(fold(block[:before])))):
            ends, offset = _folded_ends(block), start - before
            spans = [
                (offset + bisect.bisect_right(ends, hit.start()), offset + bisect.bisect_left(ends, hit.end()) + 1)
                for hit in hits
            ]
            if spans[0][0] < start + BLOCK_CHARS:
                return spans
    return []


def _likely_blocks(text: str, pattern: re.Pattern[str]) -> Iterator[int]:
    """Where blocks start. Past the first few it skims many at once, which is several times as quick."""
    for start in range(0, len(text), SKIM_CHARS):
        if not start or pattern.search(fold(text[start : start + SKIM_CHARS + BLOCK_CHARS])):
            yield from range(start, min(start + SKIM_CHARS, len(text)), BLOCK_CHARS)


def _folded_ends(text: str) -> Sequence[int]:
    """Where each character ends once the text is folded."""
    return range(1, len(text) + 1) if text.isascii() else list(itertools.accumulate(map(len, map(fold, text))))


def _pattern(phrase: Phrase) -> str:
    # The words of unspaced script overlap, so each but the last adds only its first character.
    parts = [re.escape(word[0] if _IS_UNSPACED.match(word) else word) for word in phrase.words[:-1]]
    parts.append(re.escape(phrase.words[-1]))
    if not _IS_UNSPACED.match(phrase.words[0]):
        parts[0] += f"(?<!{_SPACED_LETTER}{parts[0]})"  # Afterwards, since a pattern that starts with text is quick.
    pattern = f"[^{WORD_CHARACTERS}]*".join(parts)
    return pattern if phrase.prefix else f"{pattern}(?!{_SPACED_LETTER})"

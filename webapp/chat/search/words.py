"""Turns text into the words that are indexed, and a query into the phrases that are looked for."""

import re
import unicodedata

from webapp.errors import Refusal
from webapp.store.fulltext import Phrase

MAX_QUERY_CHARS = 500
PIECE_CHARS = 20_000  # One call on a whole long text would keep the GIL from the streams.

# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, kana, Chinese, Korean (its endings) and emoji.
UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    "\U00020000-\U0003ffff\u2600-\u27bf\U0001f300-\U0001faff"
)
INDIC = "\u0900-\u0963\u0966-\u0dff"  # Its vowel signs are parts of words, though `\w` leaves them out.
WORD_CHARACTERS = rf"\w{INDIC}{UNSPACED}"

# Accents, Hebrew and Arabic vowel points, and what is not seen at all.
_IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670"
    "\u00ad\u200c\u200d\u2060\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]"
)
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "_": " "})
_BETWEEN_WORDS = re.compile(f"[^ {WORD_CHARACTERS}]+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


class _Foldings(dict[int, str]):
    """A table for `str.translate`. It goes by single characters, so that a hit can be traced back to the text."""

    def __missing__(self, code: int) -> str:
        folded = self._folded(chr(code))
        if code < 0x20000:  # Bounds the table.
            self[code] = folded
        return folded

    def _folded(self, character: str) -> str:
        if not "\uac00" <= character <= "\ud7a3":  # A Korean syllable stays whole.
            character = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
        return _IGNORED.sub("", character).translate(_UNDECOMPOSED)


class _Spacings(_Foldings):
    """Also makes a space of whatever is no part of a word."""

    def _folded(self, character: str) -> str:
        return _BETWEEN_WORDS.sub(" ", super()._folded(character))


_FOLDINGS, _SPACINGS = _Foldings(), _Spacings()


def fold(text: str) -> str:
    """Without case, accents or differences of width."""
    return text.translate(_FOLDINGS)


def words_in(text: str) -> str:
    """With spaces between them. In unspaced script, each character starts a word of two."""
    text = unicodedata.normalize("NFC", text)
    pieces = (text[at : at + PIECE_CHARS] for at in range(0, len(text), PIECE_CHARS))
    words = "".join(piece.translate(_SPACINGS) for piece in pieces)
    return words if words.isascii() else _UNSPACED_RUN.sub(_pairs, words)


def phrases_in(query: str) -> list[Phrase]:
    """One for each part between spaces, so `load_file` finds those two words in a row."""
    if len(query) > MAX_QUERY_CHARS:
        raise Refusal(f"A search can have at most {MAX_QUERY_CHARS} characters.")
    phrases = []
    for part in dict.fromkeys(query.split()):
        if words := words_in(part).split():
            lone_letter = len(words[-1]) == 1 and not _UNSPACED_RUN.match(words[-1])
            if len(words) > 1 and _UNSPACED_RUN.match(words[-2]) and len(words[-2]) == 2:
                words.pop()  # The pair before it has its one character, and a single word is quicker to find.
            phrases.append(Phrase(words, prefix=not lone_letter))
    return phrases


def _pairs(run: re.Match[str]) -> str:
    characters = run[0]
    return f" {' '.join(map(str.__add__, characters, characters[1:] + ' '))} "

"""What a search looks for."""

from collections.abc import Sequence
from typing import NamedTuple


class Phrase(NamedTuple):
    words: Sequence[str]  # They have no punctuation, so no database reads one as syntax.
    prefix: bool  # The last word may go on.

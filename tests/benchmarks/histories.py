"""Seeded chat histories of any size, in claude.ai's format."""

import itertools
import json
import random
import statistics
import string
import time

from tests.support.exports import claude_chat

COMMON = "the of and to a in is that it for you with this as on are be can or if".split()  # noqa: SIM905
CHINESE = "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里小溪"


class Writer:
    """Words are as unevenly common as in real text (Zipf's law), and one conversation in ten is in Chinese."""

    def __init__(self):
        self._random = random.Random(1)
        invented = ("".join(self._random.choices(string.ascii_lowercase, k=3 + at % 7)) for at in range(50_000))
        self.words = [*COMMON, *invented]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, words, *, chinese=False):
        if chinese:
            return "。".join("".join(self._random.choices(CHINESE, k=20)) for _ in range(words // 10))
        return " ".join(self._random.choices(self.words, cum_weights=self._weights, k=words))

    def chat(self, number, exchanges):
        """Prompts have 40 words, and replies 300."""
        texts = [self.text(words, chinese=number % 10 == 9) for words in (40, 300) * exchanges]
        return claude_chat(f"chat-{number}", *texts, name=self.text(5), updated_at=1790000000 + number)

    def export(self, conversations, exchanges):
        return json.dumps([self.chat(number, exchanges) for number in range(conversations)]).encode()


def milliseconds(action, runs=15):
    """The median and the slowest."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times), max(times)

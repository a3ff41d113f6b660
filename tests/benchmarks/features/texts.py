"""Seeded text, files and exports of any size."""

import itertools
import json
import random
import string

from PIL import Image

from tests.support.exports import claude_chat
from tests.support.samples import pdf, saved

COMMON = "the of and to a in is that it for you with this as on are be can or if".split()  # noqa: SIM905
CHINESE = "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里小溪"
CHARS_PER_TOKEN = 4


class Writer:
    """Words are as unevenly common as in real text (Zipf's law). Every writer knows the same ones."""

    def __init__(self, seed=1):
        inventor = random.Random(0)
        invented = ("".join(inventor.choices(string.ascii_lowercase, k=3 + at % 7)) for at in range(50_000))
        self.words = [*COMMON, *invented]
        self.random = random.Random(seed)
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, words, *, chinese=False):
        if chinese:
            return "。".join("".join(self.random.choices(CHINESE, k=20)) for _ in range(words // 10 + 1))
        return " ".join(self.random.choices(self.words, cum_weights=self._weights, k=words))

    def usual_word(self):
        return self.random.choice(self.words[100:300])

    def prompt(self, *, chinese=False):
        """Most are a line or two, and a few are pages."""
        return self.text(1 + int(self.random.lognormvariate(3.2, 1)), chinese=chinese)

    def reply(self, tokens=None, *, chinese=False):
        """Markdown, of 400 tokens on average."""
        chars = CHARS_PER_TOKEN * (tokens or self.random.lognormvariate(5.6, 0.7))
        blocks = []
        while chars > 0:
            blocks.append(self.text(60, chinese=True) if chinese else self._block())
            chars -= len(blocks[-1].encode()) + 2
        return "\n\n".join(blocks)

    def turns(self, exchanges, *, chinese=False):
        return [write(chinese=chinese) for write in (self.prompt, self.reply) * exchanges]

    def file(self, number):
        """A name and its data: by turns a photo of 12 megapixels, notes, a screenshot and a PDF."""
        match number % 4:
            case 0:
                return f"photo-{number}.jpg", saved(self._picture((4000, 3000), Image.Resampling.BICUBIC), "JPEG")
            case 1:
                return f"notes-{number}.md", self.reply(10_000).encode()
            case 2:
                return f"screen-{number}.png", saved(self._picture((1920, 1080), Image.Resampling.NEAREST), "PNG")
        return f"paper-{number}.pdf", pdf(pages=20, padding=1_000_000)

    def chat(self, exchanges):
        """A conversation in claude.ai's format. One in ten is in Chinese."""
        texts = self.turns(exchanges, chinese=self.random.random() < 0.1)
        return claude_chat(self.random.randbytes(16).hex(), *texts, name=self.text(5))

    def export(self, conversations, exchanges=5):
        return json.dumps([self.chat(exchanges) for _ in range(conversations)]).encode()

    def _block(self):
        text, lines = self.text, range(self.random.randint(2, 7))
        match self.random.randrange(10):
            case 0:
                return f"## {text(4)}"
            case 1 | 2:
                return "\n".join(f"- **{text(2)}** {text(9)}" for _ in lines)
            case 3:
                return "\n".join(["```python", *(f"{text(1)} = {text(1)}({at}, '{text(3)}')" for at in lines), "```"])
            case 4:
                rows = (f"| {text(2)} | {text(4)} | {at} |" for at in lines)
                return "\n".join([f"| {text(1)} | {text(1)} | {text(1)} |", "|---|---|---|", *rows])
        return ". ".join(text(self.random.randint(5, 20)).capitalize() for _ in lines) + f", `{text(1)}`."

    def _picture(self, size, smoothing):
        width, height = size[0] // 16, size[1] // 16
        return Image.frombytes("RGB", (width, height), self.random.randbytes(3 * width * height)).resize(
            size, smoothing
        )

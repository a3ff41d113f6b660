"""Seeded properties over generated and recorded text. properties.js has the checks."""

import pytest
from playwright.sync_api import expect

from tests.support.recordings import RECORDINGS, expected_message, needs_recordings

CHECK = "([property, ...rest]) => check(window[property], ...rest)"


@pytest.fixture
def warm(markdown):
    """With the libraries loaded, so that neither side of a comparison is still waiting for one."""
    samples = {
        "python": "def",
        "js": "if",
        "rust": "fn",
        "sh": "if",
        "html": "<a>",
        "yaml": "# a",
        "tex": r"\a",
    }
    root = markdown.show("$x$\n" + "".join(f"```{name}\n{code}\n```\n" for name, code in samples.items()))
    expect(root.locator(".code:has(.group > span), .katex")).to_have_count(len(samples) + 1)
    return markdown


@pytest.fixture
def recorded():
    messages = filter(None, map(expected_message, RECORDINGS))
    texts = [
        "".join(block.get(kind, "") for block in message["content"])
        for message in messages
        for kind in ("text", "thinking")
    ]
    assert sum(map(len, texts)) > 10_000
    return [text for text in texts if text]


@pytest.mark.parametrize(("kind", "count"), [("soup", 2000), ("short", 200), ("long", 12), ("prose", 30)])
def test_any_cut_gives_the_page_that_the_whole_text_gives(warm, kind, count):
    assert warm.run(CHECK, ["cutMatchesWhole", kind, count]) is None


@pytest.mark.parametrize(("kind", "count"), [("plainSoup", 2000), ("short", 200), ("long", 20)])
def test_the_page_has_the_structure_and_text_that_plain_markdown_it_finds(markdown, kind, count):
    assert markdown.run(CHECK, ["matchesMarkdownIt", kind, count]) is None


def test_no_frame_shows_text_that_a_later_one_takes_back(markdown):
    assert markdown.run(CHECK, ["onlyGrows", "short", 150]) is None


@needs_recordings
@pytest.mark.parametrize("property_name", ["cutMatchesWhole", "onlyGrows"])
def test_recorded_replies(warm, recorded, property_name):
    assert warm.run(CHECK, [property_name, recorded]) is None


def test_every_language_colours_the_same_however_it_is_cut(markdown):
    sample = (
        "GET / HTTP/1.1\n#include <a>\nSELECT x FROM t; -- c\n\n"
        'if (a) { return "s\\"" + \'c\' + 1.5; } // c\n/* a\n b */\n'
        'FROM a\ndef f(x):\n    """a\n    b""" # c\n<a href="b">\n+ key: [1, true]\n\\b{`t ${u}\n`}\nFeature: a'
    )
    names = markdown.run("import('/static/vendor/languages.js').then(({NAMES}) => NAMES)")
    texts = [f"```{name}\n{sample}\n```" for name in names]
    root = markdown.show("\n".join(texts))

    assert len(names) >= 60
    expect(root.locator(".code:not(:has(.group > span))")).to_have_count(0, timeout=30_000)
    assert markdown.run(CHECK, ["cutMatchesWhole", texts * 3]) is None

"""Over HTTP: search. A passage costs more the longer its turn is, so the two outsize turns have a row of their own."""

import json
from urllib.parse import quote

from tests.benchmarks.features.feature import Features
from tests.support.api import text_of

OUTSIZE = ("/api/conversations/essay", "/api/conversations/attached")

feature = Features("HTTP")


def search(site, query):
    hits = json.loads(site.time("GET", f"/api/conversations?q={quote(query)}"))["conversations"]
    return [hit["id"] for hit in hits]


def searching(name, query):
    @feature(f"Search: {name}")
    def _(site):
        for path in OUTSIZE:
            site.fetch("DELETE", path)
        try:
            site.gave(len(search(site, query(site))))
        finally:
            for path in OUTSIZE:
                site.fetch("POST", f"{path}/restore")


def word_of_rank(site, rank):
    """Or of up to twice that. It is long enough to start no other word."""
    return site.writer.random.choice([word for word in site.writer.words[rank : 2 * rank] if len(word) > 5])


searching("a word in about 30 turns", lambda site: word_of_rank(site, 2 * site.size.conversations))
searching("a rare word", lambda site: word_of_rank(site, 1000))
searching("a rare word beside a common one", lambda site: f"the {word_of_rank(site, 1000)}")
searching("a usual word", lambda site: site.writer.usual_word())
searching("the commonest word", lambda _: "the")
searching("two letters", lambda site: site.writer.random.choice(site.writer.words[20:100])[:2])
searching("four common words", lambda _: "it is in the")
searching("words in a row", lambda _: "of-the")
searching("Chinese", lambda _: "小溪")


@feature("Search: the end of a long reply", "tokens")
def _(site):
    text = text_of(site.ada.call("GET", "/api/replies/essay-1"))
    assert "essay" in search(site, max(filter(str.isalpha, text.split()[-100:]), key=text.find))

"""Search, through the list's `q`."""

import json

import pytest

from tests.support.api import until
from tests.support.claude_export import conversation_of
from tests.support.library import Library

STORED = (
    "Ручей у École, cafe\u0301, ＡＰＩ, 这条小溪很清。都说好, ｶﾞｲﾄﾞ, "
    'Straße, load_file(x) NOT "quoted", 🌧 한국어를, nul\x00byte'
)


def marked(conversation):
    return [piece["text"] for piece in conversation["hit"]["snippet"] if piece["match"]]


def test_what_a_query_finds_and_marks(library, claude_mock):
    claude_mock.queue(STORED)
    library.ask("Say it")
    expected = {
        "ручей": ["Ручей"],
        "ecole": ["École"],
        "café": ["café"],
        "api": ["ＡＰＩ"],
        "小溪": ["小溪"],
        "溪": ["溪"],
        "条小溪很": ["条小溪很"],
        "ガイド": ["ｶﾞｲﾄﾞ"],
        "STRASSE": ["Straße"],
        "руч eco": ["Руч", "Éco"],
        "load_file(": ["load_file"],
        'NOT "quoted': ["NOT", "quoted"],
        "🌧️": ["🌧"],
        "한국어": ["한국어"],
        "nul\x00byte": ["nul byte"],
    }
    assert {query: marked(library.listed(q=query)[0]) for query in expected} == expected
    for query in (
        "cole",
        "清都",
        "溪小",
        "api OR missing",
        "file_load",
        "q",
        '"',
        "* ( ^ :",
        "words:api",
        "NEAR(api)",
    ):
        assert library.listed(q=query) == [], query


def test_a_passage_of_a_reply_reads_as_the_page_does(library, claude_mock):
    claude_mock.queue(
        "## Otters\n\n- **Very *sleek* fur**, `a*b*c` and [a map](https://weir.example)\n> 2 * 3 * 4\n\n"
        "| x | y |\n|---|--:|\n| ~~1~~ | 2 |\n\n```py\n# keep **this**\n```"
    )
    library.ask("Tell of **voles**")

    def passage(query):
        return "".join(piece["text"] for piece in library.listed(q=query)[0]["hit"]["snippet"]).strip()

    assert passage("otters") == "Otters Very sleek fur, a*b*c and a map 2 * 3 * 4 x y 1 2 # keep **this**"
    assert marked(library.listed(q="weir")[0]) == ["weir"]
    assert passage("voles") == "Tell of **voles**"


def test_a_passage_far_down_a_long_reply_knows_whether_it_is_code(library):
    lines, fence = "so **on**\n" * 2000, "````md\n```\n"
    text = f"{fence}{lines}an **egret** wades\n{lines}````\n{lines}a **stork** lands\n{lines}"
    library.import_(json.dumps([conversation_of("Waders", ["Go", text])]))
    egret, stork = ("".join(p["text"] for p in library.listed(q=q)[0]["hit"]["snippet"]) for q in ("egret", "stork"))
    assert "so **on** an **egret** wades so **on**" in egret
    assert "so on a stork lands so on" in stork
    assert egret[0] == egret[-1] == stork[0] == stork[-1] == "…"


def test_a_hit_names_its_turn_on_whichever_branch(library, claude_mock):
    claude_mock.queue("filler " * 3000 + "the heron waits " + "filler " * 100)
    first = library.ask("Birds")
    library.ask(conversation_id=first["conversation_id"], retry=first["reply_id"])
    [found] = library.listed(q="heron")
    assert found["hit"]["turn_id"] == first["reply_id"]
    before, match, after = (piece["text"] for piece in found["hit"]["snippet"])
    assert (before, match) == ("…filler filler the ", "heron")
    assert after.startswith(" waits filler")
    assert after.endswith("…")


def test_thinking_and_a_word_split_by_a_citation_are_found(library, claude_mock):
    blocks = [
        {"type": "thinking", "thinking": "lichen"},
        *({"type": "text", "text": t} for t in ("water", "fall")),
    ]
    claude_mock.queue(blocks=blocks)
    library.ask("Look")
    assert library.titles(q="lichen") == library.titles(q="waterfall") == ["Look"]


def test_titles_come_first_and_follow_a_rename(library):
    renamed = library.ask("Hello")["conversation_id"]
    library.ask("A question\n\n" + "and so on " * 10 + "about otters")
    library.change(renamed, title="Otters", archived=True)
    first, second = library.listed(q="otter")
    assert (first["id"], first["hit"]["turn_id"], marked(first)) == (renamed, None, ["Otter"])
    assert second["hit"]["turn_id"] is not None
    library.change(renamed, title="Beavers")
    assert library.listed(q="otter") == [second]
    assert library.titles(q="beavers", archived=1) == ["Beavers"]


def test_a_reply_is_found_once_it_ends(library, claude_mock):
    claude_mock.queue("kingfisher dives", hold_after="kingfisher")
    started = library.start("Watch")
    until(lambda: "kingfisher" in library.request("GET", f"/replies/{started['reply_id']}").text, "text came")
    assert library.titles(q="watch") == ["Watch"]
    library.call("POST", f"/replies/{started['reply_id']}/stop")
    library.request("GET", f"/replies/{started['reply_id']}/events")
    assert library.titles(q="kingfisher") == ["Watch"]


@pytest.mark.parametrize(("length", "status"), [(500, 200), (501, 400)])
def test_a_query_has_a_limit(library, length, status):
    assert library.request("GET", "/conversations", params={"q": ("ab " * 200)[:length]}).status_code == status


def test_words_far_apart_in_a_long_turn_are_found_together(library):
    library.ask("Long " + "filler " * 10 + "alder " + "filler " * 4000 + "birch-bark")
    assert len(library.listed(q="birch-bark alder")) == 1
    assert library.listed(q="bark-birch alder") == library.listed(q="alder cedar") == []


def test_pages_of_results_are_whole_and_in_order_however_common_the_word(start_rillet):
    """Enough conversations that a search has to look past the nearby ones."""
    library, numbers = Library(start_rillet()), range(160)
    every = {"reed": 1, "sedge": 4, "moss": 5, "rush": 70}  # In one chat of so many, and in a fifth as many titles.

    def words(number, rarity):
        return " ".join(word for word, step in every.items() if number % (rarity * step) == 0)

    def texts(number):
        """Some go on for long after their last hit."""
        return [f"Hello {words(number, 1)}", f"Again {words(number, 1)}", *["More"] * 54 * (number % 28 == 0)]

    library.import_(json.dumps([conversation_of(f"{n} {words(n, 5)}", texts(n), days_ago=n) for n in numbers]))
    library.delete(library.listed(q="140")[0]["id"])
    for word in every:
        held = (n for n in numbers if word in words(n, 1) and n != 140)
        found = library.listed(q=word)
        assert [int(each["title"].split()[0]) for each in found] == sorted(held, key=lambda n: word not in words(n, 5))
        assert all(each["hit"]["snippet"][0]["text"].startswith("Again") for each in found)

"""What the reader sees while text is still arriving."""

import pytest
from playwright.sync_api import expect

FRAMES = """async (text) => {
  const frames = [];
  await streamed(text.split(""), (root) => frames.push({
    text: root.textContent,
    tags: [...root.querySelectorAll("*")].map((element) => element.localName),
  }));
  return frames;
}"""
LONG = {
    "paragraph": "Some words of a sentence. " * 400,
    "lines": "a line of a poem\n" * 600,
    "list": "- an item\n" * 600,
    "code": "```\n" + "a line of code\n" * 600,
    "table": "| a | b |\n|-|-|\n" + "| cell | more |\n" * 400,
}


@pytest.mark.parametrize("text", ["call load_file now", "2 * 3 * 4", "x**2 or 2*3", "pass *args and _name on"])
def test_no_emphasis_is_invented(markdown, text):
    assert {tag for frame in markdown.run(FRAMES, text) for tag in frame["tags"]} == {"p"}


@pytest.mark.parametrize(
    "text",
    [
        "a **bold** and *slanted* and ***both*** and ~~gone~~ and `code` end",
        "see [the docs](https://example.com/a) or ![a cat](https://example.com/b.png) or <https://example.com>",
        "before\n| a | b |\n|---|---|\n| c | d |\n",
        "## Title\n- one\n  - [x] two\n1. three\n\n---\n> four\n```js\nfive\n```\n",
        "这是**重点**。one<br>two &copy;",
    ],
)
def test_no_marker_is_ever_on_screen(markdown, text):
    frames = markdown.run(FRAMES, text)
    assert not {char for frame in frames for char in frame["text"]} & set("*~`[]()|#-<>&")
    assert len({frame["text"] for frame in frames}) > 4


def test_no_half_formula_is_on_screen(markdown):
    expect(markdown.show("$a$").locator(".katex")).to_be_visible()
    frames = markdown.run(FRAMES.replace("root.textContent", "outsideMath(root)"), "a $x^2$ \\(y\\)\n$$\nz\n$$\nb")
    assert {frame["text"].replace(" ", "") for frame in frames} == {"a", "ab"}


def test_open_syntax_is_already_styled(markdown):
    markdown.start("a **bold `co")
    assert markdown.texts("strong > code") == ["co"]


def test_a_price_is_not_held_back(markdown):
    assert markdown.start("It costs $5 and").text_content() == "It costs $5 and"


def test_line_ends_and_characters_may_be_cut_in_half(markdown):
    frames = markdown.run(FRAMES, "a\r\nb 🌧\rc")
    assert frames[-1] == {"text": "ab 🌧c", "tags": ["p", "br", "br"]}
    assert all("ab 🌧c".startswith(frame["text"]) for frame in frames)


@pytest.mark.parametrize("start", ["", "- ", "> ", "## ", "```\n", "| a |\n|-|\n| ", "Filler words. " * 150])
def test_a_selection_outlives_later_deltas_and_the_end(markdown, start):
    markdown.start(f"{start}pick these words and")
    assert markdown.run("find('these words', true, false, true)")
    markdown.add(" then **more** of them." * 200 + "\n\n" + LONG["list"], step=50)
    markdown.end()
    assert markdown.run("getSelection().toString()") == "these words"


def test_a_late_definition_changes_only_the_links_that_wait_for_it(markdown):
    markdown.start("See [the docs][d] and *this*.\n\n" + "Other [text].\n\n" * 300)
    markdown.root.evaluate("""root => {
      window.changed = new Set();
      new MutationObserver((records) => records.forEach(({target}) => {
        changed.add((target instanceof Text ? target.parentElement : target)?.closest("p"));
      })).observe(root, {subtree: true, childList: true, characterData: true});
    }""")
    markdown.add("[d]: https://example.com/d\n")
    markdown.end()
    assert markdown.root.get_by_role("link", name="the docs").get_attribute("href") == "https://example.com/d"
    assert markdown.run("[...changed].filter(Boolean).map((p) => p.textContent)") == ["See the docs and this."]


@pytest.mark.parametrize("prefix", ["", "> 1. "])
@pytest.mark.parametrize("shape", LONG)
def test_the_parser_is_given_only_the_end_of_a_long_block(markdown, shape, prefix):
    text = prefix + LONG[shape].replace("\n", "\n" + prefix.replace("1.", "  "))
    markdown.start(text[:-200])
    parsed = markdown.run("text => longestParse(view, text)", text[-200:])
    assert 0 < parsed["inline"] < 1200 or shape == "code"
    assert 0 < parsed["block"] < (len(text) + 1 if shape == "paragraph" else 200)


@pytest.mark.parametrize(
    ("parts", "selector", "shown"),
    [
        (["It is **wet", " today** and", " cold."], "p", ["It is wet① today and② cold.③"]),
        (["- one\n", "- two", "\n- three"], "li", ["one①", "two②", "three③"]),
        (["| a | b |\n|-|-|\n| c", " | d |\n", "| e"], "td", ["c①", "d②", "e③", ""]),
        (
            ["See https://example.com", " [1]", " [a", "b](https://example.com)"],
            "p",
            ["See https://example.com① [1]② ab③④"],
        ),
        (["```\ncode\n```", "\nafter"], ":scope", ["code①after②"]),
        (["", "text"], ":scope", ["①text②"]),
        (["a\n\n___\n\n\n", "b"], ":scope", ["a①b②"]),
        ([""], ":scope", ["①"]),
    ],
)
def test_marks_stand_where_the_text_ended(markdown, parts, selector, shown):
    markdown.start()
    for part, label in zip(parts, "①②③④", strict=False):
        markdown.run(
            """([part, textContent]) => {
              view.append(part);
              view.mark(Object.assign(document.createElement("sup"), {textContent}));
            }""",
            [part, label],
        )
    markdown.end()
    assert markdown.texts(selector) == shown
    assert markdown.texts("a sup") == []

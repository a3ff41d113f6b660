"""What models really write comes out right."""

import re

import pytest
from playwright.sync_api import expect

TEX = "annotation"  # KaTeX keeps a formula's source in this element.


def test_prices_are_not_math(markdown):
    root = markdown.show("Tea is **$2.40** and cake is $5, so $x^2$ stays math.")
    expect(root.locator(TEX)).to_have_text(["x^2"])
    assert markdown.texts("strong") == ["$2.40"]
    assert root.text_content().startswith("Tea is $2.40 and cake is $5, so ")


@pytest.mark.parametrize(
    "text",
    [
        "From $5-$10, or $5 to $10.",
        "It is US$5 there and US$ 6 here.",
        "Between 5$ and 10$.",
        "Pay $5 or set `$HOME`.",
        "Use $HOME/$USER or $a,$b and ${x}.",
        "Cheap ($), middling ($$) or dear ($$$).",
        "$$5 is a typo\n\nand this is a paragraph",
        r"As shown in \[1\] and \[see 2\].",
    ],
)
def test_other_dollars_and_brackets_are_not_math(markdown, text):
    assert markdown.show(text).locator(".math, .code").count() == 0


@pytest.mark.parametrize(
    ("text", "tex", "display"),
    [
        ("so $a_1 * b_2 * c$ holds", "a_1 * b_2 * c", False),
        ("the $n$th and", "n", False),
        ("of CO$_2$.", "_2", False),
        ("for $2x + 1$.", "2x + 1", False),
        ("in $[0, 1[$ or", "[0, 1[", False),
        ("as $x \\to 0^-$ it", "x \\to 0^-", False),
        (r"so \( a_1 \) holds", "a_1", False),
        ("so $$a$$ holds", "a", True),
        (r"\[a\]", "a", True),
        ("Then:\n$$\na\n+ b\n\n= c\n$$\nafter", "a + b = c", True),
        ("- item\n  \\[\n  a\n  \\]", "a", True),
        (
            "$$\\begin{matrix} a\n- b \\\\[2pt] c \\end{matrix}$$",
            r"\begin{matrix} a - b \\[2pt] c \end{matrix}",
            True,
        ),
        ("```math\na\n```", "a", True),
    ],
)
def test_math(markdown, text, tex, display):
    root = markdown.show(text)
    expect(root.locator(TEX)).to_have_text([tex])
    assert root.locator(".katex-display").count() == display


def test_what_does_not_typeset_or_draw_shows_as_its_source(markdown):
    root = markdown.show("$\\nope{x}$\n\n```mermaid\nnot a diagram\n```\n```mermaid\ngraph LR\nA-->B\n```\n$y$")
    expect(root.locator(".katex, .diagram")).to_have_count(2)
    expect(root.get_by_text("$\\nope{x}$")).to_be_visible()
    expect(root.get_by_text("not a diagram")).to_be_visible()
    labels = "bars => bars.map((bar) => getComputedStyle(bar, '::before').content.includes('could not be drawn'))"
    assert root.locator(".bar").evaluate_all(labels) == [True, False]


def test_libraries_load_only_when_they_are_met(new_markdown):
    before = len(new_markdown.requests)
    new_markdown.show("Plain **text**, $5 and\n```\ncode\n```")
    new_markdown.run("quiet(document.body)")
    assert new_markdown.requests[before:] == []
    assert not [url for url in new_markdown.requests if any(x in url for x in ("katex", "mermaid", "languages"))]

    root = new_markdown.show("$x$\n```mermaid\nsequenceDiagram\nA->>B: hello\n```")
    expect(root.locator(".katex")).to_have_css("font-family", re.compile("KaTeX_Main"))
    assert root.locator(".diagram").evaluate("async (image) => (await image.decode(), image.naturalWidth)") > 0
    assert new_markdown.run("async () => (await document.fonts.load('1em KaTeX_Main')).length") == 1


def test_code_is_shown_copied_and_saved_exactly(markdown):
    source = 'p = "\\(a\\)"  \n\n\tq = "$x$ **b** &amp; <br>"\n' + "long = 1; " * 300
    root = markdown.show(f"```Python title=a.py\n{source}\n```")
    expect(root.locator(".string").first).to_have_text('"\\(a\\)"')
    assert root.text_content() == source
    assert root.locator(".bar").evaluate("bar => getComputedStyle(bar, '::before').content") == '"Python"'

    root.get_by_role("button", name="Copy code").click()
    assert markdown.clipboard() == source
    with markdown.page.expect_download() as saved:
        root.get_by_role("button", name="Download code").click()
    assert saved.value.suggested_filename == "code.py"
    assert saved.value.path().read_text() == source


def test_code_is_coloured_as_it_streams_with_state_from_the_lines_above(markdown):
    root = markdown.start('```python\ns = """one\ntwo if')
    expect(root.locator(".string")).to_have_text(['"""one', "two if"])


def test_emphasis_beside_cjk_punctuation(markdown):
    assert markdown.show("**小溪（rillet）**是一条河").text_content() == "小溪（rillet）是一条河"
    assert markdown.texts("strong") == ["小溪（rillet）"]


def test_fences_nest(markdown):
    markdown.show("````md\n```js\nlet a\n```\n````")
    assert markdown.texts("pre") == ["```js\nlet a\n```"]
    shown = markdown.show("```md\nbefore\n```js\ninside\n```\nafter\n```\nlast").text_content()
    assert shown == "before\n```js\ninsideafterlast"


@pytest.mark.parametrize(
    "text",
    [
        "Use List<String> and <your name here>",
        "<div>\n<!-- note --> <b>b</b>",
        "[^1]: Source",
        "main.py ~5 a_b_c",
    ],
)
def test_every_character_shows(markdown, text):
    root = markdown.show(text)
    assert root.inner_text() == text
    assert root.locator("p :not(br)").count() == 0


def test_br_is_the_only_html(markdown):
    root = markdown.show("| a | b |\n|-|-:|\n| one<br>two<BR />three | <i>x</i> |")
    assert root.locator("td").all_inner_texts() == ["one\ntwo\nthree", "<i>x</i>"]
    expect(root.locator("td").last).to_have_css("text-align", "right")


def test_lines_stay_lines(markdown):
    assert markdown.show("12 Mill Lane\nRiverside").inner_text() == "12 Mill Lane\nRiverside"


def test_tasks_strikethrough_and_bare_links(markdown):
    root = markdown.show("- [x] ~~a~~\n- [ ] www.example.com/b, https://example.org and c@example.com")
    assert [box.is_checked() for box in root.get_by_role("checkbox").all()] == [True, False]
    assert markdown.texts("s") == ["a"]
    assert [link.get_attribute("href") for link in root.get_by_role("link").all()] == [
        "https://www.example.com/b",
        "https://example.org",
        "mailto:c@example.com",
    ]


def test_each_block_runs_the_way_its_text_does(markdown):
    root = markdown.show("שלום world\n\nhello עולם\n\n- مرحبا\n- hello\n\n> مرحبا\n\n```\nשלום\n```")
    directions = root.locator("p, ul, li, blockquote, pre").evaluate_all(
        "all => all.map((block) => getComputedStyle(block).direction)"
    )
    assert directions == ["rtl", "ltr", "rtl", "rtl", "ltr", "rtl", "rtl", "ltr"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("a\n```py\nb = 1", "ab = 1"), ("a **b", "a **b"), ("a **", "a **"), ("$$\nx", "$$\nx")],
)
def test_a_text_that_ends_early_shows_all_of_itself_and_leaves_the_next_alone(markdown, text, shown):
    markdown.start(text)
    markdown.end()
    assert markdown.root.text_content() == shown
    assert markdown.show("next").inner_html() == '<p dir="auto">next</p>'

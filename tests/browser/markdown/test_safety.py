"""The text is untrusted: it must not run, fetch, cover the page or hang the tab."""

import pytest
from playwright.sync_api import expect

ELSEWHERE = "https://elsewhere.invalid"


def test_only_web_and_mail_addresses_become_links(markdown):
    addresses = [
        "javascript:alert(1)",
        "JaVa&#83;cript:alert(1)",
        "data:text/html,a",
        "/api/export",
        "//a.b",
        "x:y",
    ]
    root = markdown.show(
        "".join(f"[a]({to}) <{to}> ![a]({to}) [a][{n}]\n\n[{n}]: {to}\n\n" for n, to in enumerate(addresses))
        + f'[good]({ELSEWHERE} "a\\" onclick=\\"b")'
    )
    link = root.locator("[href], [src], button")
    expect(link).to_have_text(["good"])
    assert link.evaluate("a => [a.rel, a.target, a.onclick]") == ["noopener noreferrer", "_blank", None]


def test_html_stays_text(markdown):
    text = f"<script>a()</script><img src={ELSEWHERE.removeprefix('https:')} onerror=a()><style>*{{}}</style>"
    assert markdown.show(text).inner_text() == text
    assert markdown.root.locator("*").count() == 1


def test_nothing_remote_loads_until_an_image_is_clicked(markdown):
    root = markdown.show(
        f"![a cat]({ELSEWHERE}/cat.png)\n\n$\\includegraphics{{{ELSEWHERE}/a}} \\href{{{ELSEWHERE}}}{{b}}$\n"
        f'```mermaid\nflowchart LR\nA@{{ img: "{ELSEWHERE}/b" }} --> B["<img src=\'{ELSEWHERE}/c\'>"]\n```'
    )
    expect(root.locator(".katex, .diagram")).to_have_count(2)
    root.locator(".diagram").evaluate("image => image.decode()")
    assert root.locator(".math :is(a, img)").count() == 0
    assert [url for url in markdown.requests if ELSEWHERE in url] == []

    with markdown.page.expect_request(f"{ELSEWHERE}/cat.png") as request:
        root.get_by_role("button", name="Load image from elsewhere.invalid").click()
    assert "referer" not in request.value.headers


@pytest.mark.parametrize("delimiter", ["$", "$$"])
def test_a_formula_cannot_cover_other_text(markdown, delimiter):
    tex = r"\smash{\raisebox{3em}{\llap{\rule{500em}{500em}}\rlap{\rule[-20em]{500em}{500em}}}}x"
    root = markdown.show("above\n\n" * 8 + f"{delimiter}{tex}{delimiter}")
    expect(root.locator(".katex")).to_be_attached()
    assert root.evaluate("""root => [...root.children].slice(0, 8).every((p) => {
      const {left, width, top} = p.getBoundingClientRect();
      return [5, width / 2].every((x) => document.elementFromPoint(left + x, top + 5) === p);
    })""")


@pytest.mark.parametrize(
    "start_and_unit",
    [
        ("", ">", 5000),
        ("", "- ", 5000),
        ("", "[", 50_000),
        ("", "![", 20_000),
        ("", "[a](", 20_000),
        ("", "*a **a ", 10_000),
        ("", "*", 50_000),
        ("", "`a``", 20_000),
        ("", "$a", 30_000),
        ("", "\\(", 30_000),
        ("", "www.", 20_000),
        ("", "\n", 300_000),
        ("", "- a\n", 100_000),
        ("", "x", 1_000_000),
        ("```js\n", "(", 1_000_000),
        ("$$\n", "{", 50_000),
        ("|a" * 2000 + "\n" + "|-" * 2000 + "\n", "b\n", 20_000),
    ],
    ids=lambda case: repr(case[0][:6] + case[1]),
)
def test_pathological_text_ends_whole_and_in_a_bounded_page(markdown, start_and_unit):
    size = markdown.run(
        """async ([start, unit, times]) => {
          const text = `${start}${unit.repeat(times)} END`;
          const root = await streamed(text.match(/[^]{1,10000}/g));
          let depth = 0;
          for (let level = [root]; level.length; depth++) level = level.flatMap((one) => [...one.children]);
          const size = {depth, elements: root.querySelectorAll("*").length, end: root.textContent.slice(-3)};
          root.remove();
          return size;
        }""",
        start_and_unit,
    )
    assert size["end"] == "END"
    assert size["depth"] < 100
    assert size["elements"] < 160_000


@pytest.mark.parametrize(
    "tex",
    [r"\def\a#1{#1#1#1#1}\a{\a{x}}", r"\begin{alignat}{2000000000}a\end{alignat}", "{" * 1900 + "}" * 1899],
)
def test_a_formula_that_asks_for_too_much_shows_as_its_source(markdown, tex):
    root = markdown.show(f"$$\n{tex}\n$$\n\n$y$")
    expect(root.locator("p:last-child .katex")).to_be_attached()
    assert markdown.texts(".display") == [f"$$\n{tex}\n$$"]


def test_past_a_limit_the_rest_is_plain_text_and_nothing_is_lost(markdown):
    line = "word " * 200_000
    root = markdown.show(f"**before**\n\n{line}\n\n**after**")
    assert markdown.texts("strong") == ["before"]
    assert root.text_content() == f"before{line}\n\n**after**"

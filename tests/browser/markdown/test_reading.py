"""Long blocks are drawn in parts. To the reader, and to their tools, each is still one block."""

import pytest
from playwright.sync_api import expect

from tests.support.api import until

NUMBERS = range(1, 401)
TABLE = "| n | Word | Note |\n|--:|---|---|\n" + "".join(f"| {n} | w{n} | {'note ' * (n % 9)}x |\n" for n in NUMBERS)
SENTENCES = " ".join(f"This is sentence {n}." for n in NUMBERS)
LINES = "\n".join(f"this is line {n}" for n in NUMBERS)
CODE = "\n".join(f"    line({n})" + "\n" * (n % 3 == 0) for n in NUMBERS)
IS_LAID_OUT = "part => part.checkVisibility({contentVisibilityAuto: true})"
EDGES = "rows => rows.map((row) => [...row.cells].map((cell) => cell.getBoundingClientRect().right))"


@pytest.mark.parametrize(
    ("text", "copied"),
    [
        pytest.param(SENTENCES, SENTENCES, id="paragraph"),
        pytest.param("雨" * 9000, "雨" * 9000, id="no spaces"),
        pytest.param(LINES, LINES, id="lines"),
        pytest.param(LINES.replace("\n", "\n\n"), LINES.replace("\n", "\n\n"), id="paragraphs"),
        pytest.param("- " + LINES.replace("\n", "\n- "), LINES, id="list"),
        pytest.param(f"```python\n{CODE}\n```", CODE, id="code"),
        pytest.param(f"```\n{SENTENCES}\nend\n```", f"{SENTENCES}\nend", id="long line of code"),
        pytest.param(
            "|a|b|\n|-|-|\n" + "".join(f"|{n}|x|\n" for n in NUMBERS),
            "a\tb\n" + "\n".join(f"{n}\tx" for n in NUMBERS),
            id="table",
        ),
    ],
)
def test_copied_text_has_no_gaps_or_extra_breaks(markdown, text, copied):
    assert markdown.show(text).locator(".group, .piece, tbody + tbody").count() > 1
    assert markdown.copy_all().strip("\n") == copied


def test_find_reaches_every_part(markdown):
    markdown.show(f"{SENTENCES}\n\n```\n{CODE}\n```\n{TABLE}")
    for words in ("sentence 3.", "sentence 250.", "line(200)", "w399"):
        assert markdown.run("words => find(words, true, false, true)", words), words


def test_a_huge_text_is_laid_out_only_near_the_screen_yet_found_and_copied_whole(markdown):
    text = "\n\n".join(f"Paragraph {n} {'word ' * 50}ends." for n in range(800))
    last = markdown.show(text).locator("p").last
    assert not last.evaluate(IS_LAID_OUT)
    assert markdown.run("find('Paragraph 700 ')")
    assert markdown.copy_all().strip("\n") == text


def test_a_huge_table_is_laid_out_only_near_the_screen(markdown):
    rows = markdown.show("| a | b |\n|-|-|\n" + f"| {'word ' * 50} | end |\n" * 800).locator("tr")
    assert not rows.last.evaluate(IS_LAID_OUT)
    assert rows.last.evaluate_all(EDGES)[0] == pytest.approx(rows.first.evaluate_all(EDGES)[0], abs=1)


def test_far_parts_are_skipped_behind_a_dialog_and_the_reader_keeps_their_place(markdown):
    root = markdown.show("\n\n".join([SENTENCES[:400]] * 100) + f"\n\n{TABLE}")
    far = [root.locator("p").nth(20), root.locator("tr").last]
    root.locator("tr").first.scroll_into_view_if_needed()
    place = "new Promise(requestAnimationFrame).then(() => [scroller.scrollTop, scroller.scrollHeight])"
    before = markdown.run(place)
    dialog = markdown.page.evaluate_handle("document.body.appendChild(document.createElement('dialog'))")
    try:
        dialog.evaluate("dialog => dialog.showModal()")
        assert markdown.run(place) == before
        assert not any(part.evaluate(IS_LAID_OUT) for part in far)
    finally:
        dialog.evaluate("dialog => dialog.remove()")
    assert markdown.run(place) == before
    assert all(part.evaluate(IS_LAID_OUT) for part in far)


def test_print_cuts_nothing_off(markdown):
    wide = "|" + " a-wide-heading |" * 12 + "\n|" + "-|" * 12 + "\n" + ("|" + " content |" * 12 + "\n") * 40
    root = markdown.show(f"```\n{SENTENCES}\n```\n{wide}")
    clipped = "all => all.filter((box) => box.scrollWidth > box.clientWidth + 1).length"
    boxes = root.locator("pre, .table, .group")
    assert boxes.evaluate_all(clipped) == 2
    markdown.page.emulate_media(media="print")
    try:
        assert boxes.evaluate_all(clipped) == 0
        edges = root.locator("tr").evaluate_all(EDGES)
        assert all(row == pytest.approx(edges[0], abs=1) for row in edges)
    finally:
        markdown.page.emulate_media(media="screen")


def accessibility_tree(markdown):
    session = markdown.context.new_cdp_session(markdown.page)
    nodes = session.send("Accessibility.getFullAXTree")["nodes"]
    session.detach()
    return [node["role"]["value"] for node in nodes if not node["ignored"]]


def test_a_long_table_is_one_table_with_aligned_columns(markdown):
    root = markdown.start(TABLE)
    roles = accessibility_tree(markdown)
    assert [roles.count(role) for role in ("table", "columnheader", "row", "cell")] == [1, 3, 401, 1200]

    edges = root.locator("tr").evaluate_all(EDGES)
    assert all(row == edges[0] for row in edges)
    assert edges[0][2] - edges[0][1] > 2 * (edges[0][1] - edges[0][0])


def test_a_wide_table_skips_its_far_rows_while_it_grows_and_stays_one_aligned_table(markdown):
    rows = "".join(f"| {'w' * (n % 90)} | `{n}` {'| some longer words ' * 10}|\n" for n in range(150))
    root = markdown.start("| heading " * 12 + "|\n" + "|-" * 12 + "|\n" + rows)
    skipped = "rows => rows.some((row) => !row.checkVisibility({contentVisibilityAuto: true}))"
    until(lambda: root.locator("tr").evaluate_all(skipped), "far rows are skipped")
    assert markdown.run("find('149')")
    markdown.end()
    assert not root.locator("tr").evaluate_all(skipped)
    edges = root.locator("tr").evaluate_all(EDGES)
    assert all(row == pytest.approx(edges[0], abs=1) for row in edges)
    roles = accessibility_tree(markdown)
    assert [roles.count(role) for role in ("table", "row", "cell")] == [1, 151, 1800]
    assert markdown.copy_all().strip("\n").split("\n")[2] == "\t".join(["w", "1", *["some longer words"] * 10])


def test_a_long_list_is_one_list_that_goes_on_counting(markdown):
    markdown.show("".join(f"{n + 4}. item\n" for n in NUMBERS))
    roles = accessibility_tree(markdown)
    assert [roles.count(role) for role in ("list", "listitem")] == [1, 400]
    expect(markdown.root.locator("li").last).to_have_attribute("value", "404")


def test_wide_things_stay_inside_a_narrow_page(new_markdown):
    new_markdown.page.set_viewport_size({"width": 360, "height": 640})
    word, terms = "w" * 300, "x+" * 200
    root = new_markdown.show(
        f"{word} `{word}` ${terms}x$\n\n$${terms}x$$\n\n- ```\n  {word}\n  ```\n\n|{word}|b|\n|-|-|\n\n{TABLE}"
    )
    expect(root.locator(".katex")).to_have_count(2)
    assert new_markdown.run("scroller.scrollWidth") <= 360
    assert root.locator(".table").last.evaluate("box => box.scrollWidth === box.clientWidth")

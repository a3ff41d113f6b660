"""The renderer where it is used: in the chat page, fed by a real stream."""

import json

from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.exports import claude_chat
from tests.support.library import Library

CODE = "```python\n" + "".join(f"line_{n} = compute({n})\n" for n in range(2000))


def test_the_view_follows_until_the_reader_scrolls_up_and_offers_a_way_back(chat, claude_mock):
    parts = ["".join(f"Paragraph {n}.\n\n" for n in range(start, start + 60)) for start in (0, 60)]
    reply = claude_mock.queue(parts, hold_after=parts[0])
    chat.send("Go")
    seen = chat.reply.get_by_text("Paragraph 59.")
    expect(seen).to_be_in_viewport()

    chat.page.locator("#scroller").hover()
    chat.page.mouse.wheel(0, -20)
    way_back = chat.page.locator("#to-end")
    expect(way_back).to_be_visible()
    reply.release()
    chat.wait()
    expect(seen).to_be_in_viewport()

    way_back.click()
    expect(chat.reply.get_by_text("Paragraph 119.")).to_be_in_viewport()
    expect(way_back).to_be_hidden()


def test_a_fold_that_is_opened_at_the_end_stays_where_it_was(chat, claude_mock):
    claude_mock.queue(["Paragraph.\n\n" * 60])
    chat.ask("Go")
    claude_mock.queue(["Done."], thinking="A thought.\n\n" * 60)
    fold, way_back = chat.ask("Think").locator("summary"), chat.page.locator("#to-end")
    top = fold.bounding_box()["y"]
    fold.click()
    expect(chat.reply.get_by_text("Done.")).not_to_be_in_viewport()
    expect(way_back).to_be_visible()
    assert fold.bounding_box()["y"] == top
    fold.click()
    expect(way_back).to_be_hidden()


def test_typing_and_stop_work_while_a_long_fence_streams(chat, claude_mock):
    claude_mock.queue([CODE, *"# more\n" * 3000], pace=0.004, strict=False)
    chat.send("Go")
    chat.expect_text("line_1999")
    chat.composer.press_sequentially("next question")
    chat.stop()
    chat.wait("stopped")
    expect(chat.composer).to_have_value("next question")
    assert chat.text().startswith(CODE.removeprefix("```python\n"))


def test_far_turns_hold_no_icons_and_get_them_back_when_they_come_near(rillet, chat):
    library = Library(rillet)
    library.import_(json.dumps([claude_chat("long", *(f"Turn {n}." for n in range(300)))]).encode())
    chat.open(f"/c/{library.page()['conversations'][0]['id']}")
    expect(chat.page.locator("article")).to_have_count(300)
    first, icons = chat.page.locator(".turn").first, "[data-turn-action=edit] svg"
    expect(first.locator(icons)).to_have_count(0)
    expect(chat.page.locator(".turn").nth(298).locator(icons)).to_have_count(1)

    chat.page.locator("#scroller").press("Home")
    expect(chat.prompts.first).to_be_in_viewport()
    expect(first.locator(icons)).to_have_count(1)


def test_every_kind_of_block_is_accessible(chat, claude_mock):
    claude_mock.queue(
        [
            "## Title\n> A [link](https://example.com), `code`, $x^2$ and ![a cat](https://example.com/a.png)\n\n"
            '- [x] done\n- [ ] to do\n```python\ndef f():  # comment\n    return "a", 1\n```\n'
            "```mermaid\ngraph LR\nA-->B\n```\n"
            f"$$\n{'x+' * 100}x\n$$\n"
            + "1. an item of a list that is long enough for groups\n" * 45
            + "\n| a | b |\n|-|-|\n"
            + f"| a table that is long enough for several bodies | {'word ' * 20} |\n" * 16
        ]
    )
    reply = chat.ask("Go")
    expect(reply.locator(".katex, .diagram, .long, ol > .group")).to_have_count(5)
    assert_accessible(chat.page)

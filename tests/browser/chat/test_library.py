import json
import re

import requests
from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.chat_page import button, choose_from_row, converse, palette, path_of, rows
from tests.support.claude_export import conversation_of, import_conversations


def test_rename_pin_archive_and_delete_with_undo(rillet, chat):
    page = chat.page
    older = converse(rillet, "Older")
    converse(rillet, "Newer")
    chat.open(older)
    choose_from_row(page, "Older", "Rename")
    page.get_by_role("textbox", name="Title").fill("<b>Kept</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Kept</b>")
    choose_from_row(page, "<b>Kept</b>", "Pin")
    expect(page.locator("#conversations h2")).to_have_text(["Pinned", "Today"])
    expect(rows(page)).to_have_text(["<b>Kept</b>", "Newer"])
    expect(button(page, "Actions for <b>Kept</b>")).to_be_focused()

    choose_from_row(page, "Newer", "Archive")
    button(page, "Undo").click()
    expect(rows(page)).to_have_text(["<b>Kept</b>", "Newer"])
    choose_from_row(page, "Newer", "Archive")
    button(page, "Dismiss").click()
    expect(rows(page)).to_have_text(["<b>Kept</b>"])
    button(page, "Archived conversations").click()
    expect(rows(page)).to_have_text(["Newer"])
    button(page, "Archived conversations").click()

    chat.composer.fill("A secret draft")
    choose_from_row(page, "<b>Kept</b>", "Delete")
    expect(rows(page)).to_have_count(0)
    expect(chat.prompts).to_have_count(0)
    assert "secret" not in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Undo").click()
    expect(chat.prompts).to_have_text(["Older"])
    expect(rows(page)).to_have_text(["<b>Kept</b>"])
    expect(chat.composer).to_have_value("A secret draft")

    button(page, "Archived conversations").click()
    expect(rows(page)).to_have_text(["Newer"])
    chat.composer.press("Enter")
    expect(rows(page)).to_have_text(["<b>Kept</b>"])


def test_the_list_reads_more_as_it_is_scrolled(rillet, chat):
    import_conversations(rillet, [conversation_of(f"Old {day}", ["Hi", "Hello"], day) for day in range(70)])
    chat.reload()
    expect(rows(chat.page).first).to_have_text("Old 0")
    assert rows(chat.page).count() < 70
    while (listed := rows(chat.page).count()) < 70:
        chat.page.locator(".sidebar-lists").evaluate("list => list.scrollTop = list.scrollHeight")
        expect(rows(chat.page)).not_to_have_count(listed)
    expect(rows(chat.page)).to_have_text([f"Old {day}" for day in range(70)])


def test_search_jumps_to_a_turn_on_another_branch(rillet, chat):
    page = chat.page
    path = converse(rillet, "Opening", "Une École <b>", *[f"Filler {number}" for number in range(9)])
    edit = {"text": "Another way", "conversation_id": path.removeprefix("/c/"), "parent_id": None}
    assert "reply_end" in requests.post(f"{rillet.url}/api/replies", json=edit).text

    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.type("ecole")
    expect(chat.composer).to_have_value("")
    results = page.get_by_role("dialog").get_by_role("option")
    expect(results.locator("mark").first).to_have_text("École")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator(".turn.found")).to_contain_text("École")
    expect(page.locator(".turn.found")).to_be_in_viewport()
    expect(page.locator(".turn.found")).to_be_focused()
    assert path_of(chat) == path


def test_a_long_conversation_opens_at_its_end_and_all_of_it_can_be_found(rillet, chat):
    texts = [f"Turn number {number}." for number in range(120)]
    [path] = import_conversations(rillet, [conversation_of("Long", texts)])
    chat.open(path)
    expect(chat.reply).to_have_text(re.compile("Turn number 119"))
    expect(button(chat.reply, "Inspect")).to_be_hidden()  # An imported reply has no log.
    expect(chat.page.locator("article")).to_have_count(120)
    expect(chat.reply).to_be_in_viewport()
    expect(chat.prompts).to_have_text(texts[::2])
    assert chat.page.evaluate("find('Turn number 1.', false, true)")  # Backwards, from the composer.


def test_a_project_gives_its_conversations_instructions_and_files(chat, claude_mock):
    page = chat.page
    button(page, "New project").click()
    page.get_by_role("textbox", name="Name").fill("Rivers")
    page.get_by_role("textbox", name="Instructions").fill("Speak as a hydrologist.")
    notes = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"The Wye floods."}
    page.get_by_role("dialog").locator("[type=file]").set_input_files(notes)
    button(page, "Save").click()
    expect(page.get_by_role("heading", name="Rivers")).to_be_visible()
    chat.ask("In the project")
    request = str(claude_mock.requests()[0].body)
    assert "Speak as a hydrologist." in request
    assert "The Wye floods." in request

    page.get_by_role("link", name="New chat").click()
    chat.ask("Outside it")
    assert "hydrologist" not in str(claude_mock.requests()[1].body)
    choose_from_row(page, "Outside it", "Move to a project")
    page.get_by_role("combobox", name="Project").select_option(label="Rivers")
    button(page, "Move").click()
    page.get_by_role("main").get_by_role("link", name="Rivers").click()
    expect(page.locator("#project-conversations").get_by_role("link")).to_have_count(2)

    chat.composer.fill("A draft in the project")
    project_url = page.url
    button(page, "Instructions and files").click()
    expect(page.get_by_role("link", name="notes.txt")).to_be_visible()
    assert_accessible(page)
    button(page, "Delete project").click()
    expect(button(page, "Cancel")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(1)
    button(page, "Delete project").click()
    button(page.get_by_role("dialog", name="Delete “Rivers”?"), "Delete").click()
    expect(page.get_by_role("link", name="Rivers")).to_have_count(0)
    expect(rows(page)).to_have_count(2)
    expect(chat.composer).to_have_value("A draft in the project")

    page.goto(project_url)
    expect(page.get_by_text("That project has been deleted.")).to_be_visible()
    expect(page).to_have_url(f"{chat.url}/")


def test_import_reports_what_it_did_and_exports_download(chat):
    page = chat.page
    palette(page, "import")
    page.keyboard.press("Enter")
    picker, dialog = page.get_by_label("Files to import"), page.get_by_role("dialog")
    project = {"uuid": "p1", "name": "Rivers", "prompt_template": "Be brief.", "docs": []}
    contents = {
        "notes.json": "Not an export",
        "chats.json": [conversation_of("Moved in", ["From afar", "Welcome."])],
        "projects.json": [project],
    }
    picker.set_input_files(
        [
            {"name": name, "mimeType": "application/json", "buffer": json.dumps(content).encode()}
            for name, content in contents.items()
        ]
    )
    expect(dialog.get_by_role("alert")).to_contain_text("notes.json")
    outcomes = ["chats.json: 1 imported.", "projects.json: 1 project."]
    expect(dialog.get_by_role("status").get_by_role("paragraph")).to_have_text(outcomes)
    expect(page.locator("#projects")).to_contain_text("Rivers")
    page.keyboard.press("Escape")

    with page.expect_download() as download:
        choose_from_row(page, "Moved in", "Export as Markdown")
    assert "From afar" in download.value.path().read_text()
    button(page, "Settings").click()
    with page.expect_download() as download:
        button(page, "Export").click()
    assert download.value.path().stat().st_size > 0

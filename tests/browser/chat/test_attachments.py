import io

from PIL import Image
from playwright.sync_api import expect

from tests.support.chat_page import button

BRING = """(box, [kind, name]) => {
  const data = new DataTransfer();
  data.items.add(new File([`Text of ${name}`], name));
  const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  box.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
}"""


def png():
    data = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(data, "PNG")
    return data.getvalue()


def pick(page, name, data):
    with page.expect_file_chooser() as chooser:
        button(page, "Attach files").click()
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": data})


def test_files_are_picked_pasted_and_dropped_and_outlive_a_reload(chat, claude_mock):
    page = chat.page
    pick(page, "pond.png", png())
    for kind, name in [("paste", "pasted.txt"), ("drop", "dropped.py"), ("drop", "unwanted.txt")]:
        chat.composer.evaluate(BRING, [kind, name])
    button(page, "Remove unwanted.txt").click()
    chat.reload()
    expect(page.get_by_role("list", name="Attachments").get_by_role("link")).to_have_count(3)

    chat.ask("Look")
    expect(chat.prompts.get_by_role("link")).to_contain_text(["pond.png", "pasted.txt", "dropped.py"])
    expect(chat.prompts.locator("img")).to_have_js_property("naturalWidth", 40)
    sent = str(claude_mock.requests()[0].body["messages"])
    assert "image/png" in sent
    assert "Text of pasted.txt" in sent
    assert "Text of dropped.py" in sent
    assert "unwanted" not in sent


def test_a_send_waits_for_its_files_and_a_refusal_keeps_the_draft(chat, claude_mock):
    page = chat.page
    uploads = []
    page.route("**/api/files?*", lambda route: uploads.append(route))
    chat.composer.fill("See the file")

    def send_while_uploading(name, data):
        with page.expect_request("**/api/files?*"):
            pick(page, name, data)
        chat.composer.press("Enter")
        expect(page.get_by_text("Uploading…")).to_be_visible()
        uploads.pop().continue_(post_data=data)

    with page.expect_request("**/api/files?*"):
        pick(page, "stuck.txt", b"It never arrives.")
    page.get_by_role("button", name="Remove stuck.txt").click()
    expect(page.get_by_text("stuck.txt")).to_have_count(0)

    send_while_uploading("broken.png", png()[:40])
    expect(page.get_by_role("alert")).to_contain_text("broken.png")
    expect(chat.composer).to_have_value("See the file")
    expect(chat.prompts).to_have_count(0)

    send_while_uploading("pond.png", png())
    chat.wait()
    [request] = claude_mock.requests()
    assert "image/png" in str(request.body["messages"])


def test_a_turn_of_files_alone_has_nothing_to_copy(chat):
    pick(chat.page, "pond.png", png())
    chat.composer.press("Enter")
    chat.wait()
    actions = chat.page.locator(".turn").first.locator("[data-turn-action]:visible")
    assert actions.evaluate_all("buttons => buttons.map((button) => button.dataset.turnAction)") == ["edit"]


def test_a_dropped_folder_is_named_as_the_cause(chat, tmp_path):
    devtools = chat.page.context.new_cdp_session(chat.page)
    drag = {"x": 600, "y": 200, "data": {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, **drag})
    expect(chat.page.get_by_role("alert")).to_contain_text("If it is a folder")

import re

import pytest
from playwright.sync_api import expect

from tests.support.accounts import PASSWORD, sql, team
from tests.support.axe import assert_accessible
from tests.support.chat_page import button
from tests.support.pages import no_script_errors  # noqa: F401
from webapp.testing.chat import ChatPage


@pytest.fixture(scope="module")
def admin(claude_mock_server, tmp_path_factory):
    with team(tmp_path_factory.mktemp("team"), env=claude_mock_server.env) as admin:
        yield admin


@pytest.fixture
def chat(page, admin, claude_mock):
    return ChatPage(page, admin.server.url)


def enter(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")


def act_as(page, person):
    page.context.add_cookies([{"name": person.cookie.key, "value": person.cookie.value, "url": person.server.url}])


def choose(page, name, action):
    button(page, f"Manage {name}").click()
    page.get_by_role("menuitem", name=action).click()


def take_link(page):
    link = page.get_by_label("Link", exact=True).input_value()
    button(page, "Done").click()
    return link


def test_a_stranger_signs_in_and_lands_where_they_were_going(page, chat, admin):
    reply = admin.ask("Where was I?")
    reply.finish()
    page.goto(f"{chat.url}/c/{reply.conversation_id}")
    enter(page, "ada", "a wrong guess")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    assert_accessible(page)
    enter(page, "ada")
    expect(chat.prompts).to_contain_text("Where was I?")


def test_an_administrator_invites_resets_and_disables(page, chat, admin, new_context):
    act_as(page, admin)
    chat.open()
    page.get_by_role("link", name="Account").click()
    page.get_by_role("link", name="Members").click()
    page.get_by_label("Who is it for?").fill("<b>Bo</b>")
    button(page, "Make a link").click()
    expect(button(page, "Withdraw <b>Bo</b>")).to_be_attached()
    assert_accessible(page)

    guest = new_context().new_page()
    guest.goto(take_link(page))
    enter(guest, "Ada")
    expect(guest.get_by_role("alert")).to_contain_text("is taken")
    guest.get_by_label("Show").check()
    expect(guest.get_by_label("Password", exact=True)).to_have_attribute("type", "text")
    assert_accessible(guest)
    enter(guest, "Bo")
    ChatPage(guest, chat.url).ask("Hello")
    guest.goto(f"{chat.url}/members")
    expect(guest.get_by_role("link", name="Go to the chat")).to_have_attribute("href", "/")

    page.reload()
    choose(page, "Bo", "Make a password reset link")
    guest.goto(take_link(page))
    expect(guest.get_by_label("Name")).to_have_value("Bo")
    expect(guest.get_by_label("Password", exact=True)).to_be_focused()
    guest.get_by_label("Password", exact=True).fill("a newer password")
    button(guest, "Set password").click()
    expect(guest.get_by_role("link", name="Hello")).to_be_visible()

    choose(page, "Ada", "Disable")
    button(page.get_by_role("dialog", name="Disable your own account?"), "Disable").click()
    expect(page.get_by_text("Ada is the last administrator")).to_be_visible()
    choose(page, "Bo", "Disable")
    expect(page.get_by_role("listitem").filter(has_text="Bo")).to_contain_text("Disabled")
    expect(button(page, "Manage Bo")).to_be_focused()
    page.get_by_role("switch").click()
    expect(page.get_by_role("switch")).to_be_checked()
    assert admin.call("GET", "/api/team")["rules"] == {"members_use_mcp": True}
    assert_accessible(page)


def test_a_lapsed_session_keeps_the_message_for_its_writer_alone(page, chat, admin):
    member = admin.new_member()
    account = member.account
    act_as(page, member)
    chat.open().composer.fill("For my eyes only")
    sql(admin.server, "UPDATE sessions SET expires_at = 0 WHERE member_id = ?", account["id"])
    page.keyboard.press("Enter")

    enter(page, "Ada")
    expect(page.get_by_label("Model")).to_contain_text("Sonnet")
    expect(chat.composer).to_have_value("")
    page.get_by_role("link", name="Account").click()
    button(page, "Sign out").click()
    enter(page, account["name"])
    expect(chat.composer).to_have_value("For my eyes only")


def test_being_disabled_in_mid_reply_leads_to_the_sign_in(page, chat, admin, claude_mock):
    act_as(page, member := admin.new_member())
    claude_mock.queue("One two", hold_after="One")
    chat.open().send("Count")
    chat.expect_text("One")
    admin.change(member.account["id"], disabled=True)
    page.wait_for_url(re.compile(r"/sign-in\?next="))


def test_a_member_changes_their_password_and_signing_out_clears_every_tab(page, chat, admin, context):
    act_as(page, member := admin.new_member())
    other_tab = ChatPage(context.new_page(), chat.url).open()
    other_tab.ask("Left on the screen")
    page.goto(f"{chat.url}/account")
    expect(page.get_by_role("link", name="Members")).to_have_count(0)
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("a newer password")
    button(page, "Change password").click()
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert_accessible(page)
    name = member.account["name"]
    button(page, "Sign out").click()
    expect(other_tab.page.get_by_role("heading", name="Sign in")).to_be_visible()
    enter(page, name, "a newer password")
    expect(chat.composer).to_be_visible()


def test_a_visitor_to_the_public_demo_is_offered_only_what_works(page, start_rillet):
    chat = ChatPage(page, start_rillet(env={"RILLET_PUBLIC_DEMO": "1"}).url).open()
    expect(chat.ask("/text")).to_have_attribute("data-status", "complete")
    chat.reload()
    expect(chat.prompts).to_have_count(1)
    expect(page.get_by_text("erased within 2 hours")).to_be_visible()
    left_out = re.compile("API key|Attach|Import|Export|Usage|Account")
    expect(page.get_by_role("button", name=left_out).or_(page.get_by_role("link", name=left_out))).to_have_count(0)
    button(page, "Settings").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.get_by_role("button", name=left_out)).to_have_count(0)

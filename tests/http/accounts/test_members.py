from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.accounts import PASSWORD, is_cut_off, join, new_name, sign_in, sql, team
from tests.support.api import workers_of
from tests.support.mcp_config import configure, stdio_server
from tests.support.tools import call, results_sent


def use(api, link, **fields):
    return api.request("POST", f"/api{link}", {"name": new_name(), "password": PASSWORD} | fields)


def test_an_invitation_admits_one_person_however_many_try_at_once(admin, stranger):
    link = admin.invite()
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(lambda _: use(stranger, link)[0], range(3))) == [200, 404, 404]


def test_a_look_or_a_mistake_does_not_use_a_link_up(server, admin, stranger):
    link = admin.invite()
    assert stranger.send("GET", link)[1].status == 200
    mistakes = {"is taken": "ａda", "cannot be empty": " ", "visible": "Ada\u200b", "100 characters": "x" * 101}
    for cause, name in mistakes.items():
        assert cause in use(stranger, link, name=name)[1]["error"]["message"]
    assert use(stranger, link, password="short")[0] == use(stranger, link, admin=True)[0] == 400
    assert not join(server, link, new_name()).account["admin"]


def test_an_invitation_can_be_withdrawn_and_expires(server, admin, stranger):
    withdrawn, expired = admin.invite(note="For Wes"), admin.invite(note="For Liz")
    listed = {each["note"]: each["id"] for each in admin.call("GET", "/api/team")["invitations"]}
    assert use(stranger, f"/join/{listed['For Wes']}")[0] == 404
    admin.call("DELETE", f"/api/invitations/{listed['For Wes']}")
    sql(server, "UPDATE links SET expires_at = expires_at - 7 * 86400 WHERE note = 'For Liz'")
    assert use(stranger, withdrawn)[0] == use(stranger, expired)[0] == 404


def test_the_newest_reset_link_sets_the_password_once_and_signs_out_the_rest(server, admin, member, stranger):
    account = member.account
    older, link = admin.reset_link_for(member), admin.reset_link_for(member)
    assert use(stranger, older)[0] == 404
    assert join(server, link, "Ignored", "a newer password").account == account
    assert (member.is_signed_in, use(stranger, link)[0]) == (False, 404)
    assert sign_in(server, account["name"], "a newer password").is_signed_in


def test_a_disabled_member_has_no_way_in_and_loses_nothing(server, admin, member, stranger):
    account, link = member.account, admin.reset_link_for(member)
    member.ask("Keep this").finish()
    admin.change(account["id"], disabled=True)
    assert (member.is_signed_in, use(stranger, link)[0]) == (False, 404)
    assert stranger.request("POST", "/api/session", {"name": account["name"], "password": PASSWORD})[0] == 403
    admin.change(account["id"], disabled=False)
    assert not member.is_signed_in
    assert sign_in(server, account["name"]).titles == ["Keep this"]


@pytest.mark.parametrize("change", [{"disabled": True}, {"admin": False}])
def test_an_administrators_links_go_with_their_rank_but_the_last_keeps_it(admin, member, stranger, change):
    member_id = member.account["id"]
    admin.change(member_id, admin=True)
    links = [member.invite(), member.reset_link_for(admin)]
    admin.change(member_id, **change)
    assert [use(stranger, link)[0] for link in links] == [404, 404]
    assert admin.request("PATCH", "/api/members/local", change)[0] == 409
    assert admin.account["admin"]


def test_signing_out_ends_that_sessions_streams_in_every_worker(server, member, claude_mock):
    here, there = workers_of(server)
    claude_mock.queue("One two", hold_after="One")
    asked = member.on(here).ask().until(text="One")
    followed = member.on(there).follow(asked.id).until(text="One")
    kept = sign_in(server, member.account["name"]).on(there).follow(asked.id)
    member.on(here).call("DELETE", "/api/session")
    assert (is_cut_off(asked), is_cut_off(followed)) == (True, True)
    claude_mock.release()
    assert (kept.finish()["status"], kept.text) == ("complete", "One two")


def test_disabling_ends_the_members_streams_and_replies_and_nobody_elses(server, admin, member, claude_mock):
    here, there = workers_of(server)
    account = member.account
    claude_mock.queue("One two", hold_after="One", times=2)
    theirs, kept = (person.on(there).ask().until(text="One") for person in (member, admin))
    admin.on(here).change(account["id"], disabled=True)
    assert is_cut_off(theirs) or theirs.events[-1]["status"] == "stopped"  # Whichever is first.
    admin.change(account["id"], disabled=False)
    assert sign_in(server, account["name"]).ended(theirs.id)["status"] == "stopped"
    claude_mock.release()
    assert kept.finish()["status"] == "complete"


def test_only_an_administrator_is_offered_the_key_form(tmp_path, claude_mock):
    key = {"key": "sk-of-the-team", "base_url": claude_mock.url}
    with team(tmp_path, env={}) as admin:
        member = admin.new_member()
        assert [person.call("GET", "/api/upstream")["editable"] for person in (admin, member)] == [
            True,
            False,
        ]
        admin.call("PUT", "/api/upstream", key)
        reply = member.ask()
        assert reply.finish()["status"] == "complete"
        assert claude_mock.requests()[-1].headers["x-api-key"] == key["key"]
        for path in ("/api/upstream", f"/api/replies/{reply.id}/request", "/api/export"):
            assert key["key"].encode() not in member.send("GET", path)[1].read()


def test_members_get_mcp_tools_only_while_an_administrator_lets_them(tmp_path, claude_mock):
    def servers_of(person):
        return {tool["server"] for tool in person.call("GET", "/api/tools")["tools"]}

    with team(tmp_path, env=claude_mock.env) as admin:
        member = admin.new_member()
        configure(tmp_path, kit=stdio_server(tmp_path))
        assert (servers_of(admin), servers_of(member)) == ({None, "kit"}, {None})
        member.ask(settings={"tools": True}).finish()
        assert len(claude_mock.requests()[-1].body["tools"]) == 1

        admin.call("PUT", "/api/team/rules", {"members_use_mcp": True})
        claude_mock.queue(blocks=[call("kit__say", text="Hi")], stop_reason="tool_use")
        reply = member.ask().until("reply_approval")
        admin.call("PUT", "/api/team/rules", {"members_use_mcp": False})
        decision = {"tool_use_id": reply.of("reply_approval")[0]["tool_use_id"], "decision": "always"}
        member.call("POST", f"/api/replies/{reply.id}/approvals", decision)
        reply.finish()
        assert "may no longer use MCP" in str(results_sent(claude_mock))
        assert not any(tool["always_allowed"] for tool in admin.call("GET", "/api/tools")["tools"])
